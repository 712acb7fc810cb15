// A sweep's pages, averaged over their runs and turned into a chart's series.

/** @typedef {import("../charts/chart.js").Series} Series */
/** @typedef {Record<string, number | null>} Quantities one run's results at one value, or their means */
/**
 * @typedef {Pick<Series, "name" | "style" | "dash" | "kind" | "color"> & {
 *   read: (quantities: Quantities, noise: number) => number | null, hasBand?: boolean }} Line
 */

/** @param {string} name @returns {Line["read"]} */
const readQuantity = (name) => (quantities) => quantities[name];

/** The first line of each measure is the one on which forests are compared. @type {Record<string, Line[]>} */
const LINES = {
  error: [
    { name: "test", style: "test", read: readQuantity("test"), hasBand: true },
    { name: "out-of-bag", style: "oob", read: readQuantity("oob"), hasBand: true },
    { name: "training", style: "training", read: readQuantity("training"), hasBand: true },
  ],
  bias: [
    {
      name: "bias² + variance + noise",
      style: "test",
      read: ({ bias_squared, variance }, noise) => Number(bias_squared) + Number(variance) + noise,
    },
    { name: "bias²", color: "#d55e00", read: readQuantity("bias_squared"), hasBand: true },
    { name: "variance", style: "oob", read: readQuantity("variance"), hasBand: true },
  ],
  variance: [
    { name: "forest, measured", style: "oob", kind: "points", read: readQuantity("variance") },
    { name: "ρσ² + (1 − ρ)σ²/B", style: "test", read: readQuantity("formula") },
    { name: "one tree, σ²", style: "training", read: readQuantity("tree_variance") },
    { name: "floor, ρσ²", style: "test", dash: true, read: readQuantity("covariance") },
  ],
  correlation: [
    {
      name: "correlation, ρ",
      style: "oob",
      // A ratio of means, because a mean of ratios would be biased.
      read: ({ covariance, tree_variance }) => (tree_variance ? Number(covariance) / tree_variance : null),
    },
  ],
};

/** @param {(number | null)[]} numbers */
function summarize(numbers) {
  const present = numbers.filter((number) => number !== null);
  const count = present.length;
  const mean = present.reduce((sum, number) => sum + number, 0) / count;
  const squares = present.reduce((sum, number) => sum + (number - mean) ** 2, 0);
  return { count, mean: count ? mean : null, deviation: count > 1 ? Math.sqrt(squares / (count - 1)) : 0 };
}

/** Each value's results in every run so far, by ascending value. @param {SweepResponse[]} pages */
function groupRuns(pages) {
  /** @type {Map<number, Quantities[]>} */
  const runs = new Map();
  for (const { values, results } of pages) {
    for (const [index, value] of values.entries()) {
      const quantities = Object.fromEntries(Object.entries(results).map(([name, column]) => [name, column[index]]));
      runs.set(value, [...(runs.get(value) ?? []), quantities]);
    }
  }
  return runs;
}

/**
 * An error's band is one standard deviation of the runs. A decomposition's is one standard error of their mean.
 * @param {SweepResponse[]} pages at least one @param {string} measure @returns {Series[]}
 */
export function buildSeries(pages, measure) {
  const [runs, { results, bayes_error }] = [groupRuns(pages), pages[0]];
  const [xs, noise] = [[...runs.keys()], bayes_error ?? 0];
  const means = [...runs.values()].map((group) =>
    Object.fromEntries(Object.keys(results).map((name) => [name, summarize(group.map((run) => run[name])).mean])),
  );
  return LINES[measure].map(({ read, hasBand, ...appearance }) => {
    const ys = means.map((quantities) => read(quantities, noise));
    const radii = [...runs.values()].map((group) => {
      const { deviation, count } = summarize(group.map((run) => read(run, noise)));
      return measure === "error" ? deviation : deviation / Math.sqrt(count);
    });
    /** @param {number} sign */
    const getEdge = (sign) => ys.map((y, index) => (y === null ? null : Math.max(y + sign * radii[index], 0)));
    const band = hasBand && radii.some(Boolean) ? { low: getEdge(-1), high: getEdge(1) } : undefined;
    return { ...appearance, xs, ys, band };
  });
}
