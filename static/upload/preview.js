// The dialog that shows how a table was parsed, and lets the user select other columns.

import { ApiError, fetchEndpoint } from "../api/client.js";
import { getElement, html, onClick, queryAll, setChildren, setText } from "../lib/dom.js";
import { formatCount, formatNumber } from "../lib/format.js";
import { setNotice } from "../lib/notices.js";
import { initAxisPickers, renderColumnOptions } from "./column-pickers.js";
import { initReadingOptions } from "./reading.js";

/**
 * @typedef {object} PreviewRequest
 * @property {string} title
 * @property {Params} dataSettings
 * @property {Upload} [upload]
 * @property {(dataSettings: Params) => void} onAccept
 * @property {(message: string) => void} onError called if the table cannot be read at all
 * @property {() => void} [onRemove]
 */
/** @typedef {(request: PreviewRequest) => Promise<void>} OpenPreview */

const TABLE_ELEMENT_IDS = ["preview-summary", "preview-notes", "preview-selection", "preview-scroll"];

/** @returns {OpenPreview} */
export function initPreview() {
  const dialog = /** @type {HTMLDialogElement} */ (getElement("preview"));
  const [targetPicker, taskPicker] = /** @type {HTMLSelectElement[]} */ (
    ["preview-label", "preview-task"].map(getElement)
  );
  const showAxes = initAxisPickers(["preview-x", "preview-y"].map(getElement), changeSettings);
  const showReading = initReadingOptions(changeSettings);
  /** Replaced at each change, which marks responses to the previous one as stale. @type {PreviewRequest} */
  let current;

  /** @param {Params} changes */
  function changeSettings(changes) {
    current = { ...current, dataSettings: { ...current.dataSettings, ...changes } };
    loadPreview();
  }

  /** Resolves to the response, if it was rendered. */
  async function loadPreview() {
    const request = current;
    dialog.ariaBusy = "true";
    try {
      const preview = await fetchEndpoint("preview", request.dataSettings, request.upload);
      if (request !== current) return null;
      const { file, table, error } = preview;
      showReading(file, request.dataSettings);
      showError(error ?? "");
      for (const id of TABLE_ELEMENT_IDS) getElement(id).hidden = !table;
      if (table) {
        renderTable(table);
        taskPicker.value = table.regression ? "regression" : "classification";
        showAxes(table);
      }
      return preview;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (request === current) (dialog.open ? showError : request.onError)(error.message);
      return null;
    } finally {
      if (request === current) dialog.ariaBusy = "false";
    }
  }

  getElement("preview-columns").addEventListener("change", () => {
    const used = /** @type {HTMLInputElement[]} */ (queryAll("#preview-columns :checked")).map(({ value }) =>
      Number(value),
    );
    const [x, y] = [current.dataSettings.x, current.dataSettings.y].map((axis) =>
      used.includes(Number(axis)) ? axis : null,
    );
    // An empty list would mean all columns; the target alone means none.
    changeSettings({ columns: used.join(",") || targetPicker.value, x, y });
  });
  targetPicker.addEventListener("change", () =>
    changeSettings({ label: Number(targetPicker.value), task: "auto", x: null, y: null }),
  );
  taskPicker.addEventListener("change", () => changeSettings({ task: taskPicker.value }));
  // A column called "Noise" must not be a second control with that accessible name once the dialog has closed.
  dialog.addEventListener("close", () => dialog.open || setChildren(getElement("preview-columns")));
  for (const id of ["preview-close", "preview-cancel", "preview-accept", "remove-file"])
    onClick(id, () => dialog.close());
  onClick("preview-accept", () => current.onAccept(current.dataSettings));
  onClick("remove-file", () => current.onRemove?.());

  return async (request) => {
    dialog.close();
    current = request;
    const preview = await loadPreview();
    if (!preview) return;
    const { file, table } = preview;
    const hasSkippedCells = file?.skipped_columns.length || file?.rows.some(({ role }) => role === "skipped");
    getElement("preview-reading").toggleAttribute("open", Boolean(!table || hasSkippedCells));
    setNotice("file");
    setText("preview-title", request.title);
    getElement("remove-file").hidden = !request.onRemove;
    dialog.showModal();
    getElement("preview-scroll").scrollTo(0, 0);
  };
}

/** @param {string} message empty if there is no error */
function showError(message) {
  setText("preview-error", message);
  getElement("preview-accept").toggleAttribute("disabled", Boolean(message));
}

/** @param {TablePreview} preview */
function renderTable(preview) {
  const { row_count, columns, used, label, notes, is_target_inferred } = preview;
  const excludedCount = columns.length - used.length - 1;
  setChildren(
    getElement("preview-summary"),
    `${formatCount(row_count, "row")}. The forest will predict `,
    html("b", {}, columns[label - 1].name),
    ` from ${formatCount(used.length, "column")}${excludedCount ? `, leaving out ${formatNumber(excludedCount)}` : ""}.`,
    is_target_inferred && " That label is a guess.",
  );
  setChildren(getElement("preview-notes"), ...notes.map((note) => html("li", {}, note)));
  renderColumnOptions(getElement("preview-label"), columns, label);
  setChildren(getElement("preview-columns"), ...columns.map((_, index) => renderColumnRow(preview, index + 1)));
}

/** @param {TablePreview} preview @param {number} column */
function renderColumnRow(preview, column) {
  const { name, categories, missing, unfit: exclusionReason } = preview.columns[column - 1];
  const [isTarget, isUsed] = [column === preview.label, preview.used.includes(column)];
  const checkbox = { type: "checkbox", value: column, checked: isUsed, disabled: isTarget, "data-key": column };
  const type = categories ? formatCount(categories, "category", "categories") : "numbers";
  const status = !isTarget && !isUsed && exclusionReason ? `Left out: ${exclusionReason}` : type;
  return html(
    "tr",
    { class: isTarget ? "label" : !isUsed && "unused" },
    html("th", { scope: "row" }, html("label", {}, html("input", checkbox), name, isTarget && html("b", {}, "label"))),
    html("td", {}, status, missing > 0 && status === type && `; ${formatNumber(missing)} missing`),
    html("td", {}, preview.first_rows[column - 1].map((cell) => cell || "?").join(" · ")),
  );
}
