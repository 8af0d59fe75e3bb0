// The live page's line to Python: frames, progress, and the settings in the URL.
import { pushAddress, replaceAddress } from "./address.js";
import { byId, setText } from "./dom.js";
import { showBanner, toast } from "./notices.js";
import { actions, session } from "./session.js";
import { retrying } from "./waiting.js";

const PROGRESS_MS = 400; // between looks at the server's progress
const GESTURE_MS = 700; // changes to the same settings this close together are one step of Back
const DROPPED = 204; // the status of a request that the server stopped working on
const PROXY_FAILURES = [502, 503, 504];
const tab = crypto.getRandomValues(new Uint32Array(4)).join("-");
// The last content of each panel, which the server need not send again.
/** @type {Record<string, Stamped>} */
const received = {};
let gesture = { keys: "", at: 0 };
let waiting = 0; // requests whose progress is shown
let watchTimer;

const post = (path, body, signal) =>
  fetch(`api/${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ tab, ...body }),
    signal,
  });

/** Why the server refused a request. @type {(response: Response) => Promise<Fault>} */
export async function failure(response) {
  const said = await response.json().catch(() => null);
  return said?.error ?? { message: `The server failed (${response.status}); its log says why.` };
}

// The response, or an Error with the server's reason.
/** @type {(response: Response) => Promise<Response>} */
async function accepted(response) {
  if (!response.ok) throw new Error((await failure(response)).message);
  return response;
}

async function watch() {
  const job = await fetch(`api/progress/${tab}`)
    .then((reply) => reply.json())
    .catch(() => null);
  if (!waiting) return;
  const [bar, words, cancel] = byId("progress").querySelectorAll("progress, span, button");
  byId("progress").hidden = !job;
  cancel.hidden = !job?.cancellable;
  if (job?.fraction != null) bar.value = job.fraction;
  else bar.removeAttribute("value");
  setText(words, job?.doing ?? "");
  clearTimeout(watchTimer);
  watchTimer = setTimeout(watch, PROGRESS_MS);
}

/** @type {(request: Promise<Response>) => Promise<Response>} */
async function withProgress(request) {
  if (!waiting++) watchTimer = setTimeout(watch, PROGRESS_MS);
  try {
    return await request;
  } finally {
    // Another request may go on, but the bar must not outlast the one that it told of.
    byId("progress").hidden = true;
    if (!--waiting) clearTimeout(watchTimer);
  }
}

// The reply to a request of the user's, or an Error with the server's reason.
export async function ask(path, body = {}) {
  if (session.answer.failed && !body.tour) throw new Error(session.answer.failed);
  const response = await withProgress(post(path, { query: session.state, ...body })).then(accepted);
  if (response.status === DROPPED) throw new Error("Cancelled.");
  return response;
}

export function link() {
  const query = new URLSearchParams(session.state).toString().replaceAll("%2C", ",");
  return `${location.origin}${location.pathname}${query && "?"}${query}`;
}

/** @type {Feed} */
export const feed = {
  async frame({ resting, ...asked }, signal) {
    const had = { ...received };
    const known = Object.fromEntries(Object.entries(had).map(([name, { stamp }]) => [name, stamp]));
    const request = post("frame", { ...asked, known }, signal);
    const response = await (asked.ahead && !resting ? request : withProgress(request));
    if (response.status === DROPPED) return { cancelled: true };
    if (PROXY_FAILURES.includes(response.status)) throw new Error("A proxy lost the server.");
    if (!response.ok) return { regions: {}, patch: {}, error: await failure(response) };
    const frame = await response.json();
    for (const [name, panel] of Object.entries(frame.panels ?? {})) {
      received[name] = frame.panels[name] = panel.content ? panel : had[name];
    }
    return frame;
  },
  node: (query, index) =>
    post(`node/${index}`, { query })
      .then(accepted)
      .then((reply) => reply.json())
      .catch((error) => {
        toast(`This node could not be looked up. ${error.message}`);
        return { text: "", rounded: true };
      }),
  prepare: (query) => post("prepare", { query }).then(accepted),
  outlines: () =>
    retrying(async () => (await fetch("api/outlines").then(accepted)).json()).catch((error) => {
      showBanner("The map could not be fetched. Change a setting, or reload, to try again.");
      throw error;
    }),
  changed(keys, remember) {
    const now = performance.now();
    const fresh = keys.join() !== gesture.keys || now - gesture.at > GESTURE_MS;
    if (remember && fresh) pushAddress(link());
    else replaceAddress(link());
    if (keys.length) gesture = { keys: remember ? keys.join() : "", at: now };
  },
};

addEventListener("pagehide", () => navigator.sendBeacon(`api/cancel/${tab}`));

actions.cancel = () => {
  // The page goes back to its last picture. If that one is still filling in, it is told to stop.
  if (session.lastGood === session.state) session.change(session.answer.again ?? {});
  else session.go(session.lastGood ?? { source: "twolevel" });
  fetch(`api/cancel/${tab}`, { method: "POST" });
};
