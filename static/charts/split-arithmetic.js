// One split written out: each node's counts and impurity, and the gain. Every number comes from Python.

import { html, setChildren } from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";
import { settings } from "../state/store.js";
import { drawChart } from "./chart.js";
import { renderMarker } from "./markers.js";

const MAX_WRITTEN_CLASSES = { gini: 3, entropy: 2 };

/** @param {DataDescription} data */
const getImpurityName = (data) =>
  data.label.categories ? { gini: "Gini", entropy: "Entropy" }[settings.criterion] : "Variance";

/**
 * Without `split`, only the node itself is shown.
 * @param {HTMLElement} container @param {DataDescription} data @param {NodeSummary} node
 * @param {{ rule?: string, gain?: number, children?: NodeSummary[] }} [split]
 */
export function showArithmetic(container, data, node, { rule, gain = 0, children = [] } = {}) {
  const isLong = settings.criterion === "entropy" || node.value.filter(Boolean).length > 2;
  const termsClass = isLong ? "terms long" : "terms";
  /** @param {string} title @param {NodeSummary} summary */
  const renderRow = (title, summary) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, title),
      html("td", {}, html("span", { class: "key" }, ...renderCounts(summary))),
      html(
        "td",
        {},
        html("span", { class: termsClass }, formatImpurityTerms(summary)),
        html("b", {}, formatNumber(summary.impurity)),
      ),
    );
  const terms = children.map(
    ({ weight, impurity }) => ` − ${formatRatio(weight, node.weight)} × ${formatNumber(impurity)}`,
  );
  setChildren(
    container,
    html(
      "table",
      {},
      html("caption", {}, html("p", { class: "row" }, html("b", {}, rule ?? "Samples"), getImpurityName(data))),
      renderRow("node", node),
      ...children.map((child, index) => renderRow(index ? "no" : "yes", child)),
    ),
    rule &&
      html(
        "p",
        { class: "gain" },
        `Gain = ${formatNumber(node.impurity)}${terms.join("")} = `,
        html("b", {}, formatNumber(gain)),
      ),
    Math.abs(node.weight - node.sample_count) > 1e-6 &&
      html("p", { class: "help" }, "The fractions are of class weights."),
  );
}

/**
 * The gain of each candidate split on one feature.
 * @param {HTMLElement} container @param {Pick<FeatureSearch, "name" | "categories" | "thresholds" | "gains">} search
 * @param {Partial<import("./chart.js").Chart> & { maxGain: number, style?: "training" | "oob" | "test" }} options
 */
export function drawGainChart(container, { name, categories, thresholds, gains }, { maxGain, style, ...options }) {
  return drawChart(container, {
    x: { title: categories ? name : `Threshold on ${name}`, categories },
    y: { title: "Gain", range: [0, maxGain * 1.1 || 1] },
    series: [{ name: "Gain", xs: thresholds, ys: gains, style, kind: categories ? "bar" : "line" }],
    ...options,
  });
}

/** @param {number} part @param {number} whole */
const formatRatio = (part, whole) => `${formatNumber(part)}/${formatNumber(whole)}`;

/** @param {NodeSummary} node */
function renderCounts({ class_counts, sample_count, value }) {
  if (!class_counts) return [`n = ${formatNumber(sample_count)}, mean ${formatNumber(value[0])}`];
  return class_counts.map((count, label) => count > 0 && html("span", {}, renderMarker(label), formatNumber(count)));
}

/** The left side of the impurity's equation, if it is short enough. @param {NodeSummary} node */
function formatImpurityTerms({ class_counts, value, weight }) {
  const ratios = value.filter(Boolean).map((fraction) => formatRatio(fraction * weight, weight));
  if (!class_counts || ratios.length < 2 || ratios.length > MAX_WRITTEN_CLASSES[settings.criterion]) return "";
  const terms = ratios.map((ratio) => (settings.criterion === "gini" ? `− (${ratio})²` : `− ${ratio} log₂ ${ratio}`));
  return `${settings.criterion === "gini" ? "1 " : ""}${terms.join(" ")} = `;
}
