// The sweep: error, or bias and variance, against one setting. Its pages are fetched in turn and drawn as they arrive.

import { ApiError } from "../api/client.js";
import { getRequestKey } from "../api/subscriptions.js";
import { drawChart } from "../charts/chart.js";
import { createChangeDetector } from "../lib/changes.js";
import { getElement, queryAll, setText } from "../lib/dom.js";
import { formatNumber, formatPercent } from "../lib/format.js";
import { addListener, config, pickSettings, settings, state, subscribe, update } from "../state/store.js";
import { initPanel } from "./panel.js";
import { getMaxFeatures, listSweptForests } from "./sweep-forests.js";
import { buildSeries } from "./sweep-series.js";

/** @typedef {import("./sweep-forests.js").SweptForest & { pages: SweepResponse[] }} Curve */
/** @typedef {import("../charts/chart.js").Series} Series */

const REDRAW_INTERVAL_MS = 250;
const MAX_CACHED_CURVES = 40;
/** The switch without which a setting has no effect. A sweep turns it on. @type {Record<string, string | undefined>} */
const REQUIRED_SWITCHES = { features: "random_feature", sample: "bootstrap" };
/** @type {Record<string, string>} */
const Y_TITLES = {
  bias: "Squared error",
  variance: "Variance of the prediction",
  correlation: "Correlation of two trees",
};

const getParameter = () => (settings.sweep === "none" ? "trees" : settings.sweep);

const getParameterName = () => config.settings[getParameter()].title.split(", ")[0].toLowerCase();

/** Bias and variance need the true function. */
const hasTrueFunction = () => Boolean(state.result?.data.generated && !state.result.data.label.categories);

const getMeasure = () => (hasTrueFunction() ? settings.measure : "error");

export function initSweep() {
  /** The pages fetched so far, by request key. Moving the swept setting, or resizing, only redraws them. */
  const cache = /** @type {Map<string, SweepResponse[]>} */ (new Map());
  const hasChanged = createChangeDetector();
  const refreshOptions = () => hasChanged([settings.sweep, settings.measure, hasTrueFunction()]) && renderOptions();
  subscribe(refreshOptions);
  addListener("result", refreshOptions);
  const getParams = () => ({
    ...pickSettings("data", "forest", "sweep", "measure"),
    _overlay: settings.overlay,
    _pin: settings.pin,
  });
  initPanel("sweep", getParams, (fetchJson, data) => renderSweep(fetchJson, data, cache));
}

function renderOptions() {
  const [parameter, measure] = /** @type {HTMLSelectElement[]} */ (
    ["sweep-parameter", "sweep-measure"].map(getElement)
  );
  [parameter.value, measure.value] = [getParameter(), getMeasure()];
  measure.parentElement?.toggleAttribute("hidden", !hasTrueFunction());
  queryAll("#sweep-overlay [value=features]")[0].toggleAttribute("disabled", getParameter() === "features");
  setText("sweep-heading", `${measure.selectedOptions[0].text} against ${getParameterName()}`);
}

/** @param {Fetcher} fetchJson @param {DataDescription} data @param {Map<string, SweepResponse[]>} cache */
async function renderSweep(fetchJson, data, cache) {
  // The three views of a decomposition share their pages.
  const request = { sweep: getParameter(), measure: getMeasure() === "error" ? "error" : "bias" };
  const curves = listSweptForests(request.sweep, data).map((forest) => {
    const key = getRequestKey({ ...forest.params, ...request });
    const pages = cache.get(key) ?? [];
    cache.delete(key); // so that the oldest entry is the least recently used
    cache.set(key, pages);
    return { ...forest, pages };
  });
  for (const key of [...cache.keys()].slice(0, -MAX_CACHED_CURVES)) cache.delete(key);

  const [progress, chart] = [
    /** @type {HTMLProgressElement} */ (getElement("sweep-progress")),
    getElement("sweep-chart"),
  ];
  const getProgress = (/** @type {Curve} */ { pages }) => pages.length / (pages[0]?.page_count ?? 1);
  let nextDrawTime = 0;
  chart.classList.add("stale");
  if (!curves[0].pages.length) setText("sweep-note", "Fitting…");
  for (;;) {
    const curve = curves.reduce((a, b) => (getProgress(b) < getProgress(a) ? b : a));
    const isComplete = getProgress(curve) === 1;
    progress.value = curves.reduce((sum, other) => sum + getProgress(other), 0) / curves.length;
    progress.classList.toggle("complete", isComplete);
    if (curves[0].pages.length && (isComplete || performance.now() >= nextDrawTime)) {
      await drawSweep(curves, data, isComplete ? "" : "Still fitting: these are the results so far.");
      nextDrawTime = performance.now() + REDRAW_INTERVAL_MS;
    }
    if (isComplete) return;
    try {
      curve.pages.push(await fetchJson("sweep", { ...curve.params, ...request, page: curve.pages.length }));
    } catch (error) {
      if (!(error instanceof ApiError && curves[0].pages.length)) throw error;
      progress.classList.add("complete");
      return drawSweep(curves, data, `The sweep stopped early. ${error.message}`);
    }
  }
}

/** @param {Curve[]} curves @param {DataDescription} data @param {string} status empty once every page has arrived */
async function drawSweep(curves, data, status) {
  const [parameter, measure, [first]] = [getParameter(), getMeasure(), curves[0].pages];
  const isPercent = Boolean(data.label.categories);
  const series = listSeries(curves, measure, isPercent);
  const isLogarithmic =
    ["max_leaves", "ccp_alpha", "min_leaf"].includes(parameter) || (parameter === "features" && data.features > 15);
  const [low, high] = first.range;
  const margin = (high - low) / 60 || 1;
  const requiredSwitch = REQUIRED_SWITCHES[parameter];
  const isInactive = requiredSwitch && !settings[requiredSwitch];
  const marker =
    parameter === "features" ? getMaxFeatures(data.features) : isInactive ? null : Number(settings[parameter]) || null;
  const assumption = isInactive && `The sweep has “${config.settings[requiredSwitch].title}” on.`;
  const sentences = [
    status || describeRuns(first, measure),
    !status && describeMinimum(series[0], measure, isPercent),
    assumption,
  ];
  setText("sweep-note", [...sentences, "Click the chart to choose a value."].filter(Boolean).join(" "));
  const highest = Math.max(...series.flatMap(({ ys, band }) => band?.high ?? ys).map(Number));
  const chart = getElement("sweep-chart");
  await drawChart(chart, {
    x: {
      title: config.settings[parameter].title,
      integer: parameter !== "ccp_alpha",
      log: isLogarithmic,
      range: isLogarithmic ? [low / 1.08, high * 1.08] : [low - margin, high + margin],
    },
    y: {
      title: Y_TITLES[measure] ?? (isPercent ? "Error rate" : "Mean squared error"),
      percent: isPercent,
      // A variance spans decades. An unbiased estimate of another quantity can be slightly negative.
      ...(measure === "variance"
        ? { log: true }
        : { range: [Math.min(0, ...series.flatMap(({ ys }) => ys).map(Number)), 1.04 * highest || 1] }),
    },
    series,
    marker,
    onSelect: (value) => update({ [parameter]: value, ...(requiredSwitch && { [requiredSwitch]: true }) }),
  });
  chart.classList.remove("stale");
}

/** @param {Curve[]} curves @param {string} measure @param {boolean} isClassification @returns {Series[]} */
function listSeries(curves, measure, isClassification) {
  const [current, ...others] = curves.filter(({ pages }) => pages.length);
  const [main, ...details] = buildSeries(current.pages, measure);
  const { varied, bayes_error } = current.pages[0];
  if (varied === "folds") main.name = "cross-validated";
  const overlays = others.map(({ name, color, pages }) => ({
    ...buildSeries(pages, measure)[0],
    name: `${main.name}, ${name}`,
    color,
  }));
  // Beside several other forests, the current one's further lines would be clutter.
  const series =
    settings.overlay !== "none" && curves.length > 1
      ? [{ ...main, name: `${main.name}, ${current.name}` }, ...overlays]
      : [main, ...overlays, ...details];
  if (bayes_error !== null && ["error", "bias"].includes(measure)) {
    const name = isClassification ? "Bayes error" : "noise";
    series.push({ name, xs: main.xs, ys: main.xs.map(() => bayes_error), style: "muted", dash: true });
  }
  return series.filter(({ ys }, index) => index === 0 || ys.some((y) => y !== null));
}

/** @param {SweepResponse} page @param {string} measure */
function describeRuns({ varied, fit_count }, measure) {
  if (measure !== "error") {
    const band = measure === "bias" ? " Bands are ± 1 standard error." : "";
    return `Estimated at test points, from ${fit_count} new training samples.${band}`;
  }
  if (fit_count === 1) return "One fit, as these settings leave nothing to chance.";
  const runs = { samples: "training samples", folds: "cross-validation folds", seeds: "forest seeds" }[varied];
  return `Mean ± 1 standard deviation over ${fit_count} ${runs}.`;
}

/** @param {Series} series @param {string} measure @param {boolean} isPercent */
function describeMinimum({ xs, ys }, measure, isPercent) {
  const lowest = Math.min(...ys.map((y) => y ?? Infinity));
  if (!["error", "bias"].includes(measure) || !Number.isFinite(lowest)) return "";
  const error = isPercent ? formatPercent(lowest, 1) : formatNumber(lowest);
  const kind = measure === "bias" ? "expected" : "held-out";
  return `This forest's lowest ${kind} error is ${error}, at ${getParameterName()} ${formatNumber(xs[ys.indexOf(lowest)])}.`;
}
