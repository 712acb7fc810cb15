// Where the plot is on the screen.

import { getElement, isBelowViewport, queryAll, sleep, waitForPaint } from "../lib/dom.js";
import { emitChange, state } from "../state/store.js";

export const MAX_TICK_LENGTH = 14;
export const CHARACTER_WIDTH = 0.56; // on average, as a fraction of the font size
const RESIZE_DEBOUNCE_MS = 120;
const MAX_RESIZE_POSTPONEMENTS = 3; // each of RESIZE_DEBOUNCE_MS

export const getPlotBox = () => getElement("plot-box");

/** The size is stored, because reading it on every slider move would force a layout. */
export function measurePlotBox() {
  const box = getPlotBox();
  const fontSize = parseFloat(getComputedStyle(box).fontSize);
  Object.assign(state.plotBox, { width: box.clientWidth, height: box.clientHeight, fontSize });
}

/** Plotly resizes slowly. So the layers are only stretched at first, and an opening tab need not wait. */
export function observePlotBox() {
  let resizeCount = 0;
  /** @param {number[]} factors */
  function stretchLayers(factors) {
    for (const id of ["placeholder", "plotly", "markers"]) getElement(id).style.scale = factors.join(" ");
    getPlotBox().ariaBusy = String(factors.length > 0);
  }
  function resizeLayers() {
    measurePlotBox();
    stretchLayers([]);
    emitChange();
  }
  new ResizeObserver(async ([{ contentRect }]) => {
    const factors = [contentRect.width / state.plotBox.width, contentRect.height / state.plotBox.height];
    const resizeNumber = ++resizeCount;
    if (!state.plotBox.data || !factors.every((factor) => factor > 0 && factor < Infinity)) return resizeLayers();
    stretchLayers(factors);
    await waitForVisiblePanels();
    if (resizeNumber === resizeCount) resizeLayers();
  }).observe(getPlotBox());
}

async function waitForVisiblePanels() {
  for (let count = 0; count <= MAX_RESIZE_POSTPONEMENTS; count += 1) {
    await sleep(RESIZE_DEBOUNCE_MS);
    if (queryAll("#side [aria-busy=true]:not(.endless)").every(isBelowViewport)) break;
  }
  await waitForPaint();
}

/** @param {string[]} labels */
const getTickLength = (labels) => Math.min(Math.max(...labels.map((label) => label.length)), MAX_TICK_LENGTH);

/** The size of the area inside the axes, and its margins in the box. `slack` is the unused height on each side. */
export function getPlotArea() {
  const area = getAvailableArea();
  const { aspectRatio } = state.plotBox;
  // Rounded as the server rounds its grid.
  const width = aspectRatio ? Math.min(area.width, Math.ceil(area.height * aspectRatio)) : area.width;
  const height = aspectRatio ? Math.min(area.height, Math.ceil(area.width / aspectRatio)) : area.height;
  const slack = Math.floor((area.height - height) / 2);
  const [left, top] = [area.left + Math.floor((area.width - width) / 2), area.top + slack];
  const [right, bottom] = [area.outer.width - left - width, area.outer.height - top - height];
  return { ...area, width, height, left, right, top, bottom, slack };
}

/** The largest area that the box has room for. Images are requested for it, and the server fits them. */
export function getAvailableArea() {
  const { width, height, fontSize, data } = state.plotBox;
  const [, , low, high] = data?.frame ?? [0, 0, 0, 1];
  const hasLongNumbers = Math.max(-low, high) >= 1000 || high - low < 0.1;
  const yTickLength = data?.y.categories ? getTickLength(data.y.categories) : hasLongNumbers ? 6 : 4;
  const left = Math.round(fontSize * (2 + CHARACTER_WIDTH * yTickLength));
  const xCategories = data?.x.categories ?? [];
  const xTickWidth = xCategories.length && getTickLength(xCategories) * CHARACTER_WIDTH;
  const slantsTicks = xTickWidth > 0 && xTickWidth * fontSize * xCategories.length > width - left;
  const bottom = Math.round(fontSize * (slantsTicks ? 2.8 + 0.72 * xTickWidth : 3));
  const [top, right] = [8, 8];
  const inner = { width: Math.max(width - left - right, 0), height: Math.max(height - top - bottom, 0) };
  return { outer: { width, height }, fontSize, slantsTicks, left, right, top, bottom, ...inner };
}

/** Position the canvases over the area inside the axes. */
export function positionCanvases() {
  const area = getPlotArea();
  for (const side of /** @type {const} */ (["left", "top", "width", "height"])) {
    getPlotBox().style.setProperty(`--${side}`, `${area[side]}px`);
  }
  getElement("plot-footer").style.setProperty("--slack", `${area.slack}px`);
}

/** The parameters that request an image with one cell per device pixel. @param {Size} size */
export function getGridParams({ width, height }) {
  const ratio = Math.min(devicePixelRatio, 2048 / Math.max(width, height));
  return { grid: Math.max(Math.round(width * ratio), 1), grid_height: Math.max(Math.round(height * ratio), 1) };
}

/** The data coordinates of a pointer, even in a scaled page. @param {MouseEvent} event @param {Bounds} bounds */
export function getPointerPosition({ clientX, clientY }, [left, right, bottom, top]) {
  const area = getElement("markers").getBoundingClientRect();
  const [u, v] = [(clientX - area.left) / area.width, (clientY - area.top) / area.height];
  return { x: left + u * (right - left), y: top - v * (top - bottom), isInside: u >= 0 && u <= 1 && v >= 0 && v <= 1 };
}

/** Round to a thousandth of the span. @param {number} value @param {number} span */
export function roundCoordinate(value, span) {
  const digits = Math.ceil(Math.log10(Math.abs(value) / span + 1)) + 3;
  return Number(value.toPrecision(Math.min(digits, 17)));
}

/** @param {Position} from @param {Position} to @param {Bounds} bounds @param {Size} size */
export const measurePixelDistance = (from, to, [left, right, bottom, top], { width, height }) =>
  Math.hypot(((to.x - from.x) / (right - left)) * width, ((to.y - from.y) / (top - bottom)) * height);

/**
 * The nearest visible marker within `maxPixels`, or null.
 * @param {Result} result @param {Position} position @param {number} maxPixels
 */
export function findNearestMarker({ data, response }, position, maxPixels) {
  const area = getPlotArea();
  let nearest = null;
  let minDistance = maxPixels;
  for (const marks of data.test_marks && !state.layers.tree ? [data.marks, data.test_marks] : [data.marks]) {
    for (const [index, x] of marks.x.entries()) {
      const distance = measurePixelDistance(position, { x, y: marks.y[index] }, response.grid.frame, area);
      if (distance > minDistance) continue;
      const [row, count, label] = [marks.row[index], marks.count[index], marks.label[index]];
      nearest = { row, count, label, isTest: marks !== data.marks };
      minDistance = distance;
    }
  }
  return nearest;
}
