// The pinned forest: its settings, and its card beside the current forest's.

import { setText } from "../lib/dom.js";
import { readSettings } from "../state/history.js";
import { formatQuery } from "../state/query.js";
import { config, getDefaults, pickSettings, settings, state } from "../state/store.js";
import { renderForests, showCards } from "./forest-cards.js";

// If one of these differs, the zoom and the slice refer to other columns.
const COLUMN_SETTINGS = ["x", "y", "label", "columns", "train", "sheet", "header_row"];

/** Identifies the open file; empty for other data. */
const getFileId = () => (settings.dataset === "file" ? state.fragment : "");

/** `dataset` is written even at its default, because a pin without it follows the current data settings. */
export function formatPin() {
  const query = formatQuery({ ...pickSettings("data", "forest"), dataset: null });
  const file = getFileId() && new URLSearchParams({ _file: getFileId() });
  return [`dataset=${settings.dataset}`, query, file].filter(Boolean).join("&");
}

/** The pinned data and forest settings. The data settings apply only to the data set that they were pinned on. */
export function readPin() {
  const values = readSettings(settings.pin);
  const fileId = new URLSearchParams(settings.pin).get("_file") ?? "";
  const hasOwnData = values.dataset === settings.dataset && fileId === getFileId();
  const defaults = hasOwnData ? getDefaults("data", "forest") : getDefaults("forest");
  const entries = Object.entries(defaults).map(([name, value]) => [name, values[name] ?? value]);
  /** @type {Params} */
  const pinned = { ...pickSettings("data"), ...Object.fromEntries(entries) };
  return { pinned, isFromOtherData: "dataset" in values && !hasOwnData };
}

/** The settings in which `values` differs from `other`. @param {Params} values @param {Params} other */
export function describeDifferences(values, other) {
  /** @type {Params} */
  const datasetDefaults = { ...config.syntheticDatasets[settings.dataset] };
  /** @param {string} name */
  function describeSetting(name) {
    const value = values[name] ?? datasetDefaults[name] ?? (name === "max_leaves" ? "unlimited" : "");
    const [title, unit = ""] = config.settings[name].title.toLowerCase().split(", ");
    return `${title} ${{ true: "on", false: "off", "": "auto" }[String(value)] ?? value}${unit}`;
  }
  const names = Object.keys(values).filter((name) => values[name] !== other[name]);
  return names.map(describeSetting).join(", ");
}

/** @type {import("./panel.js").RenderPanel} */
export async function renderPinned(fetchJson, data, width) {
  if (!settings.pin) {
    setText("compare-note", "Pin this forest, then change a setting to see the two side by side.");
    return showCards();
  }
  const [current, { pinned, isFromOtherData }] = [pickSettings("data", "forest"), readPin()];
  const differences = describeDifferences(current, pinned);
  const hasSameData = !describeDifferences(pickSettings("data"), pinned);
  const comparison = hasSameData ? "The same data, under both settings." : "The pinned forest keeps its own data.";
  const note = differences ? comparison : "Now change a setting.";
  setText(
    "compare-note",
    isFromOtherData ? "Pinned on other data: its forest settings are fitted to this data." : note,
  );
  const view = COLUMN_SETTINGS.some((name) => pinned[name] !== current[name]) ? getDefaults("view") : {};
  // The main plot's grid, so that the pinned forest keeps the confident fraction that it had there.
  const grid = {
    grid: state.result?.response.grid.width ?? null,
    grid_height: data.is_curve ? null : (state.result?.response.grid.height ?? null), // a curve's grid is one line
  };
  await renderForests(fetchJson, data, width, [
    [["Pinned", describeDifferences(pinned, current)].filter(Boolean).join(": "), { ...pinned, ...view, ...grid }],
    [["Now", differences].filter(Boolean).join(": "), { ...current, ...grid }],
  ]);
}
