// Selecting a table, and the columns on its axes.

import { getElement, html, onClick, queryAll } from "../lib/dom.js";
import { setNotice } from "../lib/notices.js";
import { selectDataset } from "../state/selection.js";
import { addListener, config, getDefaults, pickSettings, settings, state, subscribe, update } from "../state/store.js";
import { initAxisPickers } from "./column-pickers.js";
import { getCurrentFile, getLinkedFingerprint, removeCurrentFile, selectFile } from "./file.js";

const FILE_PREFIX = "file:";

/** @param {import("./preview.js").OpenPreview} openPreview @param {() => void} resumeDrawing */
export function initTablePicker(openPreview, resumeDrawing) {
  const picker = /** @type {HTMLSelectElement} */ (getElement("table-picker"));
  const drawnOption = picker.options[picker.length - 1];
  const showAxes = initAxisPickers(["axis-x", "axis-y"].map(getElement), changeDataSettings);
  /** @type {TableDescription | undefined} */
  let renderedTable;
  let renderedKey = "";

  picker.addEventListener("change", () => {
    if (picker.value === "drawn") resumeDrawing();
    else if (picker.value.startsWith(FILE_PREFIX)) selectFile(picker.value.slice(FILE_PREFIX.length));
    else selectDataset(picker.value);
  });
  onClick("open-preview", () => {
    const file = getCurrentFile();
    openPreview({
      title: file?.name ?? picker.selectedOptions[0].text,
      dataSettings: pickSettings("data"),
      upload: file?.upload,
      onAccept: changeDataSettings,
      onError: (message) => setNotice("file", message),
      onRemove: file?.fingerprint ? removeCurrentFile : undefined,
    });
  });

  addListener("result", () => {
    const table = state.result?.data.table;
    if (!table || table === renderedTable) return;
    renderedTable = table;
    showAxes(table);
    getElement("train-on").hidden = table.used.length <= 2;
  });
  subscribe(() => {
    const { dataset } = settings;
    const isTable =
      (dataset in config.descriptions && !(dataset in config.syntheticDatasets)) ||
      !!getCurrentFile() ||
      !!config.providedModel;
    const hasDrawing = dataset === "drawn" || Boolean(state.editor.drawing?.points.length);
    const files = [...state.fileEntries.values()]
      .sort((first, second) => first.name.localeCompare(second.name))
      .map(({ fingerprint, name }) => [FILE_PREFIX + fingerprint, name]);
    const key = JSON.stringify([dataset, isTable, hasDrawing, files, getLinkedFingerprint()]);
    if (key === renderedKey) return;
    renderedKey = key;
    // Safari lists hidden options, so they are disabled too.
    Object.assign(drawnOption, { hidden: !hasDrawing, disabled: !hasDrawing });
    picker.length = drawnOption.index + 1;
    picker.append(...files.map(([value, name]) => html("option", { value }, name)));
    const selected = dataset === "file" ? FILE_PREFIX + getLinkedFingerprint() : dataset;
    picker.value = isTable || dataset === "drawn" ? selected : "";
    for (const description of queryAll("[data-table]")) {
      description.hidden = !isTable || description.dataset.table !== dataset || getLinkedFingerprint() === "";
    }
    getElement("axes").hidden = !isTable;
  });
}

/**
 * Positions in the old plot mean nothing in the new one. A custom sample does, while the columns are the same.
 * @param {Params} changes
 */
function changeDataSettings(changes) {
  const changed = Object.keys(changes).filter((name) => settings[name] !== changes[name]);
  const kept = changed.every((name) => name === "x" || name === "y") ? ["curve", "case"] : ["curve"];
  if (changed.length) update({ ...getDefaults("view"), ...pickSettings(...kept), ...changes });
}
