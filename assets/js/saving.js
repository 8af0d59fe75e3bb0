// Sharing and saving: links, figures, animations, tables and scenes.
import { byId, make, setText } from "./dom.js";
import { toast } from "./notices.js";
import { ask, link } from "./server.js";
import { actions, session } from "./session.js";

const HEADLINE_PIXELS = 44;

export function save(blob, name) {
  const anchor = make("a", { href: URL.createObjectURL(blob), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
const say = (message) =>
  byId("export").open ? setText(byId("export-status"), message) : message && toast(message);
const named = (what) => `${session.state.source ?? "twolevel"}-${what}`;
const copied = async (text) =>
  navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );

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

function chosenPaper() {
  const [width, height] = ["width", "height"].map((side) => Number(byId(`export-${side}`).value));
  if (![width, height].every((side) => Number.isInteger(side) && side >= 200 && side <= 8000)) {
    throw new Error("The width and height must be whole numbers from 200 to 8000.");
  }
  const [title, caption] = [...byId("export-parts").querySelectorAll("button")].map(
    (part) => part.ariaPressed === "true",
  );
  return { width, height, title, caption };
}

actions.togglePressed = (button) => (button.ariaPressed = String(button.ariaPressed !== "true"));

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
  if (!(scale >= 1 && scale <= 8)) throw new Error("A PNG can be enlarged from 1 to 8 times.");
  const figure = await (await ask("figure", { panel, ...paper })).json();
  save(await picture(figure, paper, format, scale), named(`${panel}.${format}`));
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
    ctx = canvas.getContext("2d");
  const size = Math.min(19, whole.width / 36);
  say("Computing the frames…");
  const stills = await (await ask("stills", { panel, beside, ...paper })).json();
  for (const [at, { eps, headline, figures }] of stills.entries()) {
    if (!byId("export").open) return;
    say(`Drawing frame ${at + 1} of ${stills.length}…`);
    Object.assign(ctx, { fillStyle: "white" }).fillRect(0, 0, canvas.width, canvas.height);
    Object.assign(ctx, {
      fillStyle: "#18212d",
      font: `bold ${size}px Helvetica, Arial, sans-serif`,
    });
    ctx.fillText(`ε = ${eps}`, 16, 30);
    if (whole.title) ctx.fillText(headline, 16 + 6.5 * size, 30, canvas.width - 32 - 6.5 * size);
    for (const [column, figure] of figures.entries()) {
      ctx.drawImage(
        await createImageBitmap(await picture(figure, paper, "png")),
        column * paper.width,
        HEADLINE_PIXELS,
      );
    }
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

const showsUpload = () =>
  ["upload", "python"].includes(session.state.source) || session.state.results;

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
    toast(
      (await copied(link()))
        ? `Link copied.${reach}`
        : `Copy the address bar: it holds this view.${reach}`,
    );
  },
});
