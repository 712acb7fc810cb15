// The drawing's controls: the tool, the class, undo and download.

import { renderMarker } from "../charts/markers.js";
import { downloadFile, getElement, html, onClick, queryAll, setChildren, setText } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { setNotice } from "../lib/notices.js";
import { config, emitChange, settings, state, subscribe } from "../state/store.js";
import * as editor from "./drawing.js";
import { encodeCsv } from "./formats.js";

export function initDrawingToolbar() {
  const toolInputs = /** @type {HTMLInputElement[]} */ (queryAll("#tool-picker input"));
  const nameInput = /** @type {HTMLInputElement} */ (getElement("class-name"));
  let wasShown = false;

  subscribe(() => {
    const [isShown, { points, classes }] = [editor.isDrawingShown(), editor.getDrawing()];
    if (wasShown && !isShown && points.length && !settings.lesson) {
      const text = "Your drawing is kept: go Back, or choose it in the list of tables.";
      setNotice("drawing-kept", text, editor.NOTICE_TIMEOUT_MS);
    }
    if (!wasShown && !isShown) return;
    wasShown = isShown;
    getElement("draw-tools").hidden = !isShown;
    getElement("draw-here").hidden = isShown;
    renderClasses(classes, nameInput);
    for (const input of toolInputs) input.checked = input.value === state.editor.tool;
    setText("tool-help", toolInputs.find(({ checked }) => checked)?.dataset.help ?? "");
    setText("drawing-size", `${formatCount(points.length, "point")}, kept in this page's link.`);
    const enabled = {
      undo: state.editor.stacks.undo.length,
      redo: state.editor.stacks.redo.length,
      "clear-drawing": points.length,
      "save-drawing": points.length,
      "add-class": classes.length < config.colors.length,
      "remove-class": classes.length > 1,
    };
    for (const [id, isEnabled] of Object.entries(enabled)) getElement(id).toggleAttribute("disabled", !isEnabled);
  });

  for (const id of ["draw", "draw-here"]) {
    onClick(id, () => {
      if (!editor.isDrawingShown()) editor.startDrawing();
      selectClass(state.editor.classIndex);
      toolInputs[0].focus({ preventScroll: true });
    });
  }
  for (const input of toolInputs) {
    input.addEventListener("click", () => {
      state.editor.tool = input.value;
      emitChange();
    });
  }
  nameInput.addEventListener("change", () => renameClass(nameInput));
  onClick("add-class", addClass);
  onClick("remove-class", () => {
    removeClass();
    queryAll("#class-picker :checked")[0].focus({ preventScroll: true });
  });
  onClick("undo", () => editor.stepHistory("undo"));
  onClick("redo", () => editor.stepHistory("redo"));
  onClick("clear-drawing", () => {
    editor.editDrawing({ points: [] });
    selectClass(state.editor.classIndex);
    getElement("undo").focus({ preventScroll: true }); // Clear is now disabled
  });
  onClick("save-drawing", () =>
    downloadFile(`data:text/csv;charset=utf-8,${encodeURIComponent(encodeCsv(editor.getDrawing()))}`, "drawing.csv"),
  );
  addEventListener("keydown", handleUndoShortcut);
}

/** Undo may have removed the selected class. */
export const getSelectedClass = () => Math.min(state.editor.classIndex, editor.getDrawing().classes.length - 1);

/** Selecting a class also selects a tool that adds points. @param {number} classIndex */
export function selectClass(classIndex) {
  Object.assign(state.editor, { classIndex, tool: state.editor.tool === "spray" ? "spray" : "add" });
  emitChange();
}

/** The file reader may merge names that differ only in letter case. @param {string} name */
const isNameInUse = (name, ignoredIndex = -1) =>
  editor
    .getDrawing()
    .classes.some((other, index) => index !== ignoredIndex && other.toLowerCase() === name.toLowerCase());

function addClass() {
  const { classes } = editor.getDrawing();
  let name = config.colorNames[classes.length];
  for (let number = classes.length + 1; !name || isNameInUse(name); number++) name = `class ${number}`;
  editor.editDrawing({ classes: [...classes, name] });
  selectClass(classes.length);
}

function removeClass() {
  const [{ classes, points }, removed] = [editor.getDrawing(), getSelectedClass()];
  editor.editDrawing({
    classes: classes.toSpliced(removed, 1),
    points: points
      .filter(({ label }) => label !== removed)
      .map((point) => (point.label > removed ? { ...point, label: point.label - 1 } : point)),
  });
}

/** @param {HTMLInputElement} input */
function renameClass(input) {
  const [name, index] = [input.value.trim().replace(/\s+/g, " "), getSelectedClass()];
  if (isNameInUse(name, index)) setNotice("drawing", `Another class is called “${name}”. Choose another name.`);
  else if (name) editor.editDrawing({ classes: editor.getDrawing().classes.with(index, name) });
  input.value = editor.getDrawing().classes[index];
}

/** @param {string[]} classes @param {HTMLInputElement} nameInput */
function renderClasses(classes, nameInput) {
  const [picker, selected] = [getElement("class-picker"), getSelectedClass()];
  const renderOption = (/** @type {number} */ index) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name: "class", onclick: () => selectClass(index) }),
      renderMarker(index),
    );
  // A click elsewhere commits a new name; the radio button under that click must not be replaced.
  if (picker.children.length !== classes.length) setChildren(picker, ...[...classes.keys()].map(renderOption));
  queryAll("input", picker).forEach((radio, index) => {
    Object.assign(radio, { checked: index === selected, ariaLabel: classes[index], title: classes[index] });
  });
  // Half-typed text stays until the selected class's name changes.
  if (nameInput.defaultValue !== classes[selected]) nameInput.value = nameInput.defaultValue = classes[selected];
}

/** @param {KeyboardEvent} event */
function handleUndoShortcut(event) {
  const key = event.key?.toLowerCase();
  const isTyping = /** @type {Element} */ (event.target).closest("dialog, textarea, [type=text], [type=number]");
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping || !editor.isEditable()) return;
  event.preventDefault();
  editor.stepHistory(key === "y" || event.shiftKey ? "redo" : "undo");
}
