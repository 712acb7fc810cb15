import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeFragment, encodeFragment, encodeJson, FragmentError } from "../../static/drawing/formats.js";
import { computeFingerprint } from "../../static/lib/checksum.js";
import { loadPageConfig, readText } from "./support.js";

loadPageConfig();
const golden = JSON.parse(readText("tests/golden/forests.json")).find(({ fragment }) => fragment);

test("released drawing link decodes to the points of its golden forest", () => {
  assert.deepEqual(JSON.parse(encodeJson(decodeFragment(golden.fragment))), JSON.parse(golden.content));
  assert.equal(encodeFragment(decodeFragment(golden.fragment)), golden.fragment);
});

test("documented example decodes as documented", () => {
  const { points } = decodeFragment(readText("docs/drawing.md").match(/#(v=1&\S+)/)[1]);
  assert.deepEqual(points, [
    { x: 2, y: 2, label: 0 },
    { x: 8, y: 7.5, label: 1 },
  ]);
});

test("every truncation of a fragment is rejected", () => {
  for (let length = 1; length < golden.fragment.length; length++) {
    assert.throws(() => decodeFragment(golden.fragment.slice(0, length)), FragmentError);
  }
});

test("fingerprint is the length and FNV-1a from each end", () => {
  // The published FNV-1a hash of "a".
  assert.equal(computeFingerprint(new TextEncoder().encode("a")), "1e40c292ce40c292c");
});
