// Feature importances, and which rows and features one tree used.

import { setExport } from "../charts/export.js";
import { getElement, html, setChildren } from "../lib/dom.js";
import { formatCount, formatNumber, formatPercent, getMetricName } from "../lib/format.js";
import { formatRowNumber, getRowNumber } from "../state/selection.js";
import { config, pickSettings } from "../state/store.js";
import { initPanel } from "./panel.js";

export const initImportance = () => initPanel("importance", () => pickSettings("data", "forest"), renderImportance);

export const initUsage = () =>
  initPanel("usage", () => pickSettings("data", "forest", "tree"), renderUsage, undefined, {
    isDelayedOffscreen: true,
  });

/** A bar that fills this fraction of its cell. @param {number} fraction @param {string} style */
const renderBar = (fraction, style) =>
  html("span", { class: "bar" }, html("i", { class: style, style: `width: ${100 * Math.max(fraction || 0, 0)}%` }));

/** @param {number[]} values @param {number} feature @param {string} style @param {string} text */
function renderCell(values, feature, style, text) {
  const bar = renderBar(values[feature] / Math.max(...values, 1e-9), style);
  return html("td", {}, html("span", { class: "row" }, bar, html("span", {}, text)));
}

/** @type {import("./panel.js").RenderPanel} */
async function renderImportance(fetchJson, data) {
  const { names, impurity, permutation } = await fetchJson("importance");
  const formatDecrease = (/** @type {number} */ value) =>
    (data.label.categories ? (100 * value).toFixed(1) : value.toFixed(3)).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
  const rows = [...names.keys()]
    .sort((a, b) => impurity[b] - impurity[a])
    .map((feature) =>
      html(
        "tr",
        {},
        html("th", { scope: "row", title: names[feature] }, names[feature]),
        renderCell(impurity, feature, "training", formatPercent(impurity[feature], 1)),
        permutation && renderCell(permutation, feature, "oob", formatDecrease(permutation[feature])),
      ),
    );
  const headers = ["Feature", "Impurity importance", permutation && "Permutation importance"];
  setExport(getElement("importance-bars"), {
    getTable: () => [
      headers.filter(Boolean),
      ...names.map((name, feature) => [name, impurity[feature], ...(permutation ? [permutation[feature]] : [])]),
    ],
  });
  const unit = data.label.categories ? `points of ${getMetricName(data)}` : getMetricName(data);
  const note = permutation
    ? `Permutation importance is the loss when a feature is shuffled in each tree's out-of-bag rows, in ${unit}.`
    : `Permutation importance needs out-of-bag rows${config.providedModel ? "" : ": turn bootstrap on"}.`;
  setChildren(
    getElement("importance-bars"),
    html(
      "table",
      { style: `--row-count: ${rows.length}` },
      html("tr", {}, ...headers.map((text) => text && html("th", { scope: "col" }, text))),
      ...rows,
    ),
    html("p", { class: "help" }, `Impurity is measured on the training rows, so even noise earns some. ${note}`),
  );
}

/** @type {import("./panel.js").RenderPanel} */
async function renderUsage(fetchJson) {
  const usage = await fetchJson("usage");
  const { tree, names, split_counts, row_count, sampled_row_count, sample_counts } = usage;
  const sampled = `${formatNumber(sampled_row_count)} of ${formatCount(row_count, "row")}`;
  const used = `${split_counts.filter(Boolean).length} of ${formatCount(names.length, "feature")}`;
  const rows = sample_counts.length < row_count ? `the first ${formatNumber(sample_counts.length)} rows` : "the rows";
  const cells = sample_counts.map((count, row) =>
    html("i", {
      class: `times-${Math.min(count, 2)}`,
      title: `Row ${formatRowNumber(usage.rows[row])}: drawn ${count}×`,
    }),
  );
  const tags = split_counts.map((count, feature) =>
    html("span", { class: count ? "tag oob" : "tag unused" }, `${names[feature]} ×${count}`),
  );
  // On the stage, the grid is a little wider than high.
  const style = `--column-count: ${Math.ceil(Math.sqrt(1.6 * cells.length))}`;
  const grid = html(
    "div",
    { class: "row-cells", style, role: "img", "aria-label": `How often it drew each of ${rows}` },
    ...cells,
  );
  const features = html("p", { class: "key" }, ...tags);
  setExport(features, {
    getTable: () => [["Feature", "Splits"], ...names.map((name, feature) => [name, split_counts[feature]])],
  });
  setExport(grid, {
    getTable: () => [
      ["Row", "Times drawn"],
      ...sample_counts.map((count, row) => [getRowNumber(usage.rows[row]), count]),
    ],
  });
  setChildren(
    getElement("usage-lists"),
    html("p", {}, `Tree ${formatNumber(tree)} drew ${sampled} and split on ${used}.`),
    grid,
    html("p", { class: "help" }, `These are ${rows}: left out (empty), drawn once (light) or several times (dark).`),
    features,
  );
}
