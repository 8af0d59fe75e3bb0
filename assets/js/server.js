// The live page's line to Python: frames, progress, and the settings in the URL.
import { pushAddress, replaceAddress } from "./address.js";
import { byId, setText } from "./dom.js";
import { actions, session } from "./session.js";

const PROGRESS_MS = 400;
const GESTURE_MS = 700; // changes to the same settings this close together are one step of Back
const tab = crypto.getRandomValues(new Uint32Array(4)).join("-");
const received = {}; // the last of each panel, which the server need not send again
let gesture = { keys: "", at: 0 },
  waiting = 0,
  watchTimer;

const post = (path, body, signal) =>
  fetch(`api/${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ tab, ...body }),
    signal,
  });

export async function failure(response) {
  const said = await response.json().catch(() => null);
  return said?.error ?? { message: `The server failed (${response.status}); its log says why.` };
}

async function watch() {
  const job = await fetch(`api/progress/${tab}`)
    .then((reply) => reply.json())
    .catch(() => null);
  if (!waiting) return;
  const [bar, words] = byId("progress").querySelectorAll("progress, span");
  byId("progress").hidden = !job;
  if (job?.fraction != null) bar.value = job.fraction;
  else bar.removeAttribute("value");
  setText(words, job?.doing ?? "");
  clearTimeout(watchTimer);
  watchTimer = setTimeout(watch, PROGRESS_MS);
}

async function withProgress(request) {
  if (!waiting++) watchTimer = setTimeout(watch, PROGRESS_MS);
  try {
    return await request;
  } finally {
    if (!--waiting) {
      clearTimeout(watchTimer);
      byId("progress").hidden = true;
    }
  }
}

// The reply to a request of the user's, or an Error with the server's reason.
export async function ask(path, body = {}) {
  if (session.answer.failed && !body.tour) throw new Error(session.answer.failed);
  const response = await withProgress(post(path, { query: session.state, ...body }));
  if (!response.ok) throw new Error((await failure(response)).message);
  if (response.status === 204) throw new Error("Cancelled.");
  return response;
}

export function link() {
  const query = new URLSearchParams(session.state).toString().replaceAll("%2C", ",");
  return `${location.origin}${location.pathname}${query && "?"}${query}`;
}

/** @type {Feed} */
export const feed = {
  async frame(ask, signal) {
    const had = { ...received },
      known = Object.fromEntries(Object.entries(had).map(([name, { stamp }]) => [name, stamp]));
    const request = post("frame", { ...ask, known }, signal);
    const response = await (ask.ahead ? request : withProgress(request));
    if (response.status === 204) return { cancelled: true };
    if ([502, 503, 504].includes(response.status)) throw new Error("a proxy lost the server");
    if (!response.ok) return { regions: {}, patch: {}, error: await failure(response) };
    const frame = await response.json();
    for (const [name, panel] of Object.entries(frame.panels ?? {})) {
      received[name] = frame.panels[name] = panel.content ? panel : had[name];
    }
    return frame;
  },
  node: (query, index) => post(`node/${index}`, { query }).then((reply) => reply.json()),
  prepare: (query) => post("prepare", { query }),
  outlines: () => fetch("api/outlines").then((reply) => reply.json()),
  changed(keys, remember) {
    const now = performance.now(),
      fresh = keys.join() !== gesture.keys || now - gesture.at > GESTURE_MS;
    if (remember && fresh) pushAddress(link());
    else replaceAddress(link());
    if (keys.length) gesture = { keys: remember ? keys.join() : "", at: now };
  },
};

addEventListener("pagehide", () => navigator.sendBeacon(`api/cancel/${tab}`));

actions.cancel = () => {
  // Back to the last picture. If that is the one still filling in, it is told to stop.
  if (session.lastGood === session.state) session.change(session.answer.again ?? {});
  else session.go(session.lastGood ?? { source: "twolevel" });
  fetch(`api/cancel/${tab}`, { method: "POST" });
};
