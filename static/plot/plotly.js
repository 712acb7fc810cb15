// Plotly draws the axes and the background image, and handles zooming by drag.

import { escapeLabel, hasPlotly, truncateMiddle } from "../charts/plotly.js";
import { getElement, getThemeColor } from "../lib/dom.js";
import { isDarkTheme } from "../state/selection.js";
import { state } from "../state/store.js";
import { getPlotArea, MAX_TICK_LENGTH } from "./geometry.js";
import { drawOverlay } from "./overlay.js";

/** @typedef {HTMLElement & { _fullLayout: Record<"xaxis" | "yaxis", { range: [number, number] }> }} PlotlyElement */

const RANGE_KEYS = ["xaxis.range[0]", "xaxis.range[1]", "yaxis.range[0]", "yaxis.range[1]"];

/** On a touch screen a drag must scroll the page. */
const isDragZoomEnabled = () => matchMedia("(pointer: fine)").matches;

/** @param {Axis} axis @param {number} maxTitleLength */
function buildAxis({ name, categories }, maxTitleLength) {
  return {
    title: { text: escapeLabel(truncateMiddle(name, maxTitleLength)), standoff: 4 },
    type: "linear",
    tickmode: categories ? "array" : "auto",
    tickvals: categories?.map((_, index) => index),
    ticktext: categories?.map((category) => escapeLabel(truncateMiddle(category, MAX_TICK_LENGTH))),
    ticks: "outside",
    ticklen: 4,
    tickcolor: getThemeColor("line"),
    linecolor: getThemeColor("line"),
    showline: true,
    mirror: true,
    showgrid: false,
    zeroline: false,
    fixedrange: !isDragZoomEnabled(),
    showspikes: false,
  };
}

/** A layout image that covers `bounds`. @param {string} source @param {Bounds} bounds */
function buildLayoutImage(source, [left, right, bottom, top]) {
  const position = { xref: "x", yref: "y", x: left, y: top, sizex: right - left, sizey: top - bottom };
  return { source, ...position, sizing: "stretch", layer: "below" };
}

/** @param {DataDescription} data @param {Bounds} bounds @param {string} image */
export function buildLayout(data, bounds, image) {
  const { outer, width, height, fontSize, slantsTicks, left, right, top, bottom } = getPlotArea();
  const family = getComputedStyle(getElement("plotly")).fontFamily;
  const tickangle = slantsTicks ? -45 : 0;
  return {
    ...outer,
    margin: { l: left, r: right, t: top, b: bottom, autoexpand: false },
    font: { family, size: fontSize * 0.9, color: getThemeColor("muted") },
    paper_bgcolor: getThemeColor("background"),
    plot_bgcolor: getThemeColor("background"),
    hovermode: false,
    dragmode: isDragZoomEnabled() && "zoom",
    xaxis: { ...buildAxis(data.x, width / (0.6 * fontSize)), range: bounds.slice(0, 2), tickangle },
    // These labels always fit, and Plotly's check measures each of them many times.
    yaxis: { ...buildAxis(data.y, height / (0.6 * fontSize)), range: bounds.slice(2), ticklabeloverflow: "allow" },
    images: [buildLayoutImage(image, bounds)],
  };
}

/** @param {Bounds} frame replaces the result's own bounds */
function redrawOverlay(frame) {
  const { result } = state;
  if (!result) return;
  const response = { ...result.response, grid: { ...result.response.grid, frame } };
  drawOverlay(/** @type {HTMLCanvasElement} */ (getElement("markers")), getPlotArea(), { ...result, response });
}

/**
 * The returned function shows an image, and passes Plotly only what has changed.
 * @param {(bounds: Bounds) => void} onZoom
 * @returns {(data: DataDescription, bounds: Bounds, image: string) => Promise<void>}
 */
export function createImageView(onZoom) {
  const [element, placeholder] = ["plotly", "placeholder"].map(getElement);
  // What Plotly was last given; "" before the first call.
  let [styleKey, boundsKey] = ["", ""];
  let isUpdating = false;
  let isOverlayMoved = false;

  /** Plotly moves the axes and the image before the new result arrives, so the points must follow. */
  function syncOverlay() {
    // During a drag, only `_fullLayout` has the ranges on the screen: the event may describe a zoom box instead.
    const { xaxis, yaxis } = /** @type {PlotlyElement} */ (element)._fullLayout;
    isOverlayMoved = true;
    redrawOverlay([...xaxis.range, ...yaxis.range]);
  }

  /** @param {Record<string, number>} change */
  function handleRelayout(change) {
    if (isUpdating || !RANGE_KEYS.some((key) => key in change)) return;
    const previous = boundsKey.split(",").map(Number);
    boundsKey = "";
    syncOverlay();
    onZoom(/** @type {Bounds} */ (RANGE_KEYS.map((key, index) => change[key] ?? previous[index])));
  }

  return async (data, bounds, image) => {
    placeholder.hidden = hasPlotly();
    if (!hasPlotly()) return placeholder.setAttribute("src", image);
    const newStyleKey = JSON.stringify([data.x, data.y, getPlotArea(), isDarkTheme()]);
    const [isFirst, isRestyled, isMoved] = [styleKey === "", newStyleKey !== styleKey, String(bounds) !== boundsKey];
    [styleKey, boundsKey] = [newStyleKey, String(bounds)];
    if (isFirst) {
      const options = { displayModeBar: false, doubleClick: false, showTips: false, showAxisRangeEntryBoxes: false };
      const graph = await Plotly.newPlot(element, [], buildLayout(data, bounds, image), options);
      graph.on("plotly_relayouting", syncOverlay);
      return graph.on("plotly_relayout", handleRelayout);
    }
    if (isOverlayMoved && isMoved) {
      isOverlayMoved = false;
      redrawOverlay(bounds);
    }
    const ranges = { "xaxis.range": bounds.slice(0, 2), "yaxis.range": bounds.slice(2) };
    const change = isMoved ? { ...ranges, images: [buildLayoutImage(image, bounds)] } : { "images[0].source": image };
    isUpdating = true;
    await Plotly.relayout(element, isRestyled ? buildLayout(data, bounds, image) : change);
    isUpdating = false;
  };
}
