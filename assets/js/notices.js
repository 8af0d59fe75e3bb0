// The banner, the toast, and the explanations of panels and controls.
import { byId, listen, setText } from "./dom.js";

const TOAST_MS = 5000;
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
  about.style.left = `${Math.max(8, Math.min(left, innerWidth - offsetWidth - 8))}px`;
  about.style.top = `${bottom + offsetHeight + 8 < innerHeight ? bottom + 4 : top - offsetHeight - 4}px`;
}
for (const type of ["pointerdown", "keydown", "wheel"]) {
  listen(
    type,
    ({ target }) => byId("about") && target !== byId("about") && (byId("about").hidden = true),
  );
}
