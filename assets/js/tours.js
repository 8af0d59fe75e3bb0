// The Tours view, and the buttons that add to the visitor's own tour.
import { byId, listen, make, setText } from "./dom.js";
import {
  STORED,
  draft,
  exchangeFiles,
  introduce,
  revise,
  showsFiles,
  startDraft,
  supply,
  undo,
} from "./draft.js";
import { toast } from "./notices.js";
import { patched } from "./query.js";
import { download, reporting, save } from "./saving.js";
import { ask } from "./server.js";
import { actions, session } from "./session.js";
import { openScene, panelsInView, sceneQuery, snapshot, tours } from "./stage.js";

const REHEARSAL_MS = 400;
const place = (element) => Number(element.closest("li").dataset.at);
// After these the list has shifted or grown, so the second click of a double click would act again,
// on whichever scene has come under the pointer.
const ONCE_A_DOUBLE_CLICK = ["removeScene", "moveSceneUp", "moveSceneDown", "copyTour"];
let shipped; // the tours that the server offers, by name
let typingIn = null; // the box that the last edit was typed in
let rehearsalTimer;
let choosing; // the token of the lost file that the file chooser is open for

const tourNamed = (name) => (name === "own" ? draft() : shipped[name]);

// Changes the tour. Edits that are typed into the same `box` in a row make one step of Undo.
function edit(change, /** @type {Part | null} */ box = null) {
  revise(change, !box || box !== typingIn);
  typingIn = box;
  byId("ready-own").hidden = true;
  show(!box);
}

function row({ title, settings, panels, caption }, at, files) {
  const item = /** @type {Part} */ (byId("scene-template").children[0].cloneNode(true));
  item.dataset.at = at;
  item.querySelector(".scene").prepend(
    make("input", {
      type: "text",
      value: title,
      placeholder: "Title",
      ariaLabel: "Title of",
      maxLength: 200,
    }),
  );
  item.querySelector("textarea").value = caption;
  item.querySelector("[data-tour]").dataset.scene = at + 1;
  item.querySelectorAll("select").forEach((menu, slot) => (menu.value = panels[slot] ?? ""));
  const facts = Object.entries(settings).map(([name, text]) =>
    name === "pin" ? "with a pinned view" : `${name} = ${files[text]?.name ?? text}`,
  );
  item.querySelector(".hint").textContent = facts.join(", ");
  for (const part of item.querySelectorAll("[aria-label]")) part.ariaLabel += ` scene ${at + 1}`;
  return item;
}

// `lost` has a sentence for the token of each file that neither the browser nor the server has.
function showFiles(lost) {
  const held = Object.entries(draft().files)
    .filter(([token]) => !lost[token])
    .map(([, { name }]) => name);
  const items = Object.entries(lost).map(([token, said]) => {
    const [item, button] = [
      make("li", { className: "lost", textContent: `${said} ` }),
      make("button", { textContent: "Find it…" }),
    ];
    Object.assign(button.dataset, { action: "findFile", token });
    item.append(button);
    return item;
  });
  if (held.length)
    items.unshift(
      make("li", {
        textContent: `Save as JSON includes ${held.join(", ")}, so the tour opens on any machine.`,
      }),
    );
  byId("tour-files").replaceChildren(...items);
  byId("save-bare").hidden = !items.length;
}

// Hands the tours to the stage, and lists the own one. A box that is being typed in is left alone.
function show(boxesToo = true) {
  for (const name of ["own", ...Object.keys(shipped)]) {
    tours[name] = tourNamed(name).scenes.map(({ settings, panels, caption }) => ({
      ...settings,
      panels: panels.join(),
      caption,
    }));
  }
  if (!boxesToo) return;
  const { title, scenes, files } = draft();
  byId("tour-title").value = title;
  byId("own-scenes").replaceChildren(...scenes.map((scene, at) => row(scene, at, files)));
}

// Sends the server any files of the tour that it lacks, and resolves to whether there were some.
async function syncFiles() {
  const before = JSON.stringify(draft().files),
    { sent, lost } = await exchangeFiles();
  if (sent || JSON.stringify(draft().files) !== before) show();
  showFiles(lost);
  return sent;
}

async function restoreScene() {
  if (session.state.tour === "own" && (await syncFiles()))
    openScene("own", Number(session.state.scene));
}
listen("eigenlens:scene", restoreScene);

// Resolves to the settings to open with, since a scene's files may have new tokens by then.
export async function startTours(start, query) {
  shipped = start.tours;
  startDraft(start);
  addEventListener("storage", ({ key }) => key === STORED && show());
  const chooser = make("input", { type: "file" });
  chooser.addEventListener("change", () =>
    take(chooser.files[0], choosing).finally(() => (chooser.value = "")),
  );
  byId("open-tour").append(chooser);
  show();
  const sent = await syncFiles();
  if (query.tour !== "own") return query;
  // Somebody else's tour is not in this browser. Its link shows the scene as a single slide.
  const mine = sceneQuery("own", query.scene);
  if (!mine || mine.caption !== query.caption) return patched(query, { tour: null, scene: null });
  return sent ? mine : query;
}

// Opens the file chooser: for a tour file or, given a token, for the lost file of that token.
function choose(token) {
  choosing = token;
  byId("open-tour").querySelector("input").click();
}

// Takes a tour file or, given a token, the file that is to replace the lost one.
async function take(file, token = null) {
  try {
    setText(byId("tour-fault"), "");
    if (token) await supply(token, file, file.name, true);
    else if (file) await introduce(file).then(({ tour }) => edit(() => tour));
    show();
    await syncFiles();
  } catch (error) {
    setText(byId("tour-fault"), error.message);
  }
  choosing = null;
  byId("tour-title").scrollIntoView({ block: "center" });
}
listen("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (document.body.className !== "tours" || !file) return;
  event.preventDefault();
  take(file);
});
listen("eigenlens:tour-file", (event) => {
  session.change({ view: "tours", present: null });
  take(/** @type {any} */ (event).detail);
});

// Shows how a scene's caption will read, and what in it cannot be shown.
async function rehearse(item) {
  const query = sceneQuery("own", place(item) + 1),
    line = item.querySelector(".reads");
  const asked = ask("rehearsal", { tour: "own", query });
  const { caption = "", warning = "" } = await asked.then(
    (reply) => reply.json(),
    (error) => ({ warning: `The scene could not be tried out. ${error.message}` }),
  );
  line.replaceChildren(
    caption === query.caption ? "" : caption,
    make("strong", { textContent: warning }),
  );
}

listen("input", ({ target: box }) => {
  if (box.id === "tour-title") return edit((tour) => void (tour.title = box.value), box);
  const item = box.closest("#own-scenes li");
  if (!item) return;
  const [title, caption] = ["input", "textarea"].map((kind) => item.querySelector(kind).value);
  const panels = [
    ...new Set([...item.querySelectorAll("select")].map((menu) => menu.value).filter(Boolean)),
  ];
  edit(({ scenes }) => void Object.assign(scenes[place(item)], { title, caption, panels }), box);
  clearTimeout(rehearsalTimer);
  if (box.type !== "text")
    rehearsalTimer = setTimeout(() => item.isConnected && rehearse(item), REHEARSAL_MS);
});

async function sceneInView() {
  const { caption, pin, present } = session.state;
  const query = { ...snapshot(), panels: panelsInView().join(), caption, pin, present };
  return (await ask("scene", { query })).json();
}

function append(scenes) {
  const most = Number(byId("own-scenes").dataset.most);
  if (tours.own.length + scenes.length > most)
    throw new Error(`A tour has at most ${most} scenes.`);
  edit((tour) => void tour.scenes.push(...scenes));
}

function move(button, by) {
  const [from, { action }] = [place(button), button.dataset],
    to = Math.max(0, from + by);
  edit(({ scenes }) => void scenes.splice(to, 0, ...scenes.splice(from, 1)));
  (byId("own-scenes").children[to] ?? byId("own-scenes").lastElementChild)
    .querySelector(`[data-action=${action}]`)
    .focus();
}

addEventListener(
  "click",
  (event) => {
    const button = event.target instanceof Element && event.target.closest("[data-action]");
    const once = button && ONCE_A_DOUBLE_CLICK.includes(button.dataset.action ?? "");
    if (once && event.detail > 1) event.stopPropagation();
  },
  true,
);

Object.assign(actions, {
  moveSceneUp: (button) => move(button, -1),
  moveSceneDown: (button) => move(button, 1),
  removeScene(button) {
    edit(({ scenes }) => void scenes.splice(place(button), 1));
    syncFiles();
  },
  copyTour: reporting(({ dataset }) => {
    append(shipped[dataset.tour].scenes);
    return syncFiles();
  }),
  openTour: () => choose(null),
  findFile: ({ dataset }) => choose(dataset.token),
  saveTour: reporting(async ({ dataset: { carry } }) => {
    await syncFiles();
    const tour = JSON.stringify(draft(), null, 2),
      needsServer = carry && showsFiles();
    await (needsServer
      ? download("tour.json", "tour.json", { tour })
      : save(new Blob([tour]), "tour.json"));
  }),
  downloadTour: reporting(async ({ dataset: { tour } }) => {
    await syncFiles();
    await download("tour.html", `${tour}-tour.html`, { tour: JSON.stringify(tourNamed(tour)) });
  }),
  readyTour: reporting(async ({ dataset: { tour } }) => {
    const line = Object.assign(byId(`ready-${tour}`), { hidden: true });
    if (!tours[tour].length) throw new Error("Add a scene first, from any view.");
    await syncFiles();
    const reply = await ask("ready", { tour: JSON.stringify(tourNamed(tour)) });
    Object.assign(line, { textContent: (await reply.json()).text, hidden: false });
  }),
  undoTour() {
    undo();
    typingIn = null;
    show();
    syncFiles();
  },
  addScene: reporting(async () => {
    const title = byId("headline").textContent,
      scene = await sceneInView();
    const titles = scene.panels.map(
      (name) => document.querySelector(`[data-panel="${name}"] h2`)?.textContent,
    );
    append([{ ...scene, title }]);
    await syncFiles();
    toast(`Scene ${tours.own.length} of your tour, under Tours: ${titles.join("; ")}.`);
  }),
  updateScene: reporting(async () => {
    const [at, { settings, panels }] = [Number(session.state.scene) - 1, await sceneInView()];
    if (!draft().scenes[at]) throw new Error(`Your tour no longer has a scene ${at + 1}.`);
    edit(({ scenes }) => void Object.assign(scenes[at], { settings, panels }));
    await syncFiles();
    toast(`Scene ${at + 1} now opens like this.`);
  }),
});
