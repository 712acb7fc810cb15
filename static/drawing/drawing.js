// The drawing and its undo history. The link's fragment mirrors it.

import { createUpload } from "../api/client.js";
import { setNotice } from "../lib/notices.js";
import { selectDataset } from "../state/selection.js";
import { settings, state, subscribe, update } from "../state/store.js";
import { isControlAllowed } from "../state/visibility.js";
import { decodeFragment, encodeFragment, encodeJson, FragmentError, quantizePosition } from "./formats.js";
import { loadDrawing, saveDrawing } from "./storage.js";

const MAX_UNDO_STEPS = 200;
export const NOTICE_TIMEOUT_MS = 8000;
/** @type {Drawing} */
const BLANK_DRAWING = { bounds: [0, 10, 0, 10], classes: ["blue", "orange"], points: [] };

export function initDrawing() {
  let isFromLesson = false;
  state.editor.drawing = loadDrawing();
  // A link, a lesson, Back and Forward all change the drawing through the fragment.
  subscribe(() => {
    if (!isDrawingShown()) {
      if (isFromLesson) state.editor.drawing = loadDrawing();
      state.editor.fragment = null;
    } else if (state.fragment !== state.editor.fragment) {
      if (getDrawing().points.length && state.fragment !== encodeFragment(getDrawing())) pushUndoStep();
      setDrawing(readFragment(), state.fragment);
    }
    isFromLesson = isDrawingShown() && Boolean(settings.lesson);
  });
}

export const getDrawing = () => state.editor.drawing ?? BLANK_DRAWING;

export const isDrawingShown = () => settings.dataset === "drawn";

/** A link that hides the tools makes the drawing read-only. */
export const isEditable = () => isDrawingShown() && isControlAllowed("draw");

/** Whether clicks and keys in the plot edit the drawing. */
export const isToolActive = () => isEditable() && state.editor.tool !== "look";

/** @param {Partial<Drawing>} changes @param {boolean} continuesEdit whether one undo also reverts the previous edit */
export function editDrawing(changes, continuesEdit = false) {
  if (!isDrawingShown()) return; // Back was pressed during a stroke
  if (!continuesEdit) pushUndoStep();
  showDrawing({ ...getDrawing(), ...changes });
}

/** @param {"undo" | "redo"} direction */
export function stepHistory(direction) {
  const { stacks } = state.editor;
  const drawing = stacks[direction].pop();
  if (!drawing) return;
  stacks[direction === "undo" ? "redo" : "undo"].push(getDrawing());
  showDrawing(drawing);
}

export const resumeDrawing = () => selectDataset("drawn", {}, setDrawing(getDrawing()));

/** Start from the synthetic points on screen, if they have classes; otherwise from the last drawing. */
export function startDrawing() {
  const data = state.result?.data;
  if (data?.generated && data.label.categories) {
    if (getDrawing().points.length)
      setNotice("drawing-kept", "Undo brings back your earlier drawing.", NOTICE_TIMEOUT_MS);
    pushUndoStep();
    state.editor.drawing = convertToDrawing(data, data.label.categories);
  }
  resumeDrawing();
}

/** @param {Drawing} drawing @returns {string} its fragment */
function setDrawing(drawing, fragment = encodeFragment(drawing)) {
  Object.assign(state.editor, { drawing, fragment });
  state.uploads.drawn = createUpload(new Blob([encodeJson(drawing)]));
  return fragment;
}

/** @param {Drawing} drawing */
function showDrawing(drawing) {
  setNotice("drawing");
  saveDrawing(drawing);
  // Rows are numbered from the first point, so the selected number may now mean another point.
  update({ point: null }, setDrawing(drawing));
}

function pushUndoStep() {
  const { stacks, drawing } = state.editor;
  if (drawing || isDrawingShown()) stacks.undo = [...stacks.undo.slice(1 - MAX_UNDO_STEPS), getDrawing()];
  stacks.redo = [];
}

/** @param {DataDescription} data @param {string[]} classes @returns {Drawing} */
function convertToDrawing({ frame, marks: { x, y, label: labels, count } }, classes) {
  const bounds = /** @type {Bounds} */ (frame.map((value) => Number(value.toPrecision(3))));
  const points = labels.flatMap((label, index) =>
    Array(count[index]).fill({ ...quantizePosition({ x: x[index], y: y[index] }, bounds), label }),
  );
  return { bounds, classes, points };
}

function readFragment() {
  setNotice("drawing");
  try {
    return state.fragment ? decodeFragment(state.fragment) : BLANK_DRAWING;
  } catch (error) {
    if (!(error instanceof FragmentError)) throw error;
    setNotice("drawing", error.message);
    return BLANK_DRAWING;
  }
}
