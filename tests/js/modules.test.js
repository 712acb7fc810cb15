import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { ROOT, readText } from "./support.js";

const ENTRY_POINTS = ["main.js", "deferred.js", "pyodide/guard.js", "pyodide/worker.js"];
// A directory imports only from itself and from earlier layers. Any other directory is a feature, in the last layer.
const LAYERS = [["lib"], ["state"], ["api", "charts", "ui"], ["plot"]];

const modules = readdirSync(new URL("static", ROOT), { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".js") && !ENTRY_POINTS.includes(path));

function getLayer(directory) {
  const index = LAYERS.findIndex((directories) => directories.includes(directory));
  return index < 0 ? LAYERS.length : index;
}

test("modules import without a DOM and have no mutable top-level variable", async () => {
  assert.ok(modules.length > 40);
  for (const path of modules) {
    await import(new URL(`static/${path}`, ROOT));
    assert.doesNotMatch(readText(`static/${path}`), /^(export )?let /m, path);
  }
});

test("modules import only from earlier layers", () => {
  for (const path of modules) {
    for (const [, directory] of readText(`static/${path}`).matchAll(/from "\.\.\/(\w+)\//g)) {
      assert.ok(getLayer(directory) < getLayer(path.split("/")[0]), `${path} imports from ${directory}`);
    }
  }
});
