// The visitor's own tour. It lives in the browser's storage as the text of a tour file. Every edit
// reads that afresh and writes it at once, so no keystroke waits on the server and two windows agree.
import { storage } from "./dom.js";
import { toast } from "./notices.js";
import { failure } from "./server.js";
import { shelve, shelved } from "./shelf.js";
import { sendFile } from "./uploads.js";

export const STORED = "eigenlens-tour";
const HISTORY = "eigenlens-tour-history";
const UNDO_STEPS = 20;
const read = (key) => JSON.parse(storage.getItem(key));
let empty,
  exchanges = Promise.resolve({ sent: false, lost: {} });

export const startDraft = (start) => (empty = start.emptyTour);
export const draft = () => ({ ...structuredClone(empty), ...read(STORED), version: empty.version });
// Whether any scene shows a file of the visitor's.
export const showsFiles = () =>
  /\b(file|nodes|items|results)["=]/.test(JSON.stringify(draft().scenes));

// Stores the tour that `change` returns or, if it returns none, the one that it edited in place.
export function revise(change, undoable = true) {
  const [before, tour, history] = [draft(), draft(), read(HISTORY) ?? []];
  storage.setItem(STORED, JSON.stringify(change(tour) ?? tour));
  if (undoable) storage.setItem(HISTORY, JSON.stringify([...history, before].slice(-UNDO_STEPS)));
}

export function undo() {
  const history = read(HISTORY) ?? [];
  if (history.length) revise(() => history.pop(), false);
  storage.setItem(HISTORY, JSON.stringify(history));
}

// Has the server check a tour file and store the files that it carries. Resolves to the `tour` with
// this server's tokens, and to the files that are `lost`.
export async function introduce(content) {
  const response = await fetch("api/tour", { method: "POST", body: content });
  const reply = response.ok ? await response.json() : { error: await failure(response) };
  if (reply.error) throw new Error(reply.error.message);
  return reply;
}

// Puts a file in the place of a lost one. The server may give it another token.
export async function supply(token, content, name, undoable) {
  const { token: fresh } = await sendFile(content, name);
  const renewed = (pairs) => pairs.map(([key, text]) => [key, text === token ? fresh : text]);
  revise(({ scenes }) => {
    for (const scene of scenes) {
      const { pin } = (scene.settings = Object.fromEntries(
        renewed(Object.entries(scene.settings)),
      ));
      if (pin)
        scene.settings.pin = String(new URLSearchParams(renewed([...new URLSearchParams(pin)])));
    }
  }, undoable);
}

async function exchange() {
  const report = () =>
    showsFiles() ? introduce(JSON.stringify(draft())) : { tour: empty, lost: {} };
  let known = await report(),
    sent = false;
  for (const token of Object.keys(known.lost)) {
    const content = await shelved(token).catch(() => null);
    if (content) await supply(token, content, known.tour.files[token].name, false);
    sent ||= Boolean(content);
  }
  if (sent) known = await report();
  const {
      lost,
      tour: { files },
    } = known,
    onHand = Object.keys(files).filter((token) => !lost[token]);
  if (JSON.stringify(files) !== JSON.stringify(draft().files))
    revise((tour) => ({ ...tour, files }), false);
  const wanted = (token) => [STORED, HISTORY].some((key) => storage.getItem(key)?.includes(token));
  await shelve(wanted, onHand).catch(
    () =>
      onHand.length &&
      toast("This browser cannot keep the tour's files. Save the tour as JSON, which holds them."),
  );
  return { sent, lost };
}

// Sends the server the tour's files that it lacks, and keeps a copy of the others in the browser.
// In the result, `sent` says whether any were sent, and `lost` has a sentence for the token of each
// file that neither has. Exchanges take turns, since each may rename tokens. A failed one is not
// reported here, because whatever next uses the tour will fail and say why.
export const exchangeFiles = () =>
  (exchanges = exchanges.then(exchange).catch(() => ({ sent: false, lost: {} })));
