// Sharing and saving: links, figures, animations, tables and scenes.
import { byId, make, setText } from "./dom.js";
import { toast } from "./notices.js";
import { continuing, stopOf } from "./query.js";
import { ask, link } from "./server.js";
import { actions, ladder, session } from "./session.js";

const ANIMATION_STRIDE = 4; // of the slider's stops
const HEADLINE_PIXELS = 44;

export function save(blob, name) {
  const anchor = make("a", { href: URL.createObjectURL(blob), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
const say = (message) => (byId("export").open ? setText(byId("export-status"), message) : message && toast(message));
const named = (what) => `${session.state.source ?? "twolevel"}-${what}`;
const copied = async (text) => navigator.clipboard?.writeText(text).then(() => true, () => false);

// An action whose failure is shown in words.
export const reporting = (action) => async (button) => {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    say("");
    await action(button);
  } catch (error) {
    say(error.message);
  } finally {
    button.ariaBusy = null;
  }
};

function chosenSize() {
  const [width, height] = ["width", "height"].map((side) => Number(byId(`export-${side}`).value));
  if (![width, height].every((side) => Number.isInteger(side) && side >= 200 && side <= 8000)) {
    throw new Error("The width and height must be whole numbers from 200 to 8000.");
  }
  return { width, height };
}

async function picture(panel, options, request) {
  const reply = await (await ask("figure", { panel, width: options.width, ...request })).json();
  const url = await Plotly.toImage(reply.figure, options);
  // A canvas past the browser's limit gives no error, only an empty picture.
  if (url !== "data:,") return { ...reply, url };
  const [wide, high] = [options.width, options.height].map((side) => Math.round(side * (options.scale ?? 1)));
  throw new Error(`${wide} by ${high} pixels is too large for this browser. Enlarge it less, or save an SVG.`);
}
const blobOf = async (url) => (await fetch(url)).blob();

async function saveFigure(format) {
  const panel = byId("export-panel").value;
  const scale = format === "png" ? Number(byId("export-scale").value) : 1;
  if (!(scale >= 1 && scale <= 8)) throw new Error("A PNG can be enlarged from 1 to 8 times.");
  const { url } = await picture(panel, { format, scale, ...chosenSize() });
  save(await blobOf(url), named(`${panel}.${format}`));
}

async function saveAnimation(button) {
  const stops = ladder().filter((_, at) => at % ANIMATION_STRIDE === 0);
  if (!stops.length) throw new Error("This graph has no coupling to sweep.");
  const panels = [...new Set([button.dataset.beside, byId("export-panel").value].filter(Boolean))];
  const size = chosenSize(), width = Math.floor(size.width / panels.length), height = size.height - HEADLINE_PIXELS;
  const canvas = new OffscreenCanvas(width * panels.length, size.height), ctx = canvas.getContext("2d");
  const [start, own, settings, frames] = [session.shown, stopOf(session.shown.eps, stops), session.state, []];
  // Outwards from the coupling in view, so that each frame continues its neighbour's sign.
  for (const way of [1, -1]) {
    for (let at = way > 0 ? own : own - 1, last = start; at in stops; at += way) {
      if (!byId("export").open) return;
      say(`Drawing frame ${Object.keys(frames).length + 1} of ${stops.length}…`);
      const request = continuing(settings, last, stops[at]);
      const parts = [];
      for (const panel of panels) parts.push(await picture(panel, { format: "png", width, height }, request));
      Object.assign(ctx, { fillStyle: "white" }).fillRect(0, 0, canvas.width, canvas.height);
      Object.assign(ctx, { fillStyle: "#18212d", font: "bold 19px Helvetica, Arial, sans-serif" });
      ctx.fillText(`eps ${stops[at]}`, 16, 30);
      ctx.fillText(parts[0].headline, 140, 30, canvas.width - 156);
      for (const [column, { url }] of parts.entries()) {
        ctx.drawImage(await createImageBitmap(await blobOf(url)), column * width, HEADLINE_PIXELS);
      }
      [frames[at], last] = [await canvas.convertToBlob(), parts[0].shown];
    }
  }
  const body = new FormData();
  for (const frame of frames) body.append("frame", frame);
  const response = await fetch("api/animation", { method: "POST", body });
  if (!response.ok) throw new Error((await response.json()).error.message);
  save(await response.blob(), named("eps.gif"));
  say("");
}

export async function download(what, name, body) {
  if (what === "view.html") say("Computing the frames…"); // the dialog covers the progress bar
  save(await (await ask(`download/${what}`, body)).blob(), name);
  say("");
}

export const showsUpload = () => ["upload", "python"].includes(session.state.source) || session.state.results;

Object.assign(actions, {
  saveSvg: reporting(() => saveFigure("svg")),
  savePng: reporting(() => saveFigure("png")),
  saveAnimation: reporting(saveAnimation),
  download: reporting(({ dataset: { file } }) => download(file, named(file))),
  copyPython: reporting(async () => {
    const { text } = await (await ask("snippet", { panel: byId("export-panel").value })).json();
    Object.assign(byId("snippet"), { textContent: text, hidden: false });
    say((await copied(text)) ? "Copied." : "Select the code to copy it.");
  }),
  openExport(button) {
    const panel = button.closest(".panel")?.dataset.panel;
    if (panel) byId("export-panel").value = panel;
    byId("snippet").hidden = true;
    byId("export").showModal();
    say("");
  },
  async share() {
    const reach = showsUpload() ? " It works only on this server, while that holds your data." : "";
    toast((await copied(link())) ? `Link copied.${reach}` : `Copy the address bar: it holds this view.${reach}`);
  },
});
