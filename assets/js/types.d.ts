// The frame, as in components/schema.py; a test keeps the two alike.
type ControlState = { text?: string; hidden?: boolean; most?: number | null };
type Shown = {
  eps: number;
  reach: number;
  rough: boolean;
  prepare?: Record<string, Array<number>>;
  rank?: number;
  place?: string;
  automatic?: number;
  flip?: boolean;
  anchor?: [number, number, boolean] | null;
  last?: number;
};
type Content = { figure?: any; plotly?: any; html?: string; instead?: string };
type Stamped = { stamp: string; content?: Content };
type Fault = { message: string; setting?: string | null };
type Frame = {
  shown?: Shown;
  panels?: Record<string, Stamped>;
  texts?: Record<string, string>;
  regions?: Record<string, string>;
  controls?: Record<string, ControlState>;
  mode?: string | null;
  patch?: Record<string, string | null>;
  again?: Record<string, string | null> | null;
  later?: Array<number>;
  notice?: string;
  error?: Fault;
};

type Query = Record<string, string>;
type Patch = Record<string, string | null | undefined>; // null and undefined remove a setting
type Reply = Frame & { cancelled?: boolean };

// The scheduler's two sides: where frames come from, and where they go.
interface Feed {
  frame(request: Record<string, any>, signal?: AbortSignal): Promise<Reply>;
  node(query: Query, index: number): Promise<{ text: string; patch?: Patch; rounded?: boolean }>;
  outlines(): Promise<number[][][]>;
  changed(keys: string[], remember: boolean): void;
  prepare?(query: Query): Promise<unknown>; // solves one coupling, for previews
  allowed?(patch: Patch): Patch; // the part of a change that this feed can serve
}
type Display = typeof import("./screen.js").screen;

// A plot's size and theme, and its map from data to pixels.
type Look = {
  width: number;
  height: number;
  scale: number;
  ink: string;
  grid: string;
  family: string;
};
type Viewport = {
  X(x: number): number;
  Y(y: number): number;
  box: number[];
  xRange: number[];
  scale: number;
  ink: string;
  font: string;
};

// An element of the page, whose kind only Python knows.
type Part = HTMLElement & Record<string, any>;
type Listen = <K extends string>(
  type: K,
  handler: (event: (DocumentEventMap & Record<string, Event>)[K] & { target: Part }) => unknown,
) => void;
interface Element {
  look?: Look;
  view?: Viewport;
  closest(selector: string): Part;
}
interface ParentNode {
  querySelector(selector: string): Part;
  querySelectorAll(selector: string): NodeListOf<Part>;
}
interface Uint8ArrayConstructor {
  fromBase64?(text: string): Uint8Array<ArrayBuffer>;
}
declare var Plotly: any, eigenlens: object;
