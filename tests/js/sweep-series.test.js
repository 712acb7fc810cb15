import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSeries } from "../../static/panels/sweep-series.js";

test("errors are averaged at each value, with one standard deviation as the band", () => {
  const pages = [
    { values: [1], results: { test: [4], oob: [null], training: [0] } },
    { values: [2], results: { test: [7], oob: [null], training: [0] } },
    { values: [1, 2], results: { test: [6, 7], oob: [null, 3], training: [0, 0] } },
    { values: [1], results: { test: [8], oob: [null], training: [0] } },
  ];
  const [heldOut, oob, training] = buildSeries(pages, "error");
  assert.deepEqual([heldOut.xs, heldOut.ys, heldOut.band], [[1, 2], [6, 7], { low: [4, 7], high: [8, 7] }]);
  assert.deepEqual(oob.ys, [null, 3]);
  assert.equal(training.band, undefined);
});

const decomposition = [
  { bias_squared: [3], variance: [1], covariance: [1], tree_variance: [2] },
  { bias_squared: [5], variance: [3], covariance: [1], tree_variance: [6] },
].map((results) => ({ values: [1], results, bayes_error: 0.5 }));

test("bias, variance and noise add up, with one standard error as the band", () => {
  const [total, bias] = buildSeries(decomposition, "bias");
  assert.deepEqual([total.ys, bias.ys, bias.band], [[6.5], [4], { low: [3], high: [5] }]);
});

test("the correlation is a ratio of means", () => {
  assert.deepEqual(buildSeries(decomposition, "correlation")[0].ys, [0.25]);
});
