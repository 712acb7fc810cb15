// Panning and zooming an SVG inside a box, by drag, pinch and Ctrl + wheel.

import { clamp } from "../lib/format.js";

const DRAG_THRESHOLD = 5; // pixels; a shorter move is a click
// In multiples of the scale at which the SVG's text matches the page's.
const [MAX_FIT_SCALE, MAX_SCALE] = [1.5, 3];

/** @param {HTMLElement} box its first child is the SVG @param {() => number} getTextScale */
export function createPanZoom(box, getTextScale) {
  let content = { width: 1, height: 1 };
  let center = { x: 0, y: 0 };
  /** Pixels per SVG unit; 0 fits the box. */
  let scale = 0;

  const getFitScale = () =>
    Math.min(box.clientWidth / content.width, box.clientHeight / content.height, MAX_FIT_SCALE * getTextScale());

  function applyView() {
    const fitScale = getFitScale();
    if (!(fitScale > 0)) return;
    if (scale <= fitScale * 1.001) scale = 0;
    const [width, height] = [box.clientWidth, box.clientHeight].map((length) => length / (scale || fitScale));
    /** @param {number} value @param {number} visible @param {number} total */
    const limit = (value, visible, total) =>
      visible >= total ? total / 2 : clamp(value, visible / 2, total - visible / 2);
    // A short SVG stays at the top, so that a growing tree's root does not move.
    center = {
      x: limit(center.x, width, content.width),
      y: Math.max(limit(center.y, height, content.height), height / 2),
    };
    box.firstElementChild?.setAttribute(
      "viewBox",
      `${center.x - width / 2} ${center.y - height / 2} ${width} ${height}`,
    );
    box.classList.toggle("zoomed", scale > 0);
  }

  /** @param {number} factor @param {{ clientX: number, clientY: number }} [anchor] stays where it is on the screen */
  function zoomBy(factor, anchor) {
    const [previous, rect] = [scale || getFitScale(), box.getBoundingClientRect()];
    scale = Math.min(previous * factor, MAX_SCALE * getTextScale());
    if (anchor) {
      center.x += (anchor.clientX - rect.left - rect.width / 2) * (1 / previous - 1 / scale);
      center.y += (anchor.clientY - rect.top - rect.height / 2) * (1 / previous - 1 / scale);
    }
    applyView();
  }

  /** @param {number} dx @param {number} dy in pixels */
  function panBy(dx, dy) {
    if (scale) center = { x: center.x - dx / scale, y: center.y - dy / scale };
    applyView();
  }

  listenForGestures(box, panBy, zoomBy);
  new ResizeObserver(applyView).observe(box);
  return {
    zoomBy,
    fit: () => zoomBy(1e-6),
    /** @param {Size} size of a new SVG */
    setContentSize(size) {
      content = size;
      applyView();
    },
    /** Center the view on `element`, if part of it is outside. @param {Element} element */
    reveal(element) {
      if (!scale) return;
      const [inner, outer] = [element, box].map((each) => each.getBoundingClientRect());
      if (
        inner.left >= outer.left &&
        inner.right <= outer.right &&
        inner.top >= outer.top &&
        inner.bottom <= outer.bottom
      )
        return;
      panBy(
        (outer.left + outer.right - inner.left - inner.right) / 2,
        (outer.top + outer.bottom - inner.top - inner.bottom) / 2,
      );
    },
  };
}

/**
 * @param {HTMLElement} box @param {(dx: number, dy: number) => void} panBy
 * @param {(factor: number, anchor: { clientX: number, clientY: number }) => void} zoomBy
 */
function listenForGestures(box, panBy, zoomBy) {
  /** The last event of each pressed pointer. @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @param {PointerEvent} a @param {PointerEvent} b */
  const getDistance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  box.addEventListener("pointerdown", (event) => event.button === 0 && pointers.set(event.pointerId, event));
  for (const type of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
    box.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
  box.addEventListener("pointermove", (event) => {
    const previous = pointers.get(event.pointerId);
    if (!previous || (previous.type === "pointerdown" && getDistance(previous, event) < DRAG_THRESHOLD)) return;
    box.setPointerCapture(event.pointerId); // so the click that ends a drag selects no node
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (other) zoomBy(getDistance(event, other) / (getDistance(previous, other) || 1), other);
    else panBy(event.clientX - previous.clientX, event.clientY - previous.clientY);
  });
  // A plain wheel scrolls the page. A touchpad's pinch arrives with Ctrl.
  box.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -40, 40) / 100), event);
  });
}
