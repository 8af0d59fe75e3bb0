// Files that are dropped on the page or chosen.
import { listen } from "./dom.js";
import { showBanner } from "./notices.js";
import { failure } from "./server.js";
import { actions, session } from "./session.js";

// The settings that hold a graph's files.
const FILE_ROLES = ["file", "nodes", "items"];

let uploadBytes = 0;
// The setting that the chooser was last opened for: one of `FILE_ROLES`, or a sweep's `results`.
let chosenRole = "file";
const chooser = Object.assign(document.createElement("input"), {
  type: "file",
  id: "chooser",
  hidden: true,
});

export function startUploads(start) {
  uploadBytes = start.uploadBytes;
  listen("dragover", (event) => event.preventDefault());
  listen("drop", (event) => {
    const files = event.dataTransfer?.files;
    if (!files?.length || document.body.className === "tours") return;
    event.preventDefault();
    upload([...files], "dropped");
  });
  chooser.addEventListener("change", () => {
    const files = [...(chooser.files ?? [])];
    upload(files, files.length > 1 ? "dropped" : chosenRole);
    chooser.value = ""; // otherwise the same file could not be chosen again
    chosenRole = "file";
  });
  document.body.prepend(chooser);
}

// Resolves to the file's `token`, and whether it `isTour`.
export async function sendFile(content, name) {
  if (content.size > uploadBytes)
    throw new Error(`${name} is too large; the limit is ${uploadBytes / 2 ** 20} MB.`);
  const response = await fetch(`api/upload?${new URLSearchParams({ name })}`, {
    method: "POST",
    body: content,
  }).catch(() => null);
  if (!response?.ok)
    throw new Error(response ? (await failure(response)).message : "The upload failed.");
  return response.json();
}

// `role` is the setting that takes the file. For files that were `dropped`, Python works that out.
async function upload(files, role) {
  if (!files.length) return;
  scrollTo(0, 0); // the card, or an error, appears at the top
  if (files.length > FILE_ROLES.length)
    return showBanner("Drop at most three files: a graph, its node table and its table of items.");
  const sent = await Promise.all(files.map((file) => sendFile(file, file.name))).catch(
    ({ message }) => showBanner(message),
  );
  if (!sent) return;
  const tour = files.find((_, at) => sent[at].isTour);
  if (tour) return document.dispatchEvent(new CustomEvent("eigenlens:tour-file", { detail: tour }));
  const tokens = sent.map(({ token }) => token),
    [token] = tokens;
  // Files that the server had lost bring the view back as it was.
  const pinned = new URLSearchParams(session.state.pin),
    needed = FILE_ROLES.flatMap((name) => [session.state[name], pinned.get(name)]);
  if (tokens.every((each) => needed.includes(each)) && document.querySelector("#review .missing"))
    return session.state.review ? session.change({ review: null }) : session.refresh();
  if (token === session.state.results) return session.refresh();
  if (role === "results") return session.change({ results: token, run: null });
  session.change({ review: reviewOf(tokens, role).toString() });
}

function reviewOf(tokens, role) {
  const open = new URLSearchParams(session.state.review);
  if (role === "file") return new URLSearchParams({ file: tokens[0] });
  if (role !== "dropped") {
    open.set(role, tokens[0]);
    return open;
  }
  // A single file may belong with the one on the open card, which may not have been read yet.
  const listed = tokens.length === 1 && open.has("file") ? [...tokens, open.get("file")] : tokens;
  return new URLSearchParams([
    ...listed.map((token, at) => [FILE_ROLES[at], token]),
    ["dropped", String(tokens.length)],
  ]);
}

actions.chooseFile = (button) => {
  chosenRole = button?.dataset.role ?? "file";
  chooser.multiple = chosenRole === "file";
  chooser.click();
};
