// The exact prediction under the mouse: the forest's, or that of the tree shown in its place.

import { subscribePanel } from "../api/subscriptions.js";
import { renderClassName } from "../charts/markers.js";
import { rankClasses } from "../charts/votes.js";
import { getElement, html, setChildren, sleep } from "../lib/dom.js";
import { formatAxisValue, formatCount, formatNumber, formatPercent } from "../lib/format.js";
import { formatRowNumber } from "../state/selection.js";
import { addListener, emitChange, pickSettings, state } from "../state/store.js";
import { findNearestMarker, getPlotBox, getPointerPosition } from "./geometry.js";
import { formatQueryPoint, HIT_RADIUS } from "./pointer.js";

const MAX_CLASSES = 5;
const THROTTLE_MS = 40; // between requests, so that many moving mice stay a light load

export function initTooltip() {
  const [box, tooltip] = [getPlotBox(), getElement("tooltip")];
  /** @type {{ spot: string, heading: string } | null} */
  let hovered = null;

  function hideTooltip() {
    if (!hovered) return;
    hovered = null;
    tooltip.hidden = true;
    emitChange();
  }

  box.addEventListener("pointermove", (event) => {
    const { result } = state;
    const position = result && getPointerPosition(event, result.response.grid.frame);
    if (!result || !position?.isInside || event.pointerType !== "mouse" || event.buttons) return hideTooltip();
    hovered = {
      spot: formatQueryPoint(position, result.response.grid.frame),
      heading: formatHeading(result, position),
    };
    const rect = box.getBoundingClientRect();
    const [u, v] = [(event.clientX - rect.left) / rect.width, (event.clientY - rect.top) / rect.height];
    const offset = [u, v].map((fraction) => (fraction > 0.6 ? "calc(-100% - 14px)" : "14px"));
    tooltip.style.cssText = `left: ${100 * u}%; top: ${100 * v}%; translate: ${offset.join(" ")}`;
    emitChange();
  });
  box.addEventListener("pointerleave", hideTooltip);
  box.addEventListener("pointerdown", hideTooltip);
  addListener("layers", () => hovered && emitChange());

  subscribePanel({
    element: tooltip,
    showsSuperseded: true,
    getParams: () =>
      state.result &&
      hovered && {
        ...pickSettings("data", "forest", "row", "case", "background"),
        spot: hovered.spot,
        ...state.layers.tree?.params,
      },
    async load(fetchJson) {
      const { tree } = state.layers;
      const [result, heading] = [state.result, hovered?.heading];
      const { prediction, tree_prediction } = await fetchJson("probe");
      if (!hovered || !result || state.result !== result) return;
      const model = tree?.name ?? "forest";
      const { dependence_rows } = result.response;
      const title = tree
        ? result.data.label.categories && `${tree.title} alone`
        : dependence_rows && `Average over ${formatCount(dependence_rows, "row")}`;
      const rows = renderRows(result.data, tree_prediction ?? prediction, model);
      setChildren(tooltip, html("p", { class: "help" }, heading), title ? html("p", {}, title) : null, ...rows);
      tooltip.hidden = false;
      await sleep(THROTTLE_MS);
    },
  });
}

/** The marker at `position`, or else its coordinates. @param {Result} result @param {Position} position */
function formatHeading(result, position) {
  const { label, x, y, features } = result.data;
  const marker = findNearestMarker(result, position, HIT_RADIUS);
  if (marker) {
    const rows = marker.count > 1 ? formatCount(marker.count, "row") : `Row ${formatRowNumber(marker.row)}`;
    return `${rows}${marker.isTest ? " in the test set" : ""}: ${formatAxisValue(label, marker.label)}`;
  }
  const coordinates = [`${x.name} ${formatAxisValue(x, position.x)}`, `${y.name} ${formatAxisValue(y, position.y)}`];
  return coordinates.slice(0, features).join(", ");
}

/** @param {DataDescription} data @param {number[]} prediction @param {string} model */
function renderRows(data, prediction, model) {
  if (!data.label.categories) return [html("p", {}, model, html("b", {}, formatNumber(prediction[0], 4)))];
  return rankClasses(prediction)
    .slice(0, MAX_CLASSES)
    .map((label) => html("p", {}, renderClassName(data, label), html("b", {}, formatPercent(prediction[label]))));
}
