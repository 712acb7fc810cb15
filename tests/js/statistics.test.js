import assert from "node:assert/strict";
import { test } from "node:test";
import { summarizeScores } from "../../static/lib/statistics.js";

test("summarizeScores gives the sample standard deviation, without null scores", () => {
  assert.deepEqual(summarizeScores([1, null, 3, 5]), { mean: 3, deviation: 2 });
  assert.deepEqual(summarizeScores([0.5]), { mean: 0.5, deviation: null });
  assert.deepEqual(summarizeScores([null]), { mean: null, deviation: null });
});
