// The banner, the toast, and the explanations of panels and controls.
import { byId, findById, listen, setText } from "./dom.js";

const TOAST_MS = 5000;
const [EDGE_PIXELS, GAP_PIXELS] = [8, 4]; // an explanation keeps these from the window and its button
let toastTimer;

export function showBanner(message) {
  byId("banner").hidden = !message;
  setText(byId("banner"), message ?? "");
}

export function toast(message) {
  Object.assign(byId("toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_MS);
}

export function showAbout(button) {
  const about = Object.assign(byId("about"), { textContent: button.dataset.about, hidden: false });
  const { left, top, bottom } = button.getBoundingClientRect(),
    { offsetWidth, offsetHeight } = about;
  about.style.left = `${Math.max(EDGE_PIXELS, Math.min(left, innerWidth - offsetWidth - EDGE_PIXELS))}px`;
  const fitsBelow = bottom + offsetHeight + EDGE_PIXELS < innerHeight;
  about.style.top = `${fitsBelow ? bottom + GAP_PIXELS : top - offsetHeight - GAP_PIXELS}px`;
}
for (const type of ["pointerdown", "keydown", "wheel"]) {
  listen(
    type,
    ({ target }) => findById("about") && target !== byId("about") && (byId("about").hidden = true),
  );
}
