// Files that are dropped on the page or chosen.
import { byId, listen, make } from "./dom.js";
import { showBanner, toast } from "./notices.js";
import { failure } from "./server.js";
import { actions, session } from "./session.js";

let uploadBytes;

export function startUploads(start) {
  uploadBytes = start.uploadBytes;
  listen("dragover", (event) => event.preventDefault());
  listen("drop", (event) => {
    if (!event.dataTransfer.files.length || document.body.className === "tours") return;
    event.preventDefault();
    upload(event.dataTransfer.files, "dropped");
  });
  const chooser = make("input", { type: "file", id: "chooser", hidden: true });
  chooser.addEventListener("change", async () => {
    await upload(chooser.files, chooser.dataset.role ?? "file");
    chooser.value = ""; // or the same file could not be chosen again
    delete chooser.dataset.role;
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

// `role` is the setting that takes the file: the graph, its table of nodes or of items, or a sweep's results.
// Of a file that was `dropped`, Python works that out.
async function upload(files, role) {
  const [file, ...others] = files;
  if (!file) return;
  scrollTo(0, 0); // where its card or its error will be
  if (others.length) toast("Drop one file at a time. A node table is added after its graph.");
  const { token, isTour } =
    (await sendFile(file, file.name).catch(({ message }) => showBanner(message))) ?? {};
  if (!token) return;
  if (isTour)
    return document.dispatchEvent(new CustomEvent("eigenlens:tour-file", { detail: file }));
  // A file that the server had lost brings the view back as it was.
  if (
    session.answer.failed &&
    [session.state.file, session.state.nodes, session.state.items].includes(token)
  )
    return session.change({ review: null });
  if (token === session.state.results) return session.refresh();
  if (role === "results") return session.change({ results: token, run: null });
  const beside = ["nodes", "items"].includes(role),
    review = new URLSearchParams(beside ? session.state.review : "");
  review.set(beside ? role : "file", token);
  if (role === "dropped") review.set(role, "1");
  session.change({ review: review.toString() });
}

actions.chooseFile = (button) => {
  byId("chooser").dataset.role = button.dataset.role ?? "file";
  byId("chooser").click();
};
