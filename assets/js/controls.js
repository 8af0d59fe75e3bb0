// Turns input into changes of the settings, and shows each frame's readings in the controls.
import { byId, findById, listen, setText, storage } from "./dom.js";
import { showAbout, showBanner } from "./notices.js";
import { restyleAll } from "./plots.js";
import { differing, stopOf } from "./query.js";
import { actions, ladder, session } from "./session.js";

const PLAY_MS = 7200; // for the whole length of the slider, if frames come fast enough
const EARLY_MS = 8; // half a screen refresh, so that a step that is nearly due need not wait for the next
const controlsOf = (name) => document.querySelectorAll(`[data-setting="${CSS.escape(name)}"]`);
/** Stands for the present run of Play, so that an earlier one can tell that it was stopped. @type {object | null} */
let playing = null;
/** The search text that Enter was pressed on, until its matches come. @type {string | null} */
let entered = null;
let edited = ""; // the setting that a control changed last

// Sets a control's setting, and clears those that depend on it.
function set(control, text, sliding = false) {
  const cleared = control.dataset.clears?.split(" ") ?? [];
  if (!session.wanted.rankChosen && control.closest("#source-controls"))
    cleared.push("rank", "flip");
  edited = control.dataset.sets ?? control.dataset.setting;
  session.change(
    { ...Object.fromEntries(cleared.map((name) => [name, null])), [edited]: text || null },
    true,
    sliding,
  );
}

// The fields of a range are the parts of FROM:TO:COUNT:log.
const isRange = (control) => control.classList.contains("range");
function rangeIn(control) {
  const [from, to, count, log] = control.querySelectorAll("input");
  return (
    [from, to, count].map((field) => field.value.trim()).join(":") + (log.checked ? ":log" : "")
  );
}

// Shows a value in all of a control's fields, but for one that is being typed in or is `except`.
function showValue(control, whole, except) {
  for (const [at, field] of control.querySelectorAll("input, select").entries()) {
    const text = isRange(control) ? (whole.split(":")[at] ?? "") : whole;
    if (field === except || field.typing) continue;
    if (field.type === "checkbox") field.checked = ["1", "log"].includes(text);
    else if (field.dataset.ladder) field.value = stopOf(Number(text), ladder());
    else if (field.value !== text) field.value = text;
    if (field.type === "range") field.ariaValueText = text;
  }
}

// Shows what each control is set to. An older frame must not undo an edit, so with `onlyNew` only
// controls that have no value yet are filled.
export function showReadings(/** @type {Frame["controls"]} */ readings = {}, onlyNew = false) {
  for (const [name, { text, hidden, most }] of Object.entries(readings)) {
    for (const control of controlsOf(name)) {
      if (onlyNew && control.filled) continue;
      control.filled = true;
      control.hidden = Boolean(hidden);
      if (most) control.querySelector("[type=range]").max = most;
      showValue(control, text);
    }
  }
}

// Shows an error beside the control at fault or, if that is not in sight, in the banner.
export function showFault(/** @type {Fault | undefined} */ error, notice) {
  for (const fault of document.querySelectorAll(".control .fault")) setText(fault, "");
  // Settings can clash, so the message goes beside the edit that brought it about.
  const unmet = differing(session.state, session.lastGood ?? {});
  const setting = error?.setting && unmet.join() === edited ? edited : (error?.setting ?? "");
  const beside = [...controlsOf(setting)].find((control) => control.checkVisibility());
  showBanner(beside ? null : (error?.message ?? notice));
  // The plots show the last good settings. They fade if more than the faulty one has changed since.
  byId("board").classList.toggle("outdated", Boolean(error) && (!beside || unmet.length > 1));
  if (!beside || !error) return;
  beside.querySelector(".fault").textContent = error.message;
  if (setting in session.state) showValue(beside, session.state[setting]);
  beside.scrollIntoView({ block: "nearest" });
}

// Enter in the search box waits for the matches of the text that it was pressed on.
function takeEntered() {
  const match = findById("matches")?.querySelector("[data-answers]");
  if (!match || match.dataset.answers !== entered) return;
  entered = null;
  match.click();
}
listen("eigenlens:painted", () => entered === null || queueMicrotask(takeEntered));

listen("input", ({ target: field, isTrusted }) => {
  entered = null;
  const control = field.closest?.("[data-setting]");
  if (!control) return;
  if (field.type === "range") {
    if (isTrusted) stopPlaying();
    const text = String(field.dataset.ladder ? ladder()[field.value] : field.value);
    field.ariaValueText = text;
    showValue(control, text, field);
    set(control, text, true);
  } else if (field.type === "text") {
    if ("live" in field.dataset) set(control, field.value);
    else field.typing = true;
  }
});

listen("change", ({ target: field }) => {
  const control = field.closest?.("[data-setting]"),
    patch = field.selectedOptions?.[0]?.dataset.patch;
  if (!control || field.type === "range" || "live" in field.dataset) return;
  field.typing = false;
  if (patch) stopPlaying();
  if (session.state.present) field.blur(); // hands the keys back to the stage
  if (patch) session.change(JSON.parse(patch));
  else if (isRange(control)) set(control, rangeIn(control));
  else set(control, field.type === "checkbox" ? String(Number(field.checked)) : field.value.trim());
});
listen("focusin", ({ target }) => target.id === "set-eps" && stopPlaying());
listen("focusout", ({ target }) => (target.typing = false));

listen("click", ({ target }) => {
  const element = target.closest?.("[data-patch]:not(option), [data-action]");
  if (element?.dataset.patch) session.change(JSON.parse(element.dataset.patch));
  else if (element?.dataset.action) actions[element.dataset.action](element);
});

actions.showAbout = showAbout;

function stepRank(by) {
  const { last, rank } = session.shown ?? {};
  if (rank === undefined || last === undefined) return;
  const now = Math.min(last, Number(session.state.rank ?? rank));
  const next = Math.max(0, Math.min(last, (Number.isInteger(now) ? now : rank) + by));
  if (next !== now) session.change({ rank: String(next), flip: null });
}

// Moves the coupling's slider by some stops, and returns whether it could move.
function stepEps(by) {
  const slider = findById("eps");
  if (!slider) return false;
  const before = slider.value;
  slider.stepUp(by);
  if (slider.value === before) return false;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  return true;
}

export function stopPlaying() {
  playing = null;
  const button = findById("play");
  if (button) Object.assign(button, { textContent: "▶", ariaLabel: "Play" });
}

// Sweeps the coupling back and forth, and waits for each frame before the next step.
function play() {
  if (playing || !findById("eps")) return stopPlaying();
  const [mine, button] = [(playing = {}), byId("play")];
  Object.assign(button, { textContent: "❚❚", ariaLabel: "Stop" });
  let [way, due] = [1, 0];
  requestAnimationFrame(function step(now) {
    if (playing !== mine) return;
    if (!button.isConnected) return stopPlaying();
    if (now >= due && session.caughtUp()) {
      due = now + PLAY_MS / byId("eps").max - EARLY_MS;
      if (!stepEps(way)) way = -way;
    }
    requestAnimationFrame(step);
  });
}

function applyTheme(theme) {
  if (theme) document.documentElement.style.colorScheme = theme;
  restyleAll();
}
const system = matchMedia("(prefers-color-scheme: dark)");
system.addEventListener("change", () => applyTheme());
applyTheme(storage.getItem("eigenlens-theme"));

Object.assign(actions, {
  play,
  previousRank: () => stepRank(-1),
  nextRank: () => stepRank(1),
  showKeys: () => byId("keys").showModal(),
  closeDialog: (button) => button.closest("dialog").close(),
  switchTheme() {
    const now = document.documentElement.style.colorScheme || (system.matches ? "dark" : "light");
    const theme = now === "dark" ? "light" : "dark";
    storage.setItem("eigenlens-theme", theme);
    applyTheme(theme);
  },
});

listen("keydown", (event) => {
  const { key, target } = event,
    presenting = session.state.present;
  if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]"))
    return;
  if (key === "Enter" && target.id === "set-search") {
    entered = target.value;
    return takeEntered();
  }
  // Enter on the rank that is shown fires no change event. It still chooses that rank, so that the
  // verdicts do not move on to another.
  if (
    key === "Enter" &&
    target.closest("[data-setting=rank]") &&
    !session.wanted.rankChosen &&
    target.value === String(session.shown?.rank)
  ) {
    target.dispatchEvent(new Event("change", { bubbles: true }));
  }
  // Keys that mean something to the focused control are left to it, except on stage.
  const typing = target.matches("input:not([type=range]), textarea, select");
  const sliding = target.matches("[type=range]") && !presenting;
  const pressing = target.matches("button, summary") && !presenting;
  const act = {
    ...(!typing && !sliding && { ArrowLeft: actions.previousRank, ArrowRight: actions.nextRank }),
    ...(!typing && { "?": actions.showKeys }),
    ...(!typing && !pressing && findById("eps") && { " ": play }),
    ...(presenting && {
      PageDown: actions.nextScene,
      PageUp: actions.previousScene,
      ...(!typing && { ArrowUp: () => stepEps(1), ArrowDown: () => stepEps(-1) }),
      ...(!typing && { p: actions.pin, P: actions.pin, Escape: actions.leaveStage }),
    }),
  }[key];
  if (!act) return;
  event.preventDefault();
  if (key === " ") target.blur(); // some browsers press a button when Space comes up
  act();
});
