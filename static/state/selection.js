// What the user has selected: the data set, and the sample that the forest is queried on.

import { formatNumber } from "../lib/format.js";
import { navigate } from "./history.js";
import { getDefaults, pickSettings, settings, state, update } from "./store.js";

export const NO_QUERY = { spot: "", point: null, case: "" };

/**
 * Switch to other data, with the same forest settings. Back returns to the previous data.
 * @param {string} dataset @param {Params} changes
 */
export function selectDataset(dataset, changes = {}, fragment = "") {
  // `features` and `ccp_alpha` are reset, because their scales depend on the data.
  const values = {
    ...getDefaults("data", "view"),
    ...pickSettings("curve", "build"),
    features: null,
    ccp_alpha: 0,
    dataset,
    ...changes,
  };
  navigate(values, fragment);
}

/** On a slice, the plot then passes through that row. @param {number} row */
export const selectRow = (row) =>
  update({ ...NO_QUERY, point: row, row: state.result?.response.slice_row ? row : null });

export const clearQuery = () => update(NO_QUERY);

/** Whether `case` describes a sample with the columns that are on the screen. */
export const hasCustomSample = () =>
  settings.case !== "" && Boolean(state.result?.data.case_lengths.includes(settings.case.split(",").length));

/** The number that a spreadsheet shows for a row. @param {number} row from 1 */
export const getRowNumber = (row) => state.result?.data.row_numbers?.[row - 1] ?? row;

/** @param {number} row from 1 */
export const formatRowNumber = (row) => formatNumber(getRowNumber(row));

/** The settings that define the query sample, or null. A row that the data lacks is no selection. */
export function getQueryParams() {
  const { rows = 0, held_out = 0 } = state.result?.data ?? {};
  const point = settings.point && settings.point <= rows + held_out ? settings.point : null;
  return point || settings.spot || hasCustomSample() ? { ...pickSettings("row", "spot", "case"), point } : null;
}

export const isDarkTheme = () => (settings.theme === "auto" ? state.prefersDark : settings.theme === "dark");

/** What any image of the forest depends on, apart from its size. */
export const getPlotParams = () => ({
  ...pickSettings("data", "forest", "zoom", "row", "case", "background"),
  dark: isDarkTheme(),
  keep_aspect: true,
});
