// Presenting: full screen, pinning, and the scenes of a tour.
import { stopPlaying } from "./controls.js";
import { byId, listen, setText } from "./dom.js";
import { toast } from "./notices.js";
import { actions, session } from "./session.js";

const STAGE_KEYS = ["present", "panels", "caption", "pin", "tour", "scene"];
const MOST_PANELS = 4;
const MOST_CAPTION_LINES = 6;
const SEEN_SHARE = 0.6; // of a panel, for it to count as on the screen
let at = null,
  comparedWith = null; // Explore's A, which outlasts the stage's own pins

export const tours = {}; // by name, the settings of each scene

// The settings that show exactly what is on the screen.
export function snapshot() {
  const rank = session.shown?.rank === undefined ? {} : { rank: String(session.shown.rank) };
  return Object.fromEntries(
    Object.entries({ ...session.state, ...rank }).filter(([key]) => !STAGE_KEYS.includes(key)),
  );
}

// The names of the panels that are on the screen; of too many, the largest.
export function panelsInView() {
  const seen = [...document.querySelectorAll(".panel:not([data-panel^=pinned-])")].flatMap(
    (card) => {
      const { top, bottom, width, height } = card.getBoundingClientRect(),
        showing = Math.min(bottom, innerHeight) - Math.max(top, 0);
      const counts =
        session.state.present ||
        (showing > SEEN_SHARE * Math.min(height, innerHeight) &&
          card.querySelector(".instead").hidden);
      return counts ? [{ name: card.dataset.panel, area: Math.round(showing * width) }] : [];
    },
  );
  const largest = seen.toSorted((a, b) => b.area - a.area).slice(0, MOST_PANELS);
  return seen.filter((each) => largest.includes(each)).map(({ name }) => name);
}

export function sceneQuery(tour, number) {
  const settings = tours[tour]?.[number - 1];
  const query = settings && { ...settings, present: "1", tour, scene: String(number) };
  return query && Object.fromEntries(Object.entries(query).filter(([, text]) => text));
}

export function openScene(tour, number) {
  if (!sceneQuery(tour, number)) return;
  stopPlaying();
  session.go(sceneQuery(tour, number));
  document.dispatchEvent(new CustomEvent("eigenlens:scene"));
}
const step = (by) => openScene(session.state.tour, Number(session.state.scene) + by);

export function stageChanged() {
  const { tour, scene: number, present, caption = "" } = session.state,
    count = tours[tour]?.length;
  byId("scenes").hidden = !(count > 1);
  if (count) setText(byId("scene-count"), `${number} / ${count}`);
  document.querySelector("[data-action=updateScene]")?.toggleAttribute("hidden", tour !== "own");
  byId("caption").style.setProperty(
    "--lines",
    String(Math.min(MOST_CAPTION_LINES, caption.trim().split("\n").length)),
  );
  if (!present && document.fullscreenElement) document.exitFullscreen();
  // In the Tours view, the likely next one is the first scene of the visitor's talk.
  const waiting =
    session.state.view === "tours" && (sceneQuery("given", 1) ?? sceneQuery("own", 1));
  const next = present ? sceneQuery(tour, Number(number) + 1) : waiting;
  if (next && at !== `${tour} ${number}`) session.prepare(next);
  at = next && `${tour} ${number}`;
}

function fullScreen() {
  document.documentElement.requestFullscreen?.().catch(() => {});
}

// In full screen the browser keeps Esc to itself, so leaving full screen stands for that key.
listen("fullscreenchange", () => {
  if (document.fullscreenElement || !session.state.present) return;
  const dialog = document.querySelector("dialog[open]");
  if (dialog) dialog.close();
  else if (!closeMenu()) actions.leaveStage();
});

// Whether the Panels menu was open.
function closeMenu() {
  const menu = document.querySelector(".stage-tools details[open]");
  if (menu) menu.open = false;
  return Boolean(menu);
}
listen("pointerdown", ({ target }) => target.closest?.(".stage-tools details") || closeMenu());
addEventListener(
  "keydown",
  (event) => {
    if (["Tab", "Shift", "Enter"].includes(event.key)) return; // these work the menu
    if (closeMenu() && event.key === "Escape") event.stopPropagation();
  },
  true,
);

Object.assign(actions, {
  fullScreen,
  nextScene: () => step(1),
  previousScene: () => step(-1),
  present() {
    fullScreen();
    comparedWith = session.state.pin;
    session.change({ present: "1", ...(session.state.view === "tours" && { view: null }) });
  },
  startTour(button) {
    if (!tours[button.dataset.tour].length) return toast("Add a scene first, from any view.");
    fullScreen();
    openScene(button.dataset.tour, Number(button.dataset.scene ?? 1));
  },
  leaveStage() {
    const scenery = session.state.tour
      ? { panels: null, pin: null }
      : { pin: comparedWith ?? null };
    closeMenu();
    session.change({ present: null, tour: null, scene: null, caption: null, ...scenery });
  },
  pin: () =>
    session.change({ pin: session.state.pin ? null : new URLSearchParams(snapshot()).toString() }),
});
