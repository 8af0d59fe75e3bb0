// The live page's line to Python: frames, progress, uploads, and the settings in the URL.
"use strict";
(() => {
  const lens = (window.eigenlens ??= { actions: {} });
  const PROGRESS_MS = 400;
  const GESTURE_MS = 700; // changes to the same settings this close together are one step of Back
  const URL_MS = 150; // browsers refuse to rewrite the URL at the rate of a drag
  const tab = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const byId = (id) => document.getElementById(id);
  const received = {}; // the last of each panel, which the server need not send again
  let gesture = { keys: "", at: 0 }, urlTimer, waiting = 0, watchTimer, uploadBytes;

  const post = (path, body, signal) =>
    fetch(`api/${path}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ tab, ...body }),
      signal,
    });

  async function failure(response) {
    const said = await response.json().catch(() => null);
    return said?.error ?? { message: `The server failed (${response.status}); its log says why.` };
  }

  async function watch() {
    const job = await fetch(`api/progress/${tab}`).then((reply) => reply.json()).catch(() => null);
    if (!waiting) return;
    const [bar, words] = byId("progress").children;
    byId("progress").hidden = !job;
    if (job?.fraction != null) bar.value = job.fraction;
    else bar.removeAttribute("value");
    lens.setText(words, job?.doing ?? "");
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
  lens.ask = async (path, body = {}) => {
    if (lens.failed && !body.tour) throw new Error(lens.failed);
    const response = await withProgress(post(path, { query: lens.state, ...body }));
    if (!response.ok) throw new Error((await failure(response)).message);
    if (response.status === 204) throw new Error("Cancelled.");
    return response;
  };

  lens.link = () => {
    const query = new URLSearchParams(lens.state).toString().replaceAll("%2C", ",");
    return `${location.origin}${location.pathname}${query && "?"}${query}`;
  };
  const linked = () => Object.fromEntries(new URLSearchParams(location.search));

  const feed = {
    async frame(ask, signal) {
      const had = { ...received }, known = Object.fromEntries(Object.entries(had).map(([name, { stamp }]) => [name, stamp]));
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
    outlines: () => fetch("api/outlines").then((reply) => reply.json()),
    changed(keys, remember) {
      const now = performance.now(), fresh = keys.join() !== gesture.keys || now - gesture.at > GESTURE_MS;
      if (remember && fresh) {
        if (urlTimer) history.replaceState(null, "", gesture.link);
        history.pushState(null, "", lens.link());
      }
      gesture = { ...gesture, link: lens.link(), ...(keys.length && { keys: remember ? keys.join() : "", at: now }) };
      urlTimer ??= setTimeout(() => {
        urlTimer = null;
        history.replaceState(null, "", lens.link());
      }, URL_MS);
    },
  };

  lens.connect = (start) => {
    uploadBytes = start.uploadBytes;
    lens.feed = feed;
    lens.startTours(start);
    lens.go(location.search ? linked() : start.query, false);
    addEventListener("popstate", () => lens.go(linked(), false));
    addEventListener("pagehide", () => navigator.sendBeacon(`api/cancel/${tab}`));
    document.addEventListener("dragover", (event) => event.preventDefault());
    document.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length || document.body.className === "tours") return;
      event.preventDefault();
      upload([...event.dataTransfer.files], "file");
    });
    const chooser = Object.assign(document.createElement("input"), { type: "file", id: "chooser", hidden: true });
    chooser.addEventListener("change", async () => {
      await upload([...chooser.files], chooser.dataset.role ?? "file");
      chooser.value = ""; // or the same file could not be chosen again
      delete chooser.dataset.role;
    });
    document.body.prepend(chooser);
  };

  // `role` is the setting that takes the file: the graph, its node table, or a sweep's results.
  async function upload([file, ...others], role) {
    if (!file) return;
    if (others.length) lens.toast("Drop one file at a time. A node table is added after its graph.");
    if (file.size > uploadBytes) {
      return lens.showBanner(`${file.name} is too large; the limit is ${uploadBytes / 2 ** 20} MB.`);
    }
    const address = `api/upload?${new URLSearchParams({ name: file.name })}`;
    const response = await fetch(address, { method: "POST", body: file }).catch(() => null);
    if (!response?.ok) return lens.showBanner(response ? (await failure(response)).message : "The upload failed.");
    const { token } = await response.json();
    // A file that the server had lost brings the view back as it was.
    if (lens.failed && [lens.state.file, lens.state.nodes].includes(token)) return lens.change({ review: null });
    if (role === "results") return lens.change({ results: token, run: null });
    const review = new URLSearchParams(role === "nodes" ? lens.state.review : "");
    review.set(role, token);
    lens.change({ review: review.toString() });
  }

  Object.assign(lens.actions, {
    chooseFile(button) {
      byId("chooser").dataset.role = button.dataset.role ?? "file";
      byId("chooser").click();
    },
    cancel() {
      // Back to the last picture. If that is the one still filling in, it is told to stop.
      if (lens.lastGood === lens.state) lens.change(lens.stopping ?? {});
      else lens.go(lens.lastGood ?? { source: "twolevel" });
      fetch(`api/cancel/${tab}`, { method: "POST" });
    },
  });
})();
