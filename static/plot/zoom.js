// Zooming by button and by key.

import { getElement, onClick } from "../lib/dom.js";
import { parseNumbers } from "../state/query.js";
import { settings, state, subscribe, update } from "../state/store.js";
import { getPlotBox, roundCoordinate } from "./geometry.js";
import { getQueryPosition } from "./pointer.js";

const ZOOM_FACTOR = 1.6;

export function initZoom() {
  const resetZoom = () => update({ zoom: "" });
  onClick("zoom-in", () => zoomBy(1 / ZOOM_FACTOR));
  onClick("zoom-out", () => zoomBy(ZOOM_FACTOR));
  onClick("zoom-fit", resetZoom);
  getPlotBox().addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (ctrlKey || metaKey) return;
    if (key === "+" || key === "=") zoomBy(1 / ZOOM_FACTOR);
    if (key === "-") zoomBy(ZOOM_FACTOR);
    if (key === "0") resetZoom();
  });
  subscribe(() => getElement("zoom-fit").toggleAttribute("disabled", !settings.zoom));
}

/** @param {Bounds} bounds */
export function zoomTo(bounds) {
  const ranges = [bounds.slice(0, 2), bounds.slice(2)].map(([low, high]) =>
    [low, high].map((value) => roundCoordinate(value, high - low)),
  );
  if (ranges.every(([low, high]) => low < high && high - low < 1e290)) update({ zoom: ranges.join(",") });
}

/** Around the query point, if there is one. @param {number} factor */
function zoomBy(factor) {
  if (!state.result) return;
  const bounds = /** @type {Bounds} */ (settings.zoom ? parseNumbers(settings.zoom) : state.result.data.frame);
  const { x, y } = getQueryPosition(bounds);
  zoomTo(/** @type {Bounds} */ ([x, x, y, y].map((center, index) => center + (bounds[index] - center) * factor)));
}
