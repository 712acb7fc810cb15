// The panels' charts. Plotly draws them; CSS decides their size.

import {
  getArrowDirection,
  html,
  isBelowViewport,
  OFFSCREEN_DELAY_MS,
  queryAll,
  setChildren,
  sleep,
} from "../lib/dom.js";
import { isDarkTheme } from "../state/selection.js";
import { state, subscribe } from "../state/store.js";
import { setExport } from "./export.js";
import { buildFigure, getSeriesColor } from "./figure.js";
import { loadPlotly } from "./plotly.js";

/**
 * @typedef {object} ChartAxis
 * @property {string} title
 * @property {boolean} [integer] @property {boolean} [log] @property {boolean} [percent] the values are fractions
 * @property {string[] | null} [categories] the values are indices into these
 * @property {number[]} [range] in data units, on a logarithmic axis too
 *
 * @typedef {object} Series
 * @property {string} name @property {number[]} xs @property {(number | null)[]} ys
 * @property {"training" | "oob" | "test" | "muted"} [style] @property {string} [color] overrides `style`
 * @property {boolean | "dash" | "dot"} [dash]
 * @property {{ low: (number | null)[], high: (number | null)[] }} [band]
 * @property {"line" | "bar" | "points"} [kind]
 * @property {boolean} [faint] thin, and neither in the legend nor in the hover label
 * @property {string} [note] shown in the legend after the name
 *
 * @typedef {object} Chart
 * @property {ChartAxis} x @property {ChartAxis} y @property {Series[]} series
 * @property {number | null} [marker] the x of a vertical rule
 * @property {(x: number) => void} [onSelect] called on a click or an arrow key
 * @property {number} [height] in pixels, off the stage
 *
 * @typedef {{ chart: Chart, graph: HTMLElement, legend: HTMLElement, drawn?: { chart: Chart, key: string } }} View
 */

const IDLE_POLL_MS = 40;

/** @type {WeakMap<Element, View>} */
const views = new WeakMap();

/** Redraw the charts when the theme changes. */
export function initCharts() {
  let wasDark = isDarkTheme();
  subscribe(() => {
    if (wasDark === isDarkTheme()) return;
    wasDark = isDarkTheme();
    for (const container of queryAll(".chart-box")) renderView(/** @type {View} */ (views.get(container)));
  });
}

/**
 * A hidden or detached `container` is drawn as soon as it has a size.
 * @param {HTMLElement} container @param {Chart} chart
 */
export async function drawChart(container, chart) {
  const existing = views.get(container);
  const view = existing?.graph.parentNode === container ? existing : createView(container, chart);
  view.chart = chart;
  container.style.setProperty("--chart-height", chart.height ? `${chart.height}px` : "");
  if (chart.onSelect) view.graph.tabIndex = 0;
  else view.graph.removeAttribute("tabindex");
  await renderView(view);
}

/** @param {HTMLElement} container @param {Chart} chart */
function createView(container, chart) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => selectAdjacentValue(view.chart, event);
  const graph = html("div", { class: "graph", role: "img", onkeydown });
  /** @type {View} */
  const view = { chart, graph, legend: html("div", { class: "key" }) };
  views.set(container, view);
  container.classList.add("chart-box");
  setChildren(container, graph, view.legend);
  setExport(graph, { getTable: () => buildTable(view.chart) });
  new ResizeObserver(() => renderView(view)).observe(graph);
  return view;
}

/** @param {View} view */
async function renderView(view) {
  await loadPlotly();
  // What is in view goes first.
  if (isBelowViewport(view.graph)) await sleep(OFFSCREEN_DELAY_MS);
  // Plotly blocks the page while it draws, so a moving slider goes first.
  while (!state.isPlotIdle()) await sleep(IDLE_POLL_MS);
  const { chart, graph, legend, drawn } = view;
  if (!graph.clientWidth) return;
  setChildren(legend, ...renderLegendEntries(chart.series));
  const size = { width: graph.clientWidth, height: graph.clientHeight };
  const { fontFamily, fontSize } = getComputedStyle(graph);
  const key = JSON.stringify([size, fontSize, isDarkTheme()]);
  if (drawn?.chart === chart && drawn.key === key) return;
  view.drawn = { chart, key };
  const figure = buildFigure(chart, size, { family: fontFamily, size: parseFloat(fontSize) });
  const config = { displayModeBar: false, doubleClick: false, showTips: false };
  const plot = await Plotly.react(graph, { ...figure, config });
  if (!drawn) plot.on("plotly_click", ({ points }) => selectValue(view.chart, points[0].x));
  graph.ariaLabel = `Chart of ${chart.y.title}`;
  graph.ariaDescription = `against ${chart.x.title}`;
}

/** The y axis's title names a lone series. @param {Series[]} series */
function renderLegendEntries(series) {
  const named = series.filter(({ faint }) => !faint);
  if (series.length === 1 && !series[0].note) return [];
  return named.map((entry) => {
    const { name, note, dash, kind = "line" } = entry;
    const sample = html("i", { class: `sample-${dash ? "dash" : kind}`, style: `color: ${getSeriesColor(entry)}` });
    return html("span", {}, sample, name, note && html("b", {}, note));
  });
}

/** @param {Chart} chart @param {KeyboardEvent} event */
function selectAdjacentValue(chart, event) {
  const { series, marker } = chart;
  const step = getArrowDirection(event)?.[0];
  if (!step) return;
  event.preventDefault();
  const xs = series.flatMap(({ xs }) => xs).sort((a, b) => step * (a - b));
  const next = xs.find((x) => marker == null || step * (x - marker) > 0);
  if (next !== undefined) selectValue(chart, next);
}

/** The marker moves at once, because the next key press may come before the redraw. @param {Chart} chart @param {number} x */
function selectValue(chart, x) {
  if (!chart.onSelect) return;
  chart.marker = x;
  chart.onSelect(x);
}

/** One column per series if they share their x values, and otherwise one row per point. @param {Chart} chart */
function buildTable({ x, y, series }) {
  const getLabel = (/** @type {number} */ value) => x.categories?.[value] ?? value;
  const columns = series.flatMap(({ name, xs, ys, band }) => [
    { name, xs, ys },
    ...Object.entries(band ?? {}).map(([edge, values]) => ({ name: `${name}, ${edge}`, xs, ys: values })),
  ]);
  const sharedXs = series[0]?.xs ?? [];
  if (series.every(({ xs }) => String(xs) === String(sharedXs))) {
    const rows = sharedXs.map((value, index) => [getLabel(value), ...columns.map(({ ys }) => ys[index])]);
    return [[x.title, ...columns.map(({ name }) => name)], ...rows];
  }
  const rows = columns.flatMap(({ name, xs, ys }) => xs.map((value, index) => [name, getLabel(value), ys[index]]));
  return [["Series", x.title, y.title], ...rows];
}
