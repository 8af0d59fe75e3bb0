// Settings as text, and the stops of the slider.

/** With `*`, a patch starts afresh but for the view and the pin. @type {(query: Query, patch: Patch) => Query} */
export function patched(query, patch) {
  const kept = "*" in patch ? { view: query.view, pin: query.pin } : query;
  return Object.fromEntries(
    Object.entries({ ...kept, ...patch }).filter(([, value]) => value != null),
  );
}
export const differing = (a, b) => Object.keys({ ...a, ...b }).filter((key) => a[key] !== b[key]);
export const unpacked = (search) => Object.fromEntries(new URLSearchParams(search));

// The request for the frame at another coupling that continues a shown one's rank and sign.
export const continuing = (query, /** @type {Shown} */ { eps, rank, flip, anchor = null }, to) => ({
  query: patched(query, { eps: String(to), rank: rank?.toString(), flip: flip ? "1" : null }),
  came_from: [eps, anchor],
});

export function stopOf(eps, ladder) {
  const above = ladder.findIndex((stop) => stop >= eps);
  if (above <= 0) return above ? ladder.length - 1 : 0;
  return eps - ladder[above - 1] < ladder[above] - eps ? above - 1 : above;
}
