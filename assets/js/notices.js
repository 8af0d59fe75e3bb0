// The banner and the toast.
import { byId, setText } from "./dom.js";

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
