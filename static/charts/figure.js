// A chart's description, translated to Plotly's traces and layout. Only scatter and bar traces are used.

import { getThemeColor } from "../lib/dom.js";
import { formatNumber, formatPercent } from "../lib/format.js";
import { escapeLabel, truncateMiddle } from "./plotly.js";

/** @typedef {import("./chart.js").Chart} Chart @typedef {import("./chart.js").Series} Series */
/** @typedef {import("./chart.js").ChartAxis} ChartAxis */

const THEME_COLORS = { training: "training", oob: "accent", test: "test", muted: "muted" };
const MAX_DOTTED_POINTS = 12; // a line with more points has no markers
const MAX_LARGE_POINTS = 100;
const MAX_TICK_LENGTH = 16;
const SHORT_TICK_LENGTH = 4; // characters

/** @param {Series} series */
export const getSeriesColor = ({ color, style = "oob" }) => color ?? getThemeColor(THEME_COLORS[style]);

/** @param {Chart} chart @param {Size} size @param {{ family: string, size: number }} font */
export function buildFigure(chart, { width, height }, font) {
  const { x, y, series, marker } = chart;
  const [line, background, text] = ["line", "background", "text"].map(getThemeColor);
  const hoverStyle = { bgcolor: background, bordercolor: line, font: { ...font, color: text } };
  const rule = { type: "line", x0: marker, x1: marker, yref: "paper", y0: 0, y1: 1, layer: "below" };
  const xs = series.flatMap(({ xs }) => xs);
  const ys = series.flatMap(({ ys }) => ys.filter((value) => value !== null));
  const layout = {
    width,
    height,
    // These margins hold labels of SHORT_TICK_LENGTH in a wide font.
    margin: { l: 4.2 * font.size + 11, r: 1.5 * font.size, t: 0.7 * font.size, b: 2.7 * font.size + 12 },
    font: { ...font, color: getThemeColor("muted") },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: false,
    dragmode: false,
    hovermode: series.every(({ kind }) => kind === "points") ? "closest" : "x unified",
    hoverdistance: -1,
    hoverlabel: hoverStyle,
    xaxis: { ...buildAxis(x, xs, width, font.size, 4.5), showgrid: false, showline: true, ticks: "outside" },
    yaxis: { ...buildAxis(y, ys, height, font.size, 2.6), ticklabelstandoff: 3 },
    shapes: marker == null ? [] : [{ ...rule, line: { color: text, width: font.size / 10, dash: "dot" } }],
  };
  return { data: joinFaintLines(series).flatMap((entry) => buildTraces(entry, y, font.size / 5.5)), layout };
}

/** Plotly's time grows with its traces, so adjacent faint lines of one color share one, with gaps between them. @param {Series[]} series */
function joinFaintLines(series) {
  /** @type {Series[]} */
  const joined = [];
  for (const entry of series) {
    const last = joined.at(-1);
    if (entry.faint && last?.faint && last.color === entry.color && last.style === entry.style) {
      joined[joined.length - 1] = {
        ...last,
        xs: [...last.xs, entry.xs[0], ...entry.xs],
        ys: [...last.ys, null, ...entry.ys],
      };
    } else joined.push(entry);
  }
  return joined;
}

/** @param {ChartAxis} axis @param {number[]} values @param {number} length @param {number} fontSize @param {number} tickSpacingEm */
function buildAxis({ title, integer, log, percent, categories, range }, values, length, fontSize, tickSpacingEm) {
  const lengthEm = length / fontSize;
  const tickCount = Math.max(Math.min(Math.floor(lengthEm / tickSpacingEm), 10), 3);
  const [low, high] = range ?? [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  const decades = log && low > 0 ? Math.log10(high / low) : 0;
  const scale = percent ? 100 : 1;
  const labelLength = getMaxTickLength(scale * low, scale * high, tickCount) + (percent ? 1 : 0);
  const hasShortLabels = !categories && !log && labelLength <= SHORT_TICK_LENGTH;
  const line = getThemeColor("line");
  return {
    title: { text: escapeLabel(truncateMiddle(title, lengthEm / 0.58)), standoff: 6, font: { size: fontSize } },
    type: log ? "log" : "linear",
    ...(range && { range: log ? range.map(Math.log10) : [...range] }),
    ...(integer && !log && high - low < tickCount && { dtick: 1 }),
    // "D2" labels 1, 2 and 5 in each decade; in a narrow chart even those would collide.
    ...(decades > 1 && { dtick: 3 * decades > Math.max(tickCount, 8) ? 1 : "D2" }),
    ...(percent && { tickformat: "~%" }),
    ...(categories
      ? {
          tickvals: [...categories.keys()],
          ticktext: categories.map((category) => escapeLabel(truncateMiddle(category, MAX_TICK_LENGTH))),
        }
      : { nticks: tickCount, tickangle: 0, hoverformat: integer ? ",d" : ",.4~g" }),
    minorloglabels: "complete",
    // Measuring the labels and fitting the margins to them would take Plotly a third of its time.
    ...(hasShortLabels ? { ticklabeloverflow: "allow" } : { automargin: true }),
    fixedrange: true,
    zeroline: false,
    ticklen: 4,
    tickcolor: line,
    linecolor: line,
    gridcolor: line,
    spikecolor: getThemeColor("muted"),
    spikethickness: -1,
  };
}

/**
 * The most characters in a label of a linear axis; not finite for an empty range.
 * @param {number} low @param {number} high @param {number} tickCount
 */
function getMaxTickLength(low, high, tickCount) {
  // Plotly rounds the step up to 2, 5 or 10 times a power of ten.
  const decimalCount = Math.max(-Math.floor(Math.log10((2 * (high - low)) / tickCount)), 0);
  const integerLength = Math.max(...[low, high].map((value) => Math.abs(value).toFixed().length + Number(value < 0)));
  return integerLength + (decimalCount && decimalCount + 1);
}

/** @param {Series} series @param {ChartAxis} yAxis @param {number} lineWidth @returns {object[]} */
function buildTraces(series, yAxis, lineWidth) {
  const { name, xs, ys, band, kind = "line", dash, faint } = series;
  const color = getSeriesColor(series);
  const formatValue = (/** @type {number | null} */ value) =>
    value === null ? "none" : yAxis.percent ? formatPercent(value, 1) : formatNumber(value, 4);
  const formatBand = (/** @type {number} */ index) =>
    band ? ` (${formatValue(band.low[index])} to ${formatValue(band.high[index])})` : "";
  // The name goes in `hovertext`, as Plotly would expand "%{...}" in a template.
  const hover = faint
    ? { hoverinfo: "skip", opacity: 0.35 }
    : {
        hovertext: ys.map((value, index) => escapeLabel(`${name}: ${formatValue(value)}${formatBand(index)}`)),
        hoverinfo: "x+text",
      };
  const common = { x: xs, y: ys, ...hover };
  if (kind === "bar") return [{ ...common, type: "bar", marker: { color } }];
  const hasMarkers = !faint && !dash && xs.length <= MAX_DOTTED_POINTS;
  const trace = {
    ...common,
    mode: kind === "points" ? "markers" : hasMarkers || xs.length === 1 ? "lines+markers" : "lines",
    line: { color, width: faint ? lineWidth / 2 : lineWidth, dash: dash === true ? "dash" : dash || "solid" },
    marker: { color, size: lineWidth * (kind === "points" && !faint && xs.length <= MAX_LARGE_POINTS ? 3.6 : 2.2) },
    cliponaxis: false,
  };
  if (!band) return [trace];
  const edge = { mode: "lines", line: { width: 0 }, hoverinfo: "skip", opacity: 0.18 };
  const indices = [...xs.keys()].filter((index) => band.low[index] !== null && band.high[index] !== null);
  const outline = [...indices, ...indices.toReversed()];
  const y = outline.map((index, position) => (position < indices.length ? band.low : band.high)[index]);
  return [{ ...edge, x: outline.map((index) => xs[index]), y, fill: "toself", fillcolor: color }, trace];
}
