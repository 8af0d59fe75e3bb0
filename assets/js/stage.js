// Presenting: full screen, pinning, and the scenes of a tour.
import { stopPlaying } from "./controls.js";
import { byId, listen, setText } from "./dom.js";
import { toast } from "./notices.js";
import { actions, session } from "./session.js";

const STAGE_KEYS = ["present", "panels", "caption", "pin", "tour", "scene"];
const MOST_PANELS = 4;
const MOST_CAPTION_LINES = 6;
const TEXT_SIZES = [1.1, 1, 0.9, 0.8]; // as multiples of the type size on stage
const SELECTED_ROW_AT = 0.25; // of a card's height, from its top
const SEEN_SHARE = 0.6; // a panel counts as on the screen if this much of it is visible
let preparedAfter = null; // the scene whose successor has been asked for already
// Explore's side A and the stage's pinned view are both the setting `pin`. This is the former, to
// be put back on leaving the stage.
let comparedWith = null;

export const tours = {}; // by name, the settings of each scene

// The settings that show exactly what is on the screen.
export function snapshot() {
  const rank = session.shown?.rank === undefined ? {} : { rank: String(session.shown.rank) };
  return Object.fromEntries(
    Object.entries({ ...session.state, ...rank }).filter(([key]) => !STAGE_KEYS.includes(key)),
  );
}

// The names of the panels on the screen. If there are too many for the stage, the largest are kept.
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

// The text of a panel on stage is set in the largest size that needs no scrolling.
function fitText(body) {
  const { style, scrollTop } = body,
    before = style.getPropertyValue("--text");
  for (const size of TEXT_SIZES) {
    style.setProperty("--text", `${size}em`);
    if (body.scrollHeight <= body.clientHeight && body.scrollWidth <= body.clientWidth) return;
  }
  // A long table was scrolled to its selected row, which a change of size has moved.
  body.scrollTop = scrollTop;
  const selected = body.querySelector("[aria-current]");
  if (!selected || before === style.getPropertyValue("--text")) return;
  const [row, box] = [selected, body].map((each) => each.getBoundingClientRect());
  body.scrollTop += row.top - box.top - box.height * SELECTED_ROW_AT;
}
const fitAllText = () => document.querySelectorAll(".stage .body").forEach(fitText);
const textWatcher = new MutationObserver((changes) => {
  const bodies = new Set(changes.map(({ target }) => target));
  for (const body of document.querySelectorAll(".stage .body")) if (bodies.has(body)) fitText(body);
});
addEventListener("resize", fitAllText);
listen("eigenlens:scene", fitAllText); // a caption of more lines leaves the cards less room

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
  if (present) textWatcher.observe(byId("board"), { childList: true, subtree: true });
  else textWatcher.disconnect();
  if (!present && document.fullscreenElement) document.exitFullscreen();
  // The scene that is likely to come next is fetched ahead. In the Tours view, that is the first
  // scene of the visitor's talk.
  const waiting =
    session.state.view === "tours" && (sceneQuery("given", 1) ?? sceneQuery("own", 1));
  const next = present ? sceneQuery(tour, Number(number) + 1) : waiting;
  if (next && preparedAfter !== `${tour} ${number}`) session.prepare(next);
  preparedAfter = next && `${tour} ${number}`;
}

function fullScreen() {
  document.documentElement.requestFullscreen?.().catch(() => {});
}

// In full screen the browser takes the Esc key and never tells the page. So leaving full screen
// does what that key would have done.
listen("fullscreenchange", () => {
  if (document.fullscreenElement || !session.state.present) return;
  const dialog = document.querySelector("dialog[open]");
  if (dialog) dialog.close();
  else if (!closeMenu()) actions.leaveStage();
});

// Closes the Panels menu, and returns whether it was open.
function closeMenu() {
  const menu = document.querySelector(".stage-tools details[open]");
  if (menu) menu.open = false;
  return Boolean(menu);
}
listen("pointerdown", ({ target }) => target.closest?.(".stage-tools details") || closeMenu());
addEventListener(
  "keydown",
  (event) => {
    if (["Tab", "Shift", "Enter"].includes(event.key)) return; // these keys operate the menu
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
    const restored = session.state.tour
      ? { panels: null, pin: null }
      : { pin: comparedWith ?? null };
    closeMenu();
    session.change({ present: null, tour: null, scene: null, caption: null, ...restored });
  },
  pin: () =>
    session.change({ pin: session.state.pin ? null : new URLSearchParams(snapshot()).toString() }),
});
