// A canvas over the plot. It receives the strokes, and shows new points before their forest has loaded.

import { createPixelTransform, drawMarkers, getDefaultRadius } from "../charts/markers.js";
import { getElement, getThemeColor, html, resetCanvas } from "../lib/dom.js";
import { getPlotArea, getPlotBox, positionCanvases } from "../plot/geometry.js";
import { parseNumbers } from "../state/query.js";
import { addListener, settings, state, subscribe } from "../state/store.js";
import { getDrawing, isDrawingShown, isToolActive } from "./drawing.js";
import { convertToColumns } from "./formats.js";

/** Where the tool would act, and its radius in pixels. @typedef {(Position & { radius: number }) | null} Cursor */

/** @returns {Bounds} */
export function getVisibleBounds() {
  if (state.result?.settings.dataset === "drawn") return state.result.response.grid.frame;
  return settings.zoom ? /** @type {Bounds} */ (parseNumbers(settings.zoom)) : getDrawing().bounds;
}

export function initDrawingCanvas() {
  const box = getPlotBox();
  const canvas = box.appendChild(html("canvas", { id: "drawing-canvas", hidden: true }));
  /** @type {Cursor} */
  let cursor = null;
  /** The last drawing that the plot itself has shown. @type {Drawing | null} */
  let plottedDrawing = null;
  /** @type {Drawing | null} */
  let requestedDrawing = null;

  function redraw() {
    const drawing = getDrawing();
    const isPending = isDrawingShown() && (plottedDrawing !== drawing || !state.result);
    canvas.toggleAttribute("hidden", !isDrawingShown());
    box.classList.toggle("drawing", isToolActive());
    box.classList.toggle("pending-points", isPending);
    if (!isDrawingShown()) return;

    // With no points there is no plot to position the canvas. A square one must not move when the first is added.
    const [left, right, bottom, top] = getVisibleBounds();
    if (!state.result && right - left === top - bottom) state.plotBox.aspectRatio = 1;
    if (!state.result) positionCanvases();
    const area = getPlotArea();
    const context = resetCanvas(canvas, area.width, area.height);
    const toPixels = createPixelTransform(getVisibleBounds(), area);
    if (isPending) {
      const radius = getDefaultRadius(drawing.points.length, area.width * area.height);
      const data = /** @type {DataDescription} */ ({ label: { categories: drawing.classes } });
      drawMarkers(context, data, convertToColumns(drawing.points), toPixels, () => ({ radius }));
    }
    if (cursor && isToolActive()) {
      const [x, y] = toPixels(cursor.x, cursor.y);
      Object.assign(context, { strokeStyle: getThemeColor("text"), lineWidth: 1.5 });
      context.setLineDash([4, 3]);
      context.arc(x, y, cursor.radius, 0, 2 * Math.PI);
      context.stroke();
    }
  }

  subscribe(() => {
    // The plot's subscriber runs after this one, so its busy flag is valid only from the next change.
    if (requestedDrawing === getDrawing() && getElement("plot").ariaBusy !== "true") plottedDrawing = getDrawing();
    requestedDrawing = getDrawing();
    redraw();
  });
  addListener("result", redraw);
  return {
    canvas,
    /** @param {Cursor} value */
    setCursor(value) {
      cursor = value;
      redraw();
    },
  };
}
