// Drawing and describing the Bayes boundary.

import { getThemeColor } from "../lib/dom.js";
import { formatPercent } from "../lib/format.js";

/** @param {CanvasRenderingContext2D} context @param {BayesResponse} bayes @param {import("./markers.js").ToPixels} toPixels */
export function drawBayesBoundary(context, { boundary }, toPixels) {
  const path = new Path2D(boundary.map((line) => `M${line.map(([x, y]) => toPixels(x, y)).join(" ")}`).join(""));
  context.save();
  context.setLineDash([7, 5]);
  context.lineJoin = "round";
  Object.assign(context, { strokeStyle: getThemeColor("background"), lineWidth: 4.5 });
  context.stroke(path);
  Object.assign(context, { strokeStyle: getThemeColor("test"), lineWidth: 2.5 });
  context.stroke(path);
  context.restore();
}

/** @param {BayesResponse} bayes */
export function describeBayesBoundary({ boundary, error }) {
  const line = boundary.length ? "The dashed line is the Bayes boundary." : "No Bayes boundary crosses this plot.";
  if (error === 0) return `${line} The classes do not overlap.`;
  return `${line} No model can expect less than ${formatPercent(error, 1)} test error.`;
}
