// The entry of the exported file. In place of a server, it looks frames up in the pack that it holds.
// components/export/html_file.py writes that pack, and pack.py describes its chunks.
import { replaceAddress } from "./address.js";
import { bytes, typedArray } from "./arrays.js";
import { byId, listen, make } from "./dom.js";
import { toast } from "./notices.js";
import { stopOf, unpacked } from "./query.js";
import { screen } from "./screen.js";
import { actions, session } from "./session.js";
import { openScene, tours } from "./stage.js";
import "./handle.js";

const CHANGEABLE = ["eps", "rank", "place", "zoom"]; // the file has frames for no other settings
const pack = JSON.parse(byId("pack").textContent ?? "");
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

// The value with its references filled in. References that lie deeper than `depth` others remain.
async function resolved(value, depth = Infinity) {
  if (value === null || typeof value !== "object") return value;
  if (value.$) {
    if (!depth) return value;
    const [chunk, position] = value.$;
    if (!chunks.has(chunk)) chunks.set(chunk, unpack(pack.chunks[chunk]));
    const { values, arrays } = await chunks.get(chunk),
      found = values[position];
    if (!found.span) return depth === 1 ? found : resolved(found, depth - 1);
    return typedArray(found, arrays.slice(found.span[0], found.span[0] + found.span[1]));
  }
  const copy = Array.isArray(value) ? [] : {};
  for (const [key, each] of Object.entries(value)) {
    copy[key] = typeof each === "object" ? await resolved(each, depth) : each;
  }
  return copy;
}

// Several tasks drew each scene, so a row of frames, like the names of the nodes, comes in parts.
async function entryOf(parts, key) {
  for (const part of parts) {
    const entry = (await resolved(part, 1))[key];
    if (entry !== undefined) return entry;
  }
}

const sceneOf = (query) => pack.scenes[query.scene - 1];

// The stored frame for these settings, and the patch that makes the settings agree with it.
async function chosenFrame(scene, query) {
  const stop = stopOf(Number(query.eps ?? scene.state.eps), scene.ladder);
  const named = Object.hasOwn(scene.places, query.place) ? scene.places[query.place] : null;
  const asked = Math.round(Number(query.rank ?? named?.rank ?? scene.state.rank)) || 0;
  // As on the live page, choosing another rank lets go of the place.
  const place = named?.rank === asked ? named : null;
  const ofPlace = place && (await entryOf(place.row, stop));
  if (ofPlace) return { frame: ofPlace, patch: { rank: String(asked) } };

  const ranks = Object.keys(scene.ranks).map(Number),
    [first, last] = [Math.min(...ranks), Math.max(...ranks)];
  const rank = Math.max(first, Math.min(last, asked));
  return {
    frame: await entryOf(scene.ranks[rank], stop),
    patch: { rank: String(rank), place: place && rank === asked ? query.place : null },
    remark:
      query.place && !named
        ? "This file does not hold that place."
        : rank !== asked && `This file holds ranks ${first} to ${last}.`,
  };
}

/** @type {Feed} */
const feed = {
  async frame({ query, ahead }) {
    const scene = sceneOf(query),
      { frame, patch, remark } = await chosenFrame(scene, query);
    const panels = await Promise.all(
      Object.entries({ ...frame.panels, ...(await resolved(scene.pinned, 1)) }).map(
        async ([name, stored]) => [
          name,
          { stamp: stored.$.join(), content: await resolved(stored) },
        ],
      ),
    );
    if (remark && !ahead) toast(remark);
    const { regions, mode } = scene;
    return { ...frame, panels: Object.fromEntries(panels), regions, mode, patch };
  },
  node: async (query, index) => ({
    text: await entryOf(sceneOf(session.state).names, index),
    rounded: true,
  }),
  outlines: () => resolved(pack.outlines, 1),
  changed() {
    const kept = Object.entries(session.state).filter(
      ([key]) => key === "scene" || CHANGEABLE.includes(key),
    );
    replaceAddress(`#${new URLSearchParams(kept)}`);
  },
  allowed: (patch) =>
    "scene" in patch
      ? patch
      : Object.fromEntries(Object.entries(patch).filter(([key]) => CHANGEABLE.includes(key))),
};

// Of the buttons in a panel, only those that select a rank can work here. The others are removed,
// but the words of one stay if they are a result, as in a table's cell.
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
  const { scene, ...changed } = unpacked(location.hash.slice(1));
  openScene("file", sceneOf({ scene }) ? Number(scene) : 1);
  // An address that names a rank and no place was written after the scene's place was let go.
  session.change({ ...("rank" in changed && { place: null }), ...changed });
}

tours.file = pack.scenes.map(({ state }) => state);
Object.assign(actions, { pin() {}, leaveStage() {} });
session.connect(feed, screen);
addEventListener("hashchange", openAddress);
openAddress();
