// What the drawing tools do, under a mouse, a finger or the keyboard.

import { getArrowDirection } from "../lib/dom.js";
import { clamp, formatNumber } from "../lib/format.js";
import { setNotice } from "../lib/notices.js";
import { getPlotArea, getPlotBox, getPointerPosition, measurePixelDistance } from "../plot/geometry.js";
import { config, state, subscribe } from "../state/store.js";
import { createAnnouncer } from "../ui/announcer.js";
import { getVisibleBounds } from "./canvas.js";
import { editDrawing, getDrawing, isToolActive } from "./drawing.js";
import { quantizePosition } from "./formats.js";
import { getSelectedClass, selectClass } from "./toolbar.js";

/** In pixels. @type {Record<string, number>} */
const TOOL_RADIUS = { add: 8, spray: 36, move: 24, erase: 20 };
const TRAIL_SPACING = 22; // pixels
const SPRAY = { pointCount: 2, intervalMs: 70 };

/** A stroke is called with each position that it passes, and is one undo step. @typedef {(position: Position) => void} Stroke */
/** @typedef {(points: DrawnPoint[]) => void} SavePoints */

/** @param {ReturnType<typeof import("./canvas.js").initDrawingCanvas>} view */
export function initDrawingTools({ canvas, setCursor }) {
  /** @param {Position | null} position */
  const moveCursor = (position) => setCursor(position && { ...position, radius: TOOL_RADIUS[state.editor.tool] });

  canvas.addEventListener("pointerdown", (event) => startPointerStroke(canvas, event));
  canvas.addEventListener("pointermove", (event) => {
    event.stopPropagation(); // the tooltip would cover what is being drawn
    if (state.editor.tool !== "add") moveCursor(getPointerPosition(event, getVisibleBounds()));
  });
  canvas.addEventListener("pointerleave", () => moveCursor(null));
  initKeyboard(moveCursor);
}

/** A distance function on the screen, where the axes' scales do not matter. @param {Position} origin */
function createDistanceFrom(origin) {
  const [bounds, area] = [getVisibleBounds(), getPlotArea()];
  return (/** @type {Position} */ position) => measurePixelDistance(origin, position, bounds, area);
}

/** @param {Position} position @param {Bounds} bounds */
const isWithin = ({ x, y }, [left, right, bottom, top]) => left <= x && x <= right && bottom <= y && y <= top;

/** @param {Position[]} positions @param {SavePoints} save */
function addPoints(positions, save) {
  const { bounds, points } = getDrawing();
  const added = positions
    .filter((position) => isWithin(position, bounds) && isWithin(position, getVisibleBounds()))
    .map((position) => ({ ...quantizePosition(position, bounds), label: getSelectedClass() }));
  if (points.length + added.length > config.maxDrawnPoints) {
    setNotice("drawing", `A drawing holds at most ${formatNumber(config.maxDrawnPoints)} points. Erase some first.`);
  } else if (added.length) save([...points, ...added]);
}

/** A random position within the spray's radius. @param {Position} center */
function jitterPosition({ x, y }) {
  const [left, right, bottom, top] = getVisibleBounds();
  const { width, height } = getPlotArea();
  const [angle, distance] = [2 * Math.PI * Math.random(), TOOL_RADIUS.spray * Math.sqrt(Math.random())];
  return {
    x: x + (Math.cos(angle) * distance * (right - left)) / width,
    y: y + (Math.sin(angle) * distance * (top - bottom)) / height,
  };
}

/** @type {Record<string, (start: Position, save: SavePoints) => Stroke>} */
const TOOLS = {
  add(_, save) {
    /** @type {Position | undefined} */
    let previous;
    return (position) => {
      if (previous && createDistanceFrom(previous)(position) < TRAIL_SPACING) return;
      previous = position;
      addPoints([position], save);
    };
  },
  spray: (_, save) => (position) => addPoints(Array(SPRAY.pointCount).fill(position).map(jitterPosition), save),
  move(start, save) {
    const distances = getDrawing().points.map(createDistanceFrom(start));
    const index = distances.indexOf(Math.min(...distances, TOOL_RADIUS.move));
    const point = getDrawing().points[index];
    return (position) => {
      const { points, bounds } = getDrawing();
      if (!point || position === start || index >= points.length) return;
      const moved = quantizePosition({ x: point.x + position.x - start.x, y: point.y + position.y - start.y }, bounds);
      save(points.with(index, { ...moved, label: point.label }));
    };
  },
  erase: (_, save) => (position) => {
    const [{ points }, measureDistance] = [getDrawing(), createDistanceFrom(position)];
    const remaining = points.filter((point) => measureDistance(point) > TOOL_RADIUS.erase);
    if (remaining.length < points.length) save(remaining);
  },
};

/** @param {Position} start @returns {Stroke} */
function startStroke(start) {
  if (!isWithin(start, getDrawing().bounds)) {
    setNotice("drawing", "That is outside the canvas. Choose “Show all the data” to see where points can go.");
  }
  let hasSaved = false;
  const stroke = TOOLS[state.editor.tool](start, (points) => {
    editDrawing({ points }, hasSaved);
    hasSaved = true;
  });
  stroke(start);
  return stroke;
}

/** @param {HTMLCanvasElement} canvas @param {PointerEvent} down */
function startPointerStroke(canvas, down) {
  if (down.button !== 0 || !down.isPrimary) return;
  down.preventDefault();
  getPlotBox().focus({ preventScroll: true, focusVisible: false });
  canvas.setPointerCapture(down.pointerId);
  let position = getPointerPosition(down, getVisibleBounds());
  const stroke = startStroke(position);
  // The spray runs on a timer, so that its density does not depend on the mouse's event rate.
  const sprayTimer = state.editor.tool === "spray" ? setInterval(() => stroke(position), SPRAY.intervalMs) : undefined;
  const controller = new AbortController();
  const handleMove = (/** @type {PointerEvent} */ event) => {
    if (event.pointerId !== down.pointerId) return;
    position = getPointerPosition(event, getVisibleBounds());
    if (!sprayTimer) stroke(position);
  };
  const handleRelease = (/** @type {PointerEvent} */ event) => {
    if (event.pointerId !== down.pointerId) return;
    controller.abort();
    clearInterval(sprayTimer);
  };
  canvas.addEventListener("pointermove", handleMove, { signal: controller.signal });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, handleRelease, { signal: controller.signal });
  }
}

/** @param {(position: Position | null) => void} moveCursor */
function initKeyboard(moveCursor) {
  const box = getPlotBox();
  /** The cursor, in percent of the plot from its bottom left. */
  let percentages = [50, 50];
  /** A move that Enter started, and will end. @type {Stroke | null} */
  let activeMove = null;
  const announce = createAnnouncer();

  function getPosition() {
    const [left, right, bottom, top] = getVisibleBounds();
    return { x: left + (percentages[0] / 100) * (right - left), y: bottom + (percentages[1] / 100) * (top - bottom) };
  }

  /** @param {KeyboardEvent} event */
  function handleKeyDown(event) {
    if (!isToolActive() || event.target !== box || event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = getArrowDirection(event);
    if (direction) {
      percentages = percentages.map((value, axis) =>
        clamp(value + direction[axis] * (event.shiftKey ? 10 : 2), 0, 100),
      );
      activeMove?.(getPosition());
    } else if (event.key === "Enter" || event.key === " ") {
      const stroke = activeMove ? null : startStroke(getPosition());
      activeMove = state.editor.tool === "move" ? stroke : null;
    } else if (/^[1-9]$/.test(event.key) && Number(event.key) <= getDrawing().classes.length) {
      activeMove = null;
      selectClass(Number(event.key) - 1);
    } else return;
    event.preventDefault();
    moveCursor(getPosition());
    const [x, y] = Object.values(getPosition()).map((value) => formatNumber(value));
    announce(() => `Cursor at x ${x}, y ${y}, class ${getDrawing().classes[getSelectedClass()]}.`);
  }

  box.addEventListener("keydown", handleKeyDown, { capture: true });
  box.addEventListener("focus", () => box.matches(":focus-visible") && moveCursor(getPosition()));
  box.addEventListener("blur", () => {
    activeMove = null;
    moveCursor(null);
  });
  subscribe(() => {
    const helpId = isToolActive() ? "cursor-keys" : "plot-keys";
    if (box.getAttribute("aria-describedby") !== helpId) box.setAttribute("aria-describedby", helpId);
  });
}
