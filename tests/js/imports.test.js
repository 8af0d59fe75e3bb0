import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const FOLDER = new URL("../../assets/js/", import.meta.url);
const MODULES = readdirSync(FOLDER).filter((name) => name.endsWith(".js"));

// The exported file rewrites the imports, so each must start a line and end in this form.
function imports(name) {
  const lines = readFileSync(new URL(name, FOLDER), "utf8").match(/^import\b[^;]*;/gm) ?? [];
  return lines.map(
    (line) => line.match(/"\.\/([\w-]+\.js)";$/)?.[1] ?? assert.fail(`${name}: ${line}`),
  );
}

function reached(name, path = [], found = new Set()) {
  assert.ok(!path.includes(name), `a cycle: ${[...path, name].join(" > ")}`);
  for (const next of imports(name)) reached(next, [...path, name], found);
  return found.add(name);
}

test("the two entries reach every module, with no cycle", () => {
  assert.deepEqual(new Set([...reached("live.js"), ...reached("offline.js")]), new Set(MODULES));
});

test("the exported file does not import the server", () => {
  assert.equal(reached("offline.js").has("server.js"), false);
});
