// Dragging a split's line in the plot: sideways for the horizontal axis, and up or down for the vertical one.

import { getElement } from "../lib/dom.js";
import { state } from "../state/store.js";
import { getPointerPosition } from "./geometry.js";

const DRAG_THRESHOLD = 6; // pixels moved before the direction decides the axis
const GRAB_DISTANCE = 16; // pixels from the line within which a press keeps its axis

/**
 * @param {(event: PointerEvent) => boolean} onPress returns whether the press is in the leaf that was already selected
 * @param {(axis: number | null, position: Position) => void} onMove a null axis keeps the current one
 */
export function listenForSplitDrag(onPress, onMove) {
  const surface = getElement("regions");
  surface.addEventListener("pointerdown", (down) => {
    if (down.button !== 0 || !down.isPrimary) return;
    down.preventDefault(); // or the plot would select a query point
    surface.setPointerCapture(down.pointerId);
    const controller = new AbortController();
    const isInSelectedLeaf = onPress(down);
    /** Undefined until it is decided. @type {number | null | undefined} */
    let axis = isInSelectedLeaf && isNearLine(down) ? null : undefined;

    /** @param {PointerEvent} event */
    function handlePointer(event) {
      if (event.pointerId !== down.pointerId) return;
      if (event.type !== "pointermove") controller.abort();
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY].map(Math.abs);
      if (axis === undefined && Math.hypot(dx, dy) > DRAG_THRESHOLD) axis = Number(dy > dx);
      if (axis === undefined && event.type === "pointerup" && isInSelectedLeaf) axis = null; // a tap moves the line
      if (axis === undefined || event.type === "pointercancel" || !state.result) return;
      onMove(axis, getPointerPosition(event, state.result.response.grid.frame));
    }
    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      surface.addEventListener(type, handlePointer, { signal: controller.signal });
    }
  });
}

/** @param {PointerEvent} event */
const isNearLine = ({ clientX: x, clientY: y }) =>
  [...getElement("split-lines").children]
    .map((line) => line.getBoundingClientRect())
    .some(({ left, right, top, bottom }) => Math.max(left - x, x - right, top - y, y - bottom) <= GRAB_DISTANCE);
