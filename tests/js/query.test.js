import assert from "node:assert/strict";
import { test } from "node:test";
import { formatQuery, parseQuery, parseSetting } from "../../static/state/query.js";
import { loadPageConfig, readText } from "./support.js";

loadPageConfig();
const cases = JSON.parse(readText("tests/setting_cases.json"));

test("valid text is parsed as on the server", () => {
  for (const [name, text, expected] of cases.valid) assert.equal(parseSetting(name, text), expected, `${name}=${text}`);
});

test("invalid text is rejected as on the server", () => {
  for (const [name, text] of cases.invalid) assert.equal(parseSetting(name, text), undefined, `${name}=${text}`);
});

test("formatQuery omits defaults, nulls and private names", () => {
  const values = { trees: 60, depth: 3, bootstrap: false, point: null, spot: "1,2", _width: 300 };
  assert.equal(formatQuery(values), "depth=3&bootstrap=0&spot=1,2");
});

test("parseQuery keeps valid settings, reports the others and ignores trackers", () => {
  const { values, errors } = parseQuery("?trees=5&depth=0&tress=1&omit=9&utm_source=mail&fbclid=1");
  assert.deepEqual(values, { trees: 5 });
  assert.deepEqual(errors, [
    "Could not use depth=0: it must be a whole number from 1 to 64.",
    "There is no setting tress.",
    "There is no setting omit.",
  ]);
});
