// Over the plot: the rectangles of tree nodes, and the line of a split that is being tried.

import { createPixelTransform } from "../charts/markers.js";
import { getElement, html, setChildren } from "../lib/dom.js";
import { state } from "../state/store.js";
import { getPlotBox, getPointerPosition } from "./geometry.js";

/** @param {Bounds} box @param {string} kind a class in trees.css @param {import("../lib/dom.js").Child[]} children */
function renderRegion([left, right, bottom, top], kind, ...children) {
  if (!state.result) return null;
  const toPercent = createPixelTransform(state.result.response.grid.frame, { width: 100, height: 100 });
  const [[x0, y0], [x1, y1]] = [toPercent(left, top), toPercent(right, bottom)];
  const style = `left: ${x0}%; top: ${y0}%; width: ${x1 - x0}%; height: ${y1 - y0}%; --center: ${(x0 + x1) / 2}%`;
  return html("div", { class: kind, style, "data-near-top": y0 < 15 }, ...children);
}

/** @param {"hovered" | "selected"} kind @param {Bounds[]} boxes */
export const showRegions = (kind, boxes = []) =>
  setChildren(getElement(`${kind}-regions`), ...boxes.map((box) => renderRegion(box, "region")));

/**
 * A threshold as a line across `boxes`, or a category as a band. Without a `split`, or off the axes, there is none.
 * @param {Bounds[]} boxes
 * @param {{ axis: number | null, categories: unknown, threshold: number | null, label: string }} [split]
 */
export function showSplitLine(boxes = [], split) {
  const { axis = null, threshold = null, categories, label } = split ?? {};
  const halfWidth = categories ? 0.5 : 0;
  const lines = boxes.flatMap((box) => {
    if (axis === null || threshold === null || threshold < box[2 * axis] || threshold > box[2 * axis + 1]) return [];
    return [/** @type {Bounds} */ (box.toSpliced(2 * axis, 2, threshold - halfWidth, threshold + halfWidth))];
  });
  const kind = `split-line ${axis ? "horizontal" : "vertical"}`;
  setChildren(
    getElement("split-lines"),
    ...lines.map((line, index) => renderRegion(line, kind, index === 0 && html("span", {}, label))),
  );
}

/** The deepest displayed node under a pointer, or "". @param {Diagram} diagram @param {MouseEvent} event */
export function findNodeAt({ boxes }, event) {
  if (!state.result) return "";
  const { x, y } = getPointerPosition(event, state.result.response.grid.frame);
  const contains = (/** @type {Bounds} */ [left, right, bottom, top]) =>
    left <= x && x <= right && bottom <= y && y <= top;
  return Object.keys(boxes).findLast((path) => boxes[path].some(contains)) ?? "";
}

/**
 * While the mouse is over the plot, report the node under it.
 * @param {() => Diagram | null} getDiagram @param {(path: string) => void} onHover
 */
export function listenForHover(getDiagram, onHover) {
  getPlotBox().addEventListener("pointermove", (event) => {
    const diagram = getDiagram();
    if (diagram && event.pointerType === "mouse") onHover(event.buttons ? "" : findNodeAt(diagram, event));
  });
  getPlotBox().addEventListener("pointerleave", () => getDiagram() && onHover(""));
}
