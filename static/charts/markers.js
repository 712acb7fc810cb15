// One color and one shape per class, for canvases and for the DOM alike.

import { getThemeColor, html, resetCanvas, svg } from "../lib/dom.js";
import { clamp } from "../lib/format.js";
import { config } from "../state/store.js";

/** @typedef {(x: number, y: number) => number[]} ToPixels */

/** @param {number} label */
export const getOutline = (label) => config.markers[label % config.markers.length];

/** The character nearest to a class's marker, for where only text is possible. @param {number} label */
export const getGlyph = (label) => "●■▲◆▼✚★✖⬟▬⧓"[label % config.markers.length];

/** A class's marker, as an inline element. @param {number} label */
export const renderMarker = (label) =>
  svg(
    "svg",
    { class: "marker", viewBox: "-1.5 -1.5 3 3", "aria-hidden": "true" },
    svg("path", { d: getOutline(label), fill: config.colors[label] }),
  );

/** @param {DataDescription} data @param {number} label */
export const renderClassName = (data, label) =>
  html("span", { class: "class" }, renderMarker(label), data.label.categories?.[label]);

/**
 * A regression's colors run from the first class's, through white, to the second's.
 * @param {DataDescription} data @param {number} value
 */
export function getLabelColor(data, value) {
  if (data.label.categories) return config.colors[value];
  if (data.is_curve) return config.colors[0];
  const [low, high] = data.label.range;
  const offset = Math.round(16 * ((value - low) / (high - low || 1)) - 8) / 8;
  return `color-mix(in srgb, ${config.colors[Number(offset > 0)]} ${Math.min(Math.abs(offset), 1) * 100}%, white)`;
}

/** A memo of `getSprite`. @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/**
 * A marker drawn once, to be copied many times.
 * @param {string} color @param {number} shape @param {number} radius @param {boolean} hollow @param {number} ratio
 */
function getSprite(color, shape, radius, hollow, ratio) {
  const key = `${color} ${shape} ${radius} ${hollow} ${ratio} ${document.documentElement.dataset.theme}`;
  let canvas = sprites.get(key);
  if (canvas) return canvas;
  if (sprites.size > 1000) sprites.clear();
  canvas = html("canvas");
  const size = (2 * Math.ceil((1.5 * radius + 2) * ratio)) / ratio;
  const context = resetCanvas(canvas, size, size, ratio);
  const path = new Path2D(getOutline(shape));
  context.translate(size / 2, size / 2);
  context.scale(radius, radius);
  Object.assign(context, { lineJoin: "round", lineWidth: (2 * Math.min(radius / 5, 1)) / radius });
  context.fillStyle = hollow ? getThemeColor("background") : color;
  context.strokeStyle = hollow ? color : `color-mix(in srgb, ${color} 42%, ${getThemeColor("outline")})`;
  context.stroke(path);
  context.fill(path);
  if (hollow) context.stroke(path);
  sprites.set(key, canvas);
  return canvas;
}

/** Markers shrink as they get denser. @param {number} count @param {number} area in square pixels */
export const getDefaultRadius = (count, area) => clamp(0.34 * (area / count) ** 0.35, 1.2, 8);

/**
 * @param {CanvasRenderingContext2D} context @param {DataDescription} data
 * @param {Pick<MarkerList, "x" | "y" | "label">} markers @param {ToPixels} toPixels
 * @param {(index: number) => { radius: number, hollow?: boolean, opacity?: number, shape?: number }} getStyle
 */
export function drawMarkers(context, data, markers, toPixels, getStyle) {
  const ratio = context.getTransform().a;
  markers.label.forEach((label, index) => {
    // On whole device pixels, so that the copy is not blurred.
    const [x, y] = toPixels(markers.x[index], markers.y[index]).map((value) => Math.round(value * ratio) / ratio);
    const { radius, hollow = false, opacity = 1, shape = data.label.categories ? label : 0 } = getStyle(index);
    const sprite = getSprite(getLabelColor(data, label), shape, Math.round(radius * 4) / 4, hollow, ratio);
    const size = sprite.width / ratio;
    context.globalAlpha = opacity;
    context.drawImage(sprite, x - size / 2, y - size / 2, size, size);
  });
  context.globalAlpha = 1;
}

/** @param {Bounds} bounds @param {Size} size @returns {ToPixels} */
export const createPixelTransform =
  ([left, right, bottom, top], { width, height }) =>
  (x, y) => [((x - left) / (right - left)) * width, ((top - y) / (top - bottom)) * height];
