// The partial dependence on one feature, with individual rows' curves.

import { drawChart } from "../charts/chart.js";
import { getElement, html, setChildren, setText } from "../lib/dom.js";
import { formatCount, formatNumber } from "../lib/format.js";
import { formatRowNumber } from "../state/selection.js";
import { config, getRowNoun, pickSettings, update } from "../state/store.js";
import { initPanel } from "./panel.js";

/** @typedef {import("../charts/chart.js").Series} Series */

/** @param {"feature" | "class"} name */
const getSelect = (name) => /** @type {HTMLSelectElement} */ (getElement(`dependence-${name}`));

export function initDependence() {
  getSelect("feature").addEventListener("input", () => update({ dependence: Number(getSelect("feature").value) }));
  getSelect("class").addEventListener("input", () => update({ dependence_class: Number(getSelect("class").value) }));
  const getParams = () => pickSettings("data", "forest", "dependence", "dependence_class", "point");
  initPanel("dependence", getParams, renderDependence);
}

/** @type {import("./panel.js").RenderPanel} */
async function renderDependence(fetchJson, data) {
  const response = await fetchJson("dependence");
  const { feature_names, feature, target_class, axis, xs } = response;
  const classes = data.label.categories ?? [];
  renderOptions(getSelect("feature"), feature_names, feature);
  renderOptions(getSelect("class"), classes, target_class);
  setText("dependence-note", describeCurves(response, data));
  getElement("dependence-chart").hidden = xs.length === 0;
  if (xs.length === 0) return;
  await drawChart(getElement("dependence-chart"), {
    x: { title: axis.name, categories: axis.categories, range: axis.categories ? [-0.5, xs.length - 0.5] : undefined },
    y: target_class
      ? { title: `Probability of ${classes[target_class - 1]}`, percent: true, range: [-0.02, 1.02] }
      : { title: `Predicted ${data.label.name}` },
    series: listSeries(response),
  });
}

/** Unchanged options are kept, so that an open list stays open. @param {HTMLSelectElement} select @param {string[]} names @param {number | null} selected */
function renderOptions(select, names, selected) {
  select.parentElement?.toggleAttribute("hidden", names.length === 0);
  if (JSON.stringify([...select.options].map(({ textContent }) => textContent)) !== JSON.stringify(names)) {
    setChildren(select, ...names.map((name, index) => html("option", { value: index + 1 }, name)));
  }
  select.value = String(selected);
}

/** @param {DependenceResponse} response @returns {Series[]} */
function listSeries({ target_class, axis, xs, average, curves, selected_curve }) {
  /** @param {IndividualCurve} curve */
  const convertCurve = ({ row, ys }) => ({ name: `row ${formatRowNumber(row)}`, xs, ys });
  const color = target_class ? config.colors[target_class - 1] : undefined;
  /** @type {Series[]} */
  const series = curves.map((curve) => ({ ...convertCurve(curve), style: "muted", faint: true }));
  if (selected_curve) series.push({ ...convertCurve(selected_curve), style: "test", dash: true });
  // Categories have no order, so no line joins their averages.
  return [...series, { name: "average", xs, ys: average, color, kind: axis.categories ? "points" : "line" }];
}

/** @param {DependenceResponse} response @param {DataDescription} data */
function describeCurves({ axis, xs, category_count, averaged_row_count, curves }, data) {
  if (xs.length === 0) return `${axis.name} is missing in every ${getRowNoun()}.`;
  const sample = averaged_row_count < data.rows ? `a sample of ${formatNumber(averaged_row_count)} of the ` : "all ";
  const sentences = [
    `Each thin line is one row's prediction as ${axis.name} alone changes (${formatCount(curves.length, "row")} shown).`,
    `The average is over ${sample}${formatCount(data.rows, getRowNoun())}.`,
    category_count > xs.length &&
      `These are the ${xs.length} most frequent of ${formatCount(category_count, "category", "categories")}.`,
    data.features > 1 && "With correlated features, some of these combinations never occur in the data.",
  ];
  return sentences.filter(Boolean).join(" ");
}
