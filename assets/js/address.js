// The browser's address, which follows the settings.

const REWRITE_MS = 150; // browsers refuse to rewrite the address at the rate of a drag
/** @type {string | null} */
let pending = null;

function rewrite() {
  if (pending !== null) history.replaceState(null, "", pending);
  pending = null;
}

// Changes the address soon. Of several changes in quick succession, only the last is made.
export function replaceAddress(/** @type {string} */ address) {
  if (pending === null) setTimeout(rewrite, REWRITE_MS);
  pending = address;
}

// Adds a step for Back, which then leads to the last address that was asked for.
export function pushAddress(/** @type {string} */ address) {
  rewrite();
  history.pushState(null, "", address);
}
