// Settings as text, and the stops of the slider.

/**
 * The settings after a change. A patch with the key `*` first drops all but the view and the pin.
 * @type {(query: Query, patch: Patch) => Query}
 */
export function patched(query, patch) {
  const kept = "*" in patch ? { view: query.view, pin: query.pin } : query;
  /** @type {Query} */
  const next = {};
  for (const [key, text] of Object.entries({ ...kept, ...patch }))
    if (text != null) next[key] = text;
  return next;
}
export const differing = (a, b) => Object.keys({ ...a, ...b }).filter((key) => a[key] !== b[key]);
export const unpacked = (search) => Object.fromEntries(new URLSearchParams(search));

// The request for a frame at the coupling `to` whose vector continues the one that is shown.
export const continuing = (query, /** @type {Shown} */ { eps, rank, flip, anchor = null }, to) => ({
  query: patched(query, { eps: String(to), rank: rank?.toString(), flip: flip ? "1" : null }),
  came_from: [eps, anchor],
});

// The position of the stop that is nearest to a coupling.
export function stopOf(eps, ladder) {
  const above = ladder.findIndex((stop) => stop >= eps);
  if (above <= 0) return above ? ladder.length - 1 : 0;
  return eps - ladder[above - 1] < ladder[above] - eps ? above - 1 : above;
}
