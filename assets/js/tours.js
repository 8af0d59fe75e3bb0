// The visitor's own tour. It lives in the browser's storage as the text of a tour file. Every edit
// reads that afresh and writes it at once, so no keystroke waits on the server and two windows agree.
import { byId, listen, storage } from "./dom.js";
import { toast } from "./notices.js";
import { download, reporting, save, showsUpload } from "./saving.js";
import { ask } from "./server.js";
import { actions, session } from "./session.js";
import { snapshot, tours } from "./stage.js";

const [STORED, HISTORY] = ["eigenlens-tour", "eigenlens-tour-history"];
const UNDO_STEPS = 20;
const read = (key) => JSON.parse(storage.getItem(key));
const place = (element) => Number(element.closest("li").dataset.at);
let shipped, empty, typingIn = null;

const tourNamed = (name) => (name === "own" ? (read(STORED) ?? structuredClone(empty)) : shipped[name]);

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
  const item = /** @type {Part} */ (byId("scene-template").firstChild.cloneNode(true));
  item.dataset.at = at;
  item.querySelector("textarea").value = caption;
  item.querySelector("[data-tour]").dataset.scene = at + 1;
  const facts = [title, Object.entries(settings).map((pair) => pair.join(" = ")).join(", "), panels.join(", ")];
  item.querySelector(".hint").textContent = facts.filter(Boolean).join(" · ");
  for (const part of item.querySelectorAll("[aria-label]")) part.ariaLabel += ` scene ${at + 1}`;
  return item;
}

function show(boxesToo = true) {
  for (const name of ["own", ...Object.keys(shipped)]) {
    tours[name] = tourNamed(name).scenes.map(({ settings, panels, caption }) => ({
      ...settings,
      panels: panels.join() || null,
      caption: caption || null,
    }));
  }
  if (!boxesToo) return;
  const { title, scenes } = tourNamed("own");
  byId("tour-title").value = title;
  byId("own-scenes").replaceChildren(...scenes.map(row));
}

export function startTours(start) {
  [shipped, empty] = [start.tours, start.emptyTour];
  addEventListener("storage", ({ key }) => key === STORED && show());
  show();
}
export const tourOpened = (tour) => tour && edit(() => tour);

listen("input", ({ target: box }) => {
  if (box.id === "tour-title") edit((tour) => void (tour.title = box.value), box);
  else if (box.closest("#own-scenes")) edit((tour) => void (tour.scenes[place(box)].caption = box.value), box);
});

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
  removeScene: (button) => edit(({ scenes }) => void scenes.splice(place(button), 1)),
  copyTour: reporting(({ dataset }) => append(shipped[dataset.tour].scenes)),
  saveTour: () => save(new Blob([JSON.stringify(tourNamed("own"), null, 2)]), "tour.json"),
  downloadTour: reporting(({ dataset: { tour } }) =>
    download("tour.html", `${tour}-tour.html`, { tour: JSON.stringify(tourNamed(tour)) }),
  ),
  undoTour() {
    const history = read(HISTORY) ?? [];
    if (history.length) keep(history.pop(), history);
    typingIn = null;
    show();
  },
  addScene: reporting(async () => {
    const { panels, caption, pin } = session.state, query = { ...snapshot(), panels, caption, pin };
    const title = byId("headline").textContent;
    append([{ ...(await (await ask("scene", { query })).json()), title }]);
    const caution = showsUpload() ? " After a restart, open your file again before you present it." : "";
    toast(`Added to your tour, under Tours.${caution}`);
  }),
});
