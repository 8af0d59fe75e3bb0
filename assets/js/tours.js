// The visitor's own tour. It lives in the browser's storage as the text of a tour file. Every edit
// reads that afresh and writes it at once, so no keystroke waits on the server and two windows agree.
import { byId, listen, make, setText, storage } from "./dom.js";
import { toast } from "./notices.js";
import { download, reporting, save } from "./saving.js";
import { ask, failure } from "./server.js";
import { actions, session } from "./session.js";
import { shelve, shelved } from "./shelf.js";
import { openScene, panelsInView, sceneQuery, snapshot, tours } from "./stage.js";
import { sendFile } from "./uploads.js";

const [STORED, HISTORY] = ["eigenlens-tour", "eigenlens-tour-history"];
const UNDO_STEPS = 20;
const REHEARSAL_MS = 400;
const FILE_SETTINGS = /\b(file|nodes|results)\b/;
const read = (key) => JSON.parse(storage.getItem(key));
const place = (element) => Number(element.closest("li").dataset.at);
let shipped, empty, typingIn = null, rehearsalTimer, choosing;
let lost = {}; // by token, a sentence about each file that neither the server nor the browser has

const tourNamed = (name) => (name === "own" ? { ...structuredClone(empty), ...read(STORED), version: empty.version } : shipped[name]);

function keep(tour, history) {
  storage.setItem(STORED, JSON.stringify(tour));
  storage.setItem(HISTORY, JSON.stringify(history.slice(-UNDO_STEPS)));
}

// All that is typed into one box in one go is one step of Undo.
function edit(change, box = null) {
  const [before, tour, history] = [tourNamed("own"), tourNamed("own"), read(HISTORY) ?? []];
  keep(change(tour) ?? tour, box && box === typingIn ? history : [...history, before]);
  typingIn = box;
  show(!box);
}

function row({ title, settings, panels, caption }, at) {
  const item = /** @type {Part} */ (byId("scene-template").firstChild.cloneNode(true)), { files } = tourNamed("own");
  item.dataset.at = at;
  item.querySelector(".scene").prepend(make("input", { type: "text", value: title, placeholder: "Title", ariaLabel: "Title of", maxLength: 200 }));
  item.querySelector("textarea").value = caption;
  item.querySelector("[data-tour]").dataset.scene = at + 1;
  item.querySelectorAll("select").forEach((menu, slot) => (menu.value = panels[slot] ?? ""));
  const facts = Object.entries(settings).map(([name, text]) => (name === "pin" ? "with a pinned view" : `${name} = ${files[text]?.name ?? text}`));
  item.querySelector(".hint").textContent = facts.join(", ");
  for (const part of item.querySelectorAll("[aria-label]")) part.ariaLabel += ` scene ${at + 1}`;
  return item;
}

function showFiles() {
  const held = Object.entries(tourNamed("own").files).filter(([token]) => !lost[token]).map(([, { name }]) => name);
  const items = Object.entries(lost).map(([token, said]) => {
    const [item, button] = [make("li", { className: "lost", textContent: `${said} ` }), make("button", { textContent: "Find it…" })];
    Object.assign(button.dataset, { action: "findFile", token });
    item.append(button);
    return item;
  });
  if (held.length) items.unshift(make("li", { textContent: `Save as JSON includes ${held.join(", ")}, so the tour opens on any machine.` }));
  byId("tour-files").replaceChildren(...items);
  byId("save-bare").hidden = !items.length;
}

function show(boxesToo = true) {
  for (const name of ["own", ...Object.keys(shipped)]) {
    tours[name] = tourNamed(name).scenes.map(({ settings, panels, caption }) => ({
      ...settings,
      panels: panels.join(),
      caption,
    }));
  }
  if (!boxesToo) return;
  const { title, scenes } = tourNamed("own");
  byId("tour-title").value = title;
  byId("own-scenes").replaceChildren(...scenes.map(row));
}

// The tour as the server knows it, once that has stored any files that the tour carries.
async function introduce(content) {
  const response = await fetch("api/tour", { method: "POST", body: content });
  const reply = response.ok ? await response.json() : { error: await failure(response) };
  if (reply.error) throw new Error(reply.error.message);
  return reply;
}

// Puts a file in the place of a lost one. The server may give it another token.
async function supply(token, content, name) {
  const { token: fresh } = await sendFile(content, name), renewed = (value) => JSON.parse(JSON.stringify(value).replaceAll(token, fresh));
  keep(renewed(tourNamed("own")), read(HISTORY) ?? []);
}

// Sends the server the tour's files that it lacks, and keeps a copy of the rest. Whether it sent any.
async function exchangeFiles() {
  const report = () => introduce(JSON.stringify(tourNamed("own")));
  const showsFiles = FILE_SETTINGS.test(JSON.stringify(tourNamed("own").scenes));
  let known = showsFiles ? await report() : { tour: empty, lost: {} }, sent = false;
  for (const token of Object.keys(known.lost)) {
    const content = await shelved(token).catch(() => null);
    if (content) await supply(token, content, known.tour.files[token].name);
    sent ||= Boolean(content);
  }
  if (sent) known = await report();
  const { files } = known.tour, before = JSON.stringify(tourNamed("own").files);
  lost = known.lost;
  if (sent || JSON.stringify(files) !== before) {
    keep({ ...tourNamed("own"), files }, read(HISTORY) ?? []);
    show();
  }
  showFiles();
  const wanted = (token) => [STORED, HISTORY].some((key) => storage.getItem(key)?.includes(token));
  await shelve(wanted, Object.keys(files).filter((token) => !lost[token])).catch(() =>
    showsFiles && toast("This browser cannot keep the tour's files. Save the tour as JSON, which holds them."),
  );
  return sent;
}

// One exchange at a time, since each may rename tokens. A failure shows where the tour is next used.
let exchanges = Promise.resolve(false);
const syncFiles = () => (exchanges = exchanges.then(exchangeFiles).catch(() => false));

async function restoreScene() {
  if (session.state.tour === "own" && (await syncFiles())) openScene("own", Number(session.state.scene));
}
listen("eigenlens:scene", restoreScene);

// Resolves to the settings to open with, since a scene's files may have new tokens by then.
export async function startTours(start, query) {
  [shipped, empty] = [start.tours, start.emptyTour];
  addEventListener("storage", ({ key }) => key === STORED && show());
  const chooser = make("input", { type: "file" });
  chooser.addEventListener("change", () => take(chooser.files[0], choosing).finally(() => (chooser.value = "")));
  byId("open-tour").append(chooser);
  show();
  return ((await syncFiles()) && query.tour === "own" && sceneQuery("own", query.scene)) || query;
}

// With a token, for the file that takes its place.
function choose(token) {
  choosing = token;
  byId("open-tour").querySelector("input").click();
}

// A tour file or, after Find it, the file that was lost.
async function take(file, token = null) {
  try {
    setText(byId("tour-fault"), "");
    if (token) await supply(token, file, file.name);
    else if (file) await introduce(file).then(({ tour }) => edit(() => tour));
    await syncFiles();
  } catch (error) {
    setText(byId("tour-fault"), error.message);
  }
  choosing = null;
  byId("tour-title").scrollIntoView({ block: "center" });
}
listen("drop", (event) => {
  if (document.body.className !== "tours" || !event.dataTransfer.files.length) return;
  event.preventDefault();
  take(event.dataTransfer.files[0]);
});
listen("eigenlens:tour-file", (event) => {
  session.change({ view: "tours", present: null });
  take(/** @type {any} */ (event).detail);
});

// Shows how a scene's caption will read, and what in it cannot be shown.
async function rehearse(item) {
  const query = sceneQuery("own", place(item) + 1), line = item.querySelector(".reads");
  const asked = ask("rehearsal", { tour: "own", query });
  const { caption = "", warning = "" } = await asked.then((reply) => reply.json(), () => ({}));
  line.replaceChildren(caption === query.caption ? "" : caption, make("strong", { textContent: warning }));
}

listen("input", ({ target: box }) => {
  if (box.id === "tour-title") return edit((tour) => void (tour.title = box.value), box);
  const item = box.closest("#own-scenes li");
  if (!item) return;
  const [title, caption] = ["input", "textarea"].map((kind) => item.querySelector(kind).value);
  const panels = [...new Set([...item.querySelectorAll("select")].map((menu) => menu.value).filter(Boolean))];
  edit(({ scenes }) => void Object.assign(scenes[place(item)], { title, caption, panels }), box);
  clearTimeout(rehearsalTimer);
  if (box.type !== "text") rehearsalTimer = setTimeout(() => item.isConnected && rehearse(item), REHEARSAL_MS);
});

async function sceneInView() {
  const { caption, pin, present } = session.state;
  const query = { ...snapshot(), panels: panelsInView().join(), caption, pin, present };
  return (await ask("scene", { query })).json();
}

function append(scenes) {
  const most = Number(byId("own-scenes").dataset.most);
  if (tours.own.length + scenes.length > most) throw new Error(`A tour has at most ${most} scenes.`);
  edit((tour) => void tour.scenes.push(...scenes));
}

function move(button, by) {
  const [from, { action }] = [place(button), button.dataset], to = Math.max(0, from + by);
  edit(({ scenes }) => void scenes.splice(to, 0, ...scenes.splice(from, 1)));
  (byId("own-scenes").children[to] ?? byId("own-scenes").lastElementChild).querySelector(`[data-action=${action}]`).focus();
}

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
    const tour = JSON.stringify(tourNamed("own"), null, 2), needsServer = carry && !byId("save-bare").hidden;
    await (needsServer ? download("tour.json", "tour.json", { tour }) : save(new Blob([tour]), "tour.json"));
  }),
  downloadTour: reporting(async ({ dataset: { tour } }) => {
    await syncFiles();
    await download("tour.html", `${tour}-tour.html`, { tour: JSON.stringify(tourNamed(tour)) });
  }),
  undoTour() {
    const history = read(HISTORY) ?? [];
    if (history.length) keep(history.pop(), history);
    typingIn = null;
    show();
    syncFiles();
  },
  addScene: reporting(async () => {
    const title = byId("headline").textContent, scene = await sceneInView();
    const titles = scene.panels.map((name) => document.querySelector(`[data-panel="${name}"] h2`)?.textContent);
    append([{ ...scene, title }]);
    await syncFiles();
    toast(`Scene ${tours.own.length} of your tour, under Tours: ${titles.join("; ")}.`);
  }),
  updateScene: reporting(async () => {
    const [at, { settings, panels }] = [Number(session.state.scene) - 1, await sceneInView()];
    edit(({ scenes }) => void Object.assign(scenes[at], { settings, panels }));
    await syncFiles();
    toast(`Scene ${at + 1} now opens like this.`);
  }),
});
