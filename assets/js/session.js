// What the page's scripts share.
import { findById } from "./dom.js";
import { Scheduler } from "./scheduler.js";

export const session = new Scheduler();
/** What buttons do, by their `data-action`. @type {Record<string, (button?: Part) => unknown>} */
export const actions = {};
// The couplings at the stops of the slider.
export const ladder = () => JSON.parse(findById("eps")?.dataset.ladder ?? "[]");
// By name, the ranges of each zoom in the settings.
export const zooms = () =>
  Object.fromEntries(
    (session.state.zoom?.split(";") ?? []).map((part) => {
      const [name, numbers = ""] = part.split(":");
      return [name, numbers.split(",").map(Number)];
    }),
  );
