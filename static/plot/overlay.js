// The points, and whatever the panels highlight, on a canvas over the plot.
// Thousands of SVG markers would have to be repainted with every new background; a canvas is left alone.

import { drawBayesBoundary } from "../charts/bayes.js";
import { createPixelTransform, drawMarkers, getDefaultRadius } from "../charts/markers.js";
import { getThemeColor, resetCanvas } from "../lib/dom.js";
import { clamp, formatNumber } from "../lib/format.js";
import { settings, state } from "../state/store.js";

/** @typedef {import("../charts/markers.js").ToPixels} ToPixels */

const MAX_COUNT_LABELS = 160;
const COUNT_FONT_SIZE = 11; // pixels
const DIMMED_OPACITY = 0.15;
const PLUS_SHAPE = 5; // an index into the marker shapes

/** @param {HTMLCanvasElement} canvas @param {Size} size @param {Result} result */
export function drawOverlay(canvas, size, { data, response }, ratio = devicePixelRatio) {
  const { layers } = state;
  const context = resetCanvas(canvas, size.width, size.height, ratio);
  const toPixels = createPixelTransform(response.grid.frame, size);
  const markers = data.marks;
  const markerCount = markers.x.length + (data.test_marks?.x.length ?? 0);
  // Under one tree, a hollow marker is a row outside its bootstrap sample.
  const testMarkers = layers.tree ? null : data.test_marks;
  const radius = getDefaultRadius(markerCount, size.width * size.height) * (data.is_curve ? 0.7 : 1);
  const getCenter = (/** @type {number} */ index) => toPixels(markers.x[index], markers.y[index]);
  const getStyle = createMarkerStyle(markers, radius, layers);

  if (layers.boxes) drawBoxes(context, layers.boxes, toPixels, size);
  const dimming = layers.highlight && { opacity: DIMMED_OPACITY };
  drawMarkers(context, data, markers, toPixels, dimming ? (index) => ({ ...getStyle(index), ...dimming }) : getStyle);
  // A regression's middle values are white, which would not show as an outline.
  const testStyle = data.label.categories || data.is_curve ? { hollow: true } : { shape: PLUS_SHAPE };
  const testRadius = layers.query ? Math.max(radius * 0.65, 1.2) : radius;
  if (testMarkers)
    drawMarkers(context, data, testMarkers, toPixels, () => ({ radius: testRadius, ...testStyle, ...dimming }));
  if (layers.highlight) {
    const style = { radius: Math.max(radius * 1.2, 3), hollow: layers.highlight.isTest };
    drawMarkers(context, data, layers.highlight.markers, toPixels, () => style);
  }
  if (data.x.categories || data.y.categories) {
    drawCountLabels(
      context,
      layers.highlight?.markers ?? markers,
      toPixels,
      layers.highlight ? () => ({ radius: radius * 1.2 }) : getStyle,
      size,
    );
  }
  if (settings.mistakes && response.mistakes && !layers.tree && !layers.highlight) {
    const [rings, crosses] = [new Path2D(), new Path2D()];
    const { oob, training, test = [] } = response.mistakes;
    for (const index of oob) addRing(rings, getCenter(index), getStyle(index).radius * 1.5 + 2);
    if (testMarkers) {
      for (const index of test)
        addRing(rings, toPixels(testMarkers.x[index], testMarkers.y[index]), testRadius * 1.5 + 2);
    }
    for (const index of training) addCross(crosses, getCenter(index), getStyle(index).radius * 1.1 + 1.5);
    for (const path of [rings, crosses]) strokeWithHalo(context, path, radius > 3 ? 1.6 : 0.9);
  }
  if (layers.bayes) drawBayesBoundary(context, layers.bayes, toPixels);
  if (layers.query) drawQueryPoint(context, layers.query, data, toPixels, size.height);
}

/** @param {MarkerList} markers @param {number} radius @param {Layers} layers */
function createMarkerStyle(markers, radius, { tree, query }) {
  const maximum = (query?.weighted_row_count && !tree ? query.marker_weights : markers.count).reduce(
    (a, b) => Math.max(a, b),
    0,
  );
  return (/** @type {number} */ index) => {
    if (tree) {
      const count = tree.sample_counts[index];
      return { radius: radius * (count ? Math.sqrt(Math.max(count, 1)) : 0.75), hollow: !count };
    }
    if (query?.weighted_row_count) {
      const weight = query.marker_weights[index];
      return weight
        ? { radius: radius * 0.65 + Math.min(2 * radius, 12) * Math.sqrt(weight / maximum) }
        : { radius: Math.max(radius * 0.65, 1.2), opacity: 0.5 };
    }
    const growth = Math.min(Math.sqrt(maximum) - 1, 1) * Math.sqrt((markers.count[index] - 1) / maximum);
    return { radius: radius * (1 + growth) };
  };
}

/**
 * Write how many rows share a marker, below or above it, wherever that covers no other label or marker.
 * @param {CanvasRenderingContext2D} context @param {MarkerList} markers @param {ToPixels} toPixels
 * @param {(index: number) => { radius: number }} getStyle @param {Size} size
 */
function drawCountLabels(context, markers, toPixels, getStyle, { width, height }) {
  const counts = markers.count;
  const getCenter = (/** @type {number} */ index) => toPixels(markers.x[index], markers.y[index]);
  if (counts.length > MAX_COUNT_LABELS) return;
  const font = `600 ${COUNT_FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  Object.assign(context, { font, textAlign: "center", textBaseline: "middle", fillStyle: getThemeColor("text") });
  // Boxes, as their centers and half sizes.
  const occupied = counts.map((_, index) => [...getCenter(index), getStyle(index).radius, getStyle(index).radius]);
  const shared = [...counts.keys()].filter((index) => counts[index] > 1);
  for (const index of shared.sort((a, b) => counts[b] - counts[a])) {
    const [text, [x, y]] = [formatNumber(counts[index]), getCenter(index)];
    const offset = getStyle(index).radius + COUNT_FONT_SIZE * 0.7;
    const [halfWidth, halfHeight] = [context.measureText(text).width / 2, COUNT_FONT_SIZE * 0.45];
    const isFree = (/** @type {number} */ labelY) =>
      labelY > halfHeight &&
      labelY < height - halfHeight &&
      occupied.every(([u, v, w, h]) => Math.abs(u - x) > w + halfWidth || Math.abs(v - labelY) > h + halfHeight);
    const labelY = [y + offset, y - offset].find(isFree);
    if (labelY === undefined) continue;
    context.fillText(text, clamp(x, halfWidth, width - halfWidth), labelY);
    occupied.push([x, labelY, halfWidth, halfHeight]);
  }
}

/**
 * Dim everything but the boxes.
 * @param {CanvasRenderingContext2D} context @param {Bounds[]} boxes @param {ToPixels} toPixels @param {Size} size
 */
function drawBoxes(context, boxes, toPixels, { width, height }) {
  const edges = new Path2D();
  for (const [left, right, bottom, top] of boxes) {
    const [[x0, y0], [x1, y1]] = [toPixels(left, top), toPixels(right, bottom)];
    edges.rect(x0, y0, x1 - x0, y1 - y0);
  }
  const outside = new Path2D(edges);
  outside.rect(0, 0, width, height);
  Object.assign(context, { fillStyle: getThemeColor("background"), globalAlpha: 0.7 });
  context.fill(outside, "evenodd");
  context.globalAlpha = 1;
  strokeWithHalo(context, edges, 2.5);
}

/**
 * @param {CanvasRenderingContext2D} context @param {SpotResponse} query @param {DataDescription} data
 * @param {ToPixels} toPixels @param {number} height
 */
function drawQueryPoint(context, query, data, toPixels, height) {
  const [x, y = data.is_curve ? query.y_pred : undefined] = query.position;
  if (x === null || y === null) return; // a missing value has no position
  const [pixelX, pixelY] = toPixels(x, y ?? 0);
  const path = new Path2D(y === undefined ? `M${pixelX} 0v${height}` : "");
  if (y !== undefined) {
    addRing(path, [pixelX, pixelY], 10);
    path.addPath(new Path2D(`M${pixelX - 17} ${pixelY}h7m20 0h7m-17-17v7m0 20v7`));
  }
  strokeWithHalo(context, path, 2);
}

/** @param {Path2D} path @param {number[]} center @param {number} radius */
function addRing(path, [x, y], radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @param {Path2D} path @param {number[]} center @param {number} radius */
function addCross(path, [x, y], radius) {
  for (const slope of [1, -1]) {
    path.moveTo(x - radius, y - slope * radius);
    path.lineTo(x + radius, y + slope * radius);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Path2D} path @param {number} lineWidth */
function strokeWithHalo(context, path, lineWidth) {
  Object.assign(context, { strokeStyle: getThemeColor("background"), lineWidth: lineWidth * 1.9, lineCap: "round" });
  context.stroke(path);
  Object.assign(context, { strokeStyle: getThemeColor("text"), lineWidth });
  context.stroke(path);
}
