// Sharing and saving: links, figures, animations, tables and scenes.
import { byId, make, setText } from "./dom.js";
import { toast } from "./notices.js";
import { ask, link } from "./server.js";
import { actions, session } from "./session.js";

const [SMALLEST_SIDE, LARGEST_SIDE, MOST_ENLARGED] = [200, 8000, 8];
const KEEP_DOWNLOAD_MS = 60_000; // the browser does not say when it has read a file that it saves
// An animation's own words. The colours and the type are those of export/print_figures.py.
const [INK, SOFT, FONT] = ["#18212d", "#505c6c", "Helvetica, Arial, sans-serif"];
const [HEADLINE_PIXELS, LARGEST_HEADLINE] = [44, 19];
// In units of the headline's type size: the least width of a frame, and the room for "ε = 0.00158".
const [HEADLINE_LETTERS, COUPLING_LETTERS] = [36, 6.5];

export function save(blob, name) {
  const anchor = make("a", { href: URL.createObjectURL(blob), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), KEEP_DOWNLOAD_MS);
}
// A message goes in the Export dialog while that is open, and otherwise in a toast.
const say = (message) =>
  byId("export").open ? setText(byId("export-status"), message) : message && toast(message);
const named = (what) => `${session.state.source ?? "twolevel"}-${what}`;
const copied = async (text) =>
  navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );

// Wraps a button's action, so that it runs once at a time and its failure is shown in words.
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

function chosenPaper() {
  const [width, height] = ["width", "height"].map((side) => Number(byId(`export-${side}`).value));
  if (
    ![width, height].every(
      (side) => Number.isInteger(side) && side >= SMALLEST_SIDE && side <= LARGEST_SIDE,
    )
  ) {
    throw new Error(
      `The width and height must be whole numbers from ${SMALLEST_SIDE} to ${LARGEST_SIDE}.`,
    );
  }
  const [title, caption] = [...byId("export-parts").querySelectorAll("button")].map(
    (part) => part.ariaPressed === "true",
  );
  return { width, height, title, caption };
}

async function picture(figure, { width, height }, format, scale = 1) {
  const url = await Plotly.toImage(figure, { width, height, format, scale });
  // A canvas past the browser's limit gives no error, only an empty picture.
  if (url !== "data:,") return (await fetch(url)).blob();
  const [wide, high] = [width, height].map((side) => Math.round(side * scale));
  throw new Error(
    `${wide} by ${high} pixels is too large for this browser. Enlarge it less, or save an SVG.`,
  );
}

async function saveFigure(format) {
  const [panel, paper] = [byId("export-panel").value, chosenPaper()];
  const scale = format === "png" ? Number(byId("export-scale").value) : 1;
  if (!(scale >= 1 && scale <= MOST_ENLARGED))
    throw new Error(`A PNG can be enlarged from 1 to ${MOST_ENLARGED} times.`);
  const figure = await (await ask("figure", { panel, ...paper })).json();
  save(await picture(figure, paper, format, scale), named(`${panel}.${format}`));
}

// Paints one frame of an animation: the coupling and the headline, the figures, and the caption.
async function paintStill(pen, { eps, headline, figures, caption }, paper) {
  const { width, height } = pen.canvas,
    size = Math.min(LARGEST_HEADLINE, width / HEADLINE_LETTERS);
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  Object.assign(pen, { fillStyle: INK, font: `bold ${size}px ${FONT}`, textBaseline: "middle" });
  pen.fillText(`ε = ${eps}`, caption.left, HEADLINE_PIXELS / 2);
  const start = caption.left + COUPLING_LETTERS * size;
  if (paper.title) pen.fillText(headline, start, HEADLINE_PIXELS / 2, width - caption.left - start);
  for (const [column, figure] of figures.entries()) {
    const drawn = await picture(figure, { width: paper.width, height: caption.top }, "png");
    pen.drawImage(await createImageBitmap(drawn), column * paper.width, HEADLINE_PIXELS);
  }
  Object.assign(pen, { fillStyle: SOFT, font: `${caption.size}px ${FONT}`, textBaseline: "top" });
  for (const [row, line] of caption.lines.entries())
    pen.fillText(line, caption.left, HEADLINE_PIXELS + caption.top + row * caption.leading);
}

async function saveAnimation({ dataset: { beside } }) {
  const [panel, whole, frames] = [byId("export-panel").value, chosenPaper(), new FormData()];
  const columns = beside && beside !== panel ? 2 : 1;
  const paper = {
    ...whole,
    width: Math.floor(whole.width / columns),
    height: whole.height - HEADLINE_PIXELS,
  };
  const canvas = new OffscreenCanvas(paper.width * columns, whole.height),
    pen = canvas.getContext("2d");
  say("Computing the frames…");
  const stills = await (await ask("stills", { panel, beside, ...paper })).json();
  for (const [at, still] of stills.entries()) {
    if (!byId("export").open) return; // closing the dialog cancels the animation
    say(`Drawing frame ${at + 1} of ${stills.length}…`);
    await paintStill(pen, still, paper);
    frames.append("frame", await canvas.convertToBlob());
  }
  const response = await fetch("api/animation", { method: "POST", body: frames });
  if (!response.ok) throw new Error((await response.json()).error.message);
  save(await response.blob(), named("eps.gif"));
  say("");
}

export async function download(what, name, body) {
  if (what === "view.html") say("Computing the frames…"); // the dialog covers the progress bar
  save(await (await ask(`download/${what}`, body)).blob(), name);
  say("");
}

// A link to such a view names a file or a graph that only this server has.
const showsOwnData = () =>
  ["upload", "python"].includes(session.state.source) || session.state.results;

Object.assign(actions, {
  togglePressed: (button) => (button.ariaPressed = String(button.ariaPressed !== "true")),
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
    const reach = showsOwnData()
      ? " It works only on this server, while that holds your data."
      : "";
    toast(
      (await copied(link()))
        ? `Link copied.${reach}`
        : `Copy the address bar: it holds this view.${reach}`,
    );
  },
});
