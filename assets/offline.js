// The exported file's stand-in for the server: it looks frames up in the pack that the file holds.
"use strict";
(() => {
  const lens = window.eigenlens;
  const pack = JSON.parse(document.getElementById("pack").textContent);
  const chunks = new Map();

  async function unpack(base64) {
    const stream = new Blob([lens.bytes(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
    const bytes = await new Response(stream).arrayBuffer();
    const end = 4 + new DataView(bytes).getUint32(0, true);
    return { values: JSON.parse(new TextDecoder().decode(bytes.slice(4, end))), arrays: bytes.slice(end) };
  }

  // A value with its references filled in, as deep as `depth` references.
  async function resolved(value, depth = Infinity) {
    if (value === null || typeof value !== "object") return value;
    if (value.$) {
      if (!depth) return value;
      const [chunk, place] = value.$;
      if (!chunks.has(chunk)) chunks.set(chunk, unpack(pack.chunks[chunk]));
      const { values, arrays } = await chunks.get(chunk), found = values[place];
      if (!found.span) return depth === 1 ? found : resolved(found, depth - 1);
      return lens.typedArray(found, arrays.slice(found.span[0], found.span[0] + found.span[1]));
    }
    const copy = Array.isArray(value) ? [] : {};
    for (const [key, each] of Object.entries(value)) {
      copy[key] = typeof each === "object" ? await resolved(each, depth) : each;
    }
    return copy;
  }

  const sceneOf = (query) => pack.scenes[query.scene - 1];

  lens.feed = {
    async frame({ query }) {
      const { frames, ladder, mode, regions, state } = sceneOf(query);
      const ranks = Object.keys(frames).map(Number), [first, last] = [Math.min(...ranks), Math.max(...ranks)];
      const asked = Math.round(query.rank ?? state.rank), rank = Math.max(first, Math.min(last, asked || 0));
      const stop = lens.stopOf(Number(query.eps ?? state.eps), ladder);
      const { panels, ...frame } = (await resolved(frames[rank], 1))[stop];
      const filled = await Promise.all(
        Object.entries(panels).map(async ([name, stored]) => [name, { stamp: stored.$.join(), content: await resolved(stored) }]),
      );
      const notice = rank === asked ? null : `This file holds ranks ${first} to ${last}.`;
      return { ...frame, panels: Object.fromEntries(filled), regions, mode, notice, patch: { rank: String(rank) } };
    },
    node: async (query, index) => ({ text: (await resolved(sceneOf(lens.state).names, 1))[index], rounded: true }),
    outlines: () => resolved(pack.outlines, 1),
    changed() {},
  };

  lens.tours.file = pack.scenes.map(({ state }) => state);
  Object.assign(lens.actions, { pin() {}, leaveStage() {} });
  // Only what the file holds can change.
  const change = lens.change;
  lens.change = (patch) => {
    const held = "scene" in patch ? Object.keys(patch) : ["eps", "rank", "zoom"].filter((key) => key in patch);
    change(Object.fromEntries(held.map((key) => [key, patch[key]])));
  };
  lens.openScene("file", 1);
})();
