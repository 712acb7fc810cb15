// Selecting a query point or a training point in the plot, by click, tap or key.

import { getArrowDirection, getElement } from "../lib/dom.js";
import { clamp } from "../lib/format.js";
import { isTopLevel } from "../state/history.js";
import { parseNumbers } from "../state/query.js";
import { clearQuery, getQueryParams, NO_QUERY, selectRow } from "../state/selection.js";
import { settings, state, update } from "../state/store.js";
import { findNearestMarker, getPlotBox, getPointerPosition, roundCoordinate } from "./geometry.js";

export const HIT_RADIUS = 8; // pixels within which a click selects a training point

export function initPointer() {
  // Plotly covers the page during a press, so no click event reaches the box.
  getPlotBox().addEventListener("pointerdown", handlePointerDown);
  getPlotBox().addEventListener("keydown", handleKeyDown);
}

/** The value of the `spot` setting. @param {Position} position @param {Bounds} bounds */
export const formatQueryPoint = ({ x, y }, [left, right, bottom, top]) =>
  `${roundCoordinate(x, right - left)},${roundCoordinate(y, top - bottom)}`;

/** The position of the query sample, or else the center of the plot. @param {Bounds} bounds */
export function getQueryPosition([left, right, bottom, top]) {
  const [x, y] = settings.spot ? parseNumbers(settings.spot) : (state.layers.query?.position ?? []);
  return { x: x ?? (left + right) / 2, y: y ?? (bottom + top) / 2 };
}

/** @param {Result} result @param {Position} position @param {number} hitRadius */
function selectPosition(result, position, hitRadius) {
  const marker = findNearestMarker(result, position, hitRadius);
  if (marker) selectRow(marker.row);
  else update({ ...NO_QUERY, spot: formatQueryPoint(position, result.response.grid.frame) });
}

/** @param {PointerEvent} down */
function handlePointerDown(down) {
  if (down.button !== 0 || down.defaultPrevented || /** @type {Element} */ (down.target).closest("button")) return;
  const controller = new AbortController();
  const handleRelease = (/** @type {PointerEvent} */ up) => {
    controller.abort();
    const { result } = state;
    const isDrag = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > 6;
    const position = result && getPointerPosition(up, result.response.grid.frame);
    if (!result || !position?.isInside || isDrag || up.type === "pointercancel") return;
    const previousSelection = String([settings.spot, settings.point]);
    // Among thousands of points, a click must still be able to land between them.
    selectPosition(result, position, result.data.marks.x.length > 1500 ? 2 : HIT_RADIUS);
    getPlotBox().focus({ preventScroll: true, focusVisible: false });
    revealVotes(String([settings.spot, settings.point]) !== previousSelection);
  };
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, handleRelease, { signal: controller.signal });
  }
}

/**
 * In the one-column layout the votes are far below the plot, which is sticky and so stays in view.
 * @param {boolean} isLoading whether new votes will be rendered, which changes the panel's height
 */
function revealVotes(isLoading) {
  const panel = getElement("spot");
  const isSticky = getComputedStyle(getPlotBox()).position === "sticky";
  // In a frame, scrollIntoView would also scroll the host.
  if (!isSticky || !isTopLevel() || !panel.offsetParent) return;
  const scrollToPanel = () => panel.scrollIntoView({ block: "nearest" });
  scrollToPanel();
  if (!isLoading) return;
  new MutationObserver((_, observer) => {
    if (!getElement("spot-votes").hasChildNodes()) return;
    observer.disconnect();
    scrollToPanel();
  }).observe(getElement("spot-votes"), { childList: true });
}

/** @param {KeyboardEvent} event */
function handleKeyDown(event) {
  const { result } = state;
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
  if (!result || event.target !== getPlotBox() || event.defaultPrevented || hasModifier) return;
  const [left, right, bottom, top] = result.response.grid.frame;
  const { x, y } = getQueryPosition(result.response.grid.frame);
  const direction = getArrowDirection(event);
  if (direction) {
    const [dx, dy] = direction.map((sign) => sign * (event.shiftKey ? 0.1 : 0.02));
    const moved = { x: clamp(x + dx * (right - left), left, right), y: clamp(y + dy * (top - bottom), bottom, top) };
    selectPosition(result, moved, -1);
  } else if (event.key === "Enter") selectPosition(result, { x, y }, Infinity);
  else if (event.key === "Escape" && getQueryParams()) clearQuery();
  else return;
  event.preventDefault();
}
