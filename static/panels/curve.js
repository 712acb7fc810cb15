// Scores against the number of trees or their depth, and cross-validation on request.

import { getForestKey, getRequestKey } from "../api/subscriptions.js";
import { drawChart } from "../charts/chart.js";
import { getElement, onClick, setText } from "../lib/dom.js";
import { formatScore, getMetricName } from "../lib/format.js";
import { config, emitChange, pickSettings, settings } from "../state/store.js";
import { initPanel } from "./panel.js";

const SERIES_NAMES = /** @type {const} */ ([
  ["training", "training"],
  ["oob", "out-of-bag"],
  ["test", "test set"],
]);

const LOOKAHEAD_FACTOR = 1.25;
const MAX_LOOKAHEAD_VALUES = 2000; // rows times features; on more, trees that nobody asked for would be slow to fit

/** The latest curve against trees, and the key of its other settings. @typedef {{ key: string, curve?: CurveResponse }} CurveCache */

export function initCurve() {
  const cache = { key: "" };
  const getParams = () => pickSettings("data", "forest", "curve");
  initPanel("curve", getParams, async (fetchJson, data) => renderCurve(await loadCurve(fetchJson, data, cache), data));
}

/**
 * The curve for fewer trees is the start of the curve for more, so most moves of the trees slider need no request.
 * @param {Fetcher} fetchJson @param {DataDescription} data @param {CurveCache} cache
 */
async function loadCurve(fetchJson, data, cache) {
  if (settings.curve !== "trees") return fetchJson("curve");
  const { trees } = settings;
  const key = getRequestKey({ ...pickSettings("data", "forest"), trees: null });
  if (cache.key !== key || !cache.curve || cache.curve.stages.length < trees) {
    // The trees slider is moving up, and will probably go on.
    const looksAhead = cache.key === key && data.rows * data.features <= MAX_LOOKAHEAD_VALUES;
    const aheadTrees = Math.max(
      trees,
      Math.min(Math.ceil(LOOKAHEAD_FACTOR * trees), Number(config.settings.trees.slider)),
    );
    cache.curve = await fetchJson("curve", looksAhead ? { trees: aheadTrees } : {});
    cache.key = key;
  }
  const { stages, training, oob, test } = cache.curve;
  /** @template T @param {T[]} values */
  const truncate = (values) => values.slice(0, trees);
  const scores = { training: truncate(training), oob: truncate(oob), test: test && truncate(test) };
  return { ...cache.curve, stages: truncate(stages), ...scores };
}

/** @param {CurveResponse} curve @param {DataDescription} data */
async function renderCurve(curve, data) {
  const series = SERIES_NAMES.map(([style, name]) => ({ style, name, xs: curve.stages, ys: curve[style] ?? [] }))
    .filter(({ ys }) => ys.some((value) => value !== null))
    .map((line) => (line.style === "test" ? { ...line, dash: true, note: formatScore(line.ys.at(-1), data) } : line));
  const ceiling = curve.bayes_accuracy;
  const ceilingLine = { name: "Bayes limit", xs: curve.stages, ys: curve.stages.map(() => ceiling) };
  const minScore = Math.min(0.9, ceiling ?? 1, ...series.flatMap(({ ys }) => ys.map((value) => value ?? 1)));
  const title = getMetricName(data).replace("a", "A");
  setText("curve-heading", `${title} against`);
  const low = Math.max(Math.floor(minScore * 10) / 10, -1);
  await drawChart(getElement("curve-chart"), {
    x: { title: curve.parameter === "trees" ? "Number of trees" : "Max depth", integer: true },
    y: { title, percent: Boolean(data.label.categories), range: [low, 1 + (1 - low) / 50] },
    series:
      ceiling === null
        ? series
        : [...series, { ...ceilingLine, style: "muted", dash: "dot", note: formatScore(ceiling, data) }],
  });
}

export function initCrossValidation() {
  let requestedForestKey = "";
  onClick("cross-validate", () => {
    requestedForestKey = getForestKey();
    emitChange();
  });
  const getParams = () => (requestedForestKey === getForestKey() ? pickSettings("data", "forest") : null);
  initPanel("folds", getParams, renderFolds, () => setText("folds-result", ""));
}

/** @type {import("./panel.js").RenderPanel} */
async function renderFolds(fetchJson, data) {
  const scores = [];
  for (let [page, foldCount] = [0, 1]; page < foldCount; page += 1) {
    setText("folds-result", `Fold ${page + 1}…`);
    const fold = await fetchJson("fold", { page });
    foldCount = fold.fold_count;
    if (fold.score !== null) scores.push(fold.score);
  }
  const mean = scores.length ? scores.reduce((sum, value) => sum + value) / scores.length : null;
  setText("folds-result", `${formatScore(mean, data)} over ${scores.length} folds`);
  getElement("folds-result").title = scores.map((value) => formatScore(value, data)).join(", ");
}
