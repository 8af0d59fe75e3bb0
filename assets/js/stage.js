// Presenting: full screen, pinning, and the scenes of a tour.
import { stopPlaying } from "./controls.js";
import { byId, setText } from "./dom.js";
import { toast } from "./notices.js";
import { actions, session } from "./session.js";

const STAGE_KEYS = ["present", "panels", "caption", "pin", "tour", "scene"];
let at = null;

export const tours = {}; // by name, the settings of each scene

// The settings that show exactly what is on the screen.
export function snapshot() {
  const rank = session.shown?.rank === undefined ? {} : { rank: String(session.shown.rank) };
  return Object.fromEntries(Object.entries({ ...session.state, ...rank }).filter(([key]) => !STAGE_KEYS.includes(key)));
}

function scene(tour, number) {
  const settings = tours[tour]?.[number - 1];
  const query = settings && { ...settings, present: "1", tour, scene: String(number) };
  return query && Object.fromEntries(Object.entries(query).filter(([, text]) => text));
}

export function openScene(tour, number) {
  if (!scene(tour, number)) return;
  stopPlaying();
  session.go(scene(tour, number));
}
const step = (by) => openScene(session.state.tour, Number(session.state.scene) + by);

export function stageChanged() {
  const { tour, scene: number, present } = session.state, count = tours[tour]?.length;
  byId("scenes").hidden = !(count > 1);
  if (count) setText(byId("scene-count"), `${number} / ${count}`);
  if (!present && document.fullscreenElement) document.exitFullscreen();
  const next = present && scene(tour, Number(number) + 1);
  if (next && at !== `${tour} ${number}`) session.prepare(next);
  at = next && `${tour} ${number}`;
}

function fullScreen() {
  document.documentElement.requestFullscreen?.().catch(() => {});
}

Object.assign(actions, {
  fullScreen,
  nextScene: () => step(1),
  previousScene: () => step(-1),
  present() {
    fullScreen();
    session.change({ present: "1", ...(session.state.view === "tours" && { view: null }) });
  },
  startTour(button) {
    if (!tours[button.dataset.tour].length) return toast("Add a scene first, from any view.");
    fullScreen();
    openScene(button.dataset.tour, Number(button.dataset.scene ?? 1));
  },
  leaveStage: () => session.change({ present: null, pin: null, tour: null, scene: null, caption: null }),
  pin: () => session.change({ pin: session.state.pin ? null : new URLSearchParams(snapshot()).toString() }),
});
