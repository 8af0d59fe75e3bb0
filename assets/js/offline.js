// The entry of the exported file. In place of a server, it looks frames up in the pack that it holds.
import { replaceAddress } from "./address.js";
import { bytes, typedArray } from "./arrays.js";
import { byId, listen, make } from "./dom.js";
import { toast } from "./notices.js";
import { stopOf, unpacked } from "./query.js";
import { screen } from "./screen.js";
import { actions, session } from "./session.js";
import { openScene, tours } from "./stage.js";
import "./handle.js";

const HELD = ["eps", "rank", "zoom"];
const pack = JSON.parse(byId("pack").textContent);
const chunks = new Map();

async function unpack(base64) {
  const stream = new Blob([bytes(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const end = 4 + new DataView(buffer).getUint32(0, true);
  return {
    values: JSON.parse(new TextDecoder().decode(buffer.slice(4, end))),
    arrays: buffer.slice(end),
  };
}

// A value with its references filled in, as deep as `depth` references.
async function resolved(value, depth = Infinity) {
  if (value === null || typeof value !== "object") return value;
  if (value.$) {
    if (!depth) return value;
    const [chunk, place] = value.$;
    if (!chunks.has(chunk)) chunks.set(chunk, unpack(pack.chunks[chunk]));
    const { values, arrays } = await chunks.get(chunk),
      found = values[place];
    if (!found.span) return depth === 1 ? found : resolved(found, depth - 1);
    return typedArray(found, arrays.slice(found.span[0], found.span[0] + found.span[1]));
  }
  const copy = Array.isArray(value) ? [] : {};
  for (const [key, each] of Object.entries(value)) {
    copy[key] = typeof each === "object" ? await resolved(each, depth) : each;
  }
  return copy;
}

const sceneOf = (query) => pack.scenes[query.scene - 1];

/** @type {Feed} */
const feed = {
  async frame({ query }) {
    const { frames, ladder, mode, regions, state } = sceneOf(query);
    const ranks = Object.keys(frames).map(Number),
      [first, last] = [Math.min(...ranks), Math.max(...ranks)];
    const asked = Math.round(Number(query.rank ?? state.rank)),
      rank = Math.max(first, Math.min(last, asked || 0));
    const stop = stopOf(Number(query.eps ?? state.eps), ladder);
    const { panels, ...frame } = (await resolved(frames[rank], 1))[stop];
    const filled = await Promise.all(
      Object.entries(panels).map(async ([name, stored]) => [
        name,
        { stamp: stored.$.join(), content: await resolved(stored) },
      ]),
    );
    if (rank !== asked) toast(`This file holds ranks ${first} to ${last}.`);
    return {
      ...frame,
      panels: Object.fromEntries(filled),
      regions,
      mode,
      patch: { rank: String(rank) },
    };
  },
  node: async (query, index) => ({
    text: (await resolved(sceneOf(session.state).names, 1))[index],
    rounded: true,
  }),
  outlines: () => resolved(pack.outlines, 1),
  changed() {
    const kept = Object.entries(session.state).filter(([key]) => ["scene", ...HELD].includes(key));
    replaceAddress(`#${new URLSearchParams(kept)}`);
  },
  // Only what the file holds can change.
  allowed: (patch) =>
    "scene" in patch
      ? patch
      : Object.fromEntries(Object.entries(patch).filter(([key]) => HELD.includes(key))),
};

// Of a panel's buttons only those that select a rank can work. Others leave any words that are results.
listen("eigenlens:painted", () => {
  for (const button of document.querySelectorAll(".body :is(button[data-patch], [data-action])")) {
    const keys = Object.keys(JSON.parse(button.dataset.patch ?? "{}")).filter(
      (key) => key !== "flip",
    );
    const isResult = button.closest("th, td") || keys.includes("rank");
    if (keys.join() !== "rank")
      button.replaceWith(isResult ? make("span", { textContent: button.textContent }) : "");
  }
});

function openAddress() {
  const { scene, ...moved } = unpacked(location.hash.slice(1));
  openScene("file", sceneOf({ scene }) ? Number(scene) : 1);
  session.change(moved);
}

tours.file = pack.scenes.map(({ state }) => state);
Object.assign(actions, { pin() {}, leaveStage() {} });
session.connect(feed, screen);
addEventListener("hashchange", openAddress);
openAddress();
