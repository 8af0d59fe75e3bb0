// Turns input into changes of the settings, and shows each frame's readings in the controls.
import { byId, listen, setText, storage } from "./dom.js";
import { showAbout, showBanner } from "./notices.js";
import { restyleAll } from "./plots.js";
import { differing, stopOf } from "./query.js";
import { actions, ladder, session } from "./session.js";

const PLAY_STEP_MS = 45;
const controlsOf = (name) => document.querySelectorAll(`[data-setting="${CSS.escape(name)}"]`);
let playing = null,
  entered = null,
  edited = "";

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

// Readings of an older frame fill only controls that are new.
export function showReadings(/** @type {Frame["controls"]} */ readings, onlyNew) {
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

export function showFault(/** @type {Fault} */ error, notice) {
  for (const fault of document.querySelectorAll(".control .fault")) setText(fault, "");
  // Settings can clash, so the message goes beside the edit that brought it about.
  const unmet = differing(session.state, session.lastGood ?? {});
  const setting = error?.setting && unmet.join() === edited ? edited : (error?.setting ?? "");
  const beside = [...controlsOf(setting)].find((control) => control.checkVisibility());
  showBanner(beside ? null : (error?.message ?? notice));
  // The plots fade once something else has been changed, which they cannot follow.
  byId("board").classList.toggle("outdated", Boolean(error) && (!beside || unmet.length > 1));
  if (!beside) return;
  beside.querySelector(".fault").textContent = error.message;
  if (setting in session.state) showValue(beside, session.state[setting]);
  beside.scrollIntoView({ block: "nearest" });
}

// Enter in the search box waits for the matches of the text that it was pressed on.
function takeEntered() {
  const match = byId("matches")?.querySelector("[data-answers]");
  if (match?.dataset.answers !== entered) return;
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
  else if (element) actions[element.dataset.action](element);
});

actions.showAbout = showAbout;

function stepRank(by) {
  if (session.shown?.rank === undefined) return;
  const { last, rank } = session.shown,
    now = Math.min(last, Number(session.state.rank ?? rank));
  const next = Math.max(0, Math.min(last, (Number.isInteger(now) ? now : rank) + by));
  if (next !== now) session.change({ rank: String(next), flip: null });
}

// Whether the slider could move.
function stepEps(by) {
  const slider = byId("eps"),
    before = slider?.value;
  slider?.stepUp(by);
  if (slider?.value === before) return false;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  return true;
}

export function stopPlaying() {
  playing = null;
  if (byId("play")) Object.assign(byId("play"), { textContent: "▶", ariaLabel: "Play" });
}

function play() {
  if (playing || !byId("eps")) return stopPlaying();
  const [mine, button] = [(playing = {}), byId("play")];
  Object.assign(button, { textContent: "❚❚", ariaLabel: "Stop" });
  let [way, due] = [1, 0];
  requestAnimationFrame(function step(now) {
    if (playing !== mine) return;
    if (!button.isConnected) return stopPlaying();
    if (now >= due && session.caughtUp()) {
      due = now + (PLAY_STEP_MS * 160) / byId("eps").max - 8;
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
  // Entering the rank on show changes no text, but it is a choice, which the verdicts must leave alone.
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
    ...(!typing && !pressing && byId("eps") && { " ": play }),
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
