// Selecting a table's columns from lists, beside the plot and in the preview alike.

import { html, setChildren } from "../lib/dom.js";

/**
 * Columns are numbered from 1.
 * @param {HTMLElement} select @param {ColumnSummary[]} columns @param {number | undefined} selected
 * @param {number[]} [listed] the columns to offer; by default, all
 */
export function renderColumnOptions(select, columns, selected, listed) {
  const options = columns.map(
    ({ name }, index) => (!listed || listed.includes(index + 1)) && html("option", { value: index + 1 }, name),
  );
  setChildren(select, ...options);
  Object.assign(select, { value: String(selected) });
}

/**
 * @param {HTMLElement[]} selects for the x axis and the y axis
 * @param {(axes: Params) => void} onChange receives the settings `x` and `y`
 * @returns {(table: TableDescription) => void} shows a table's axes
 */
export function initAxisPickers(selects, onChange) {
  /** @type {number[]} */
  let axes = [];
  selects.forEach((select, axis) => {
    select.addEventListener("change", () => {
      const column = Number(/** @type {HTMLSelectElement} */ (select).value);
      // Selecting the other axis's column swaps the two.
      const other = axes[1 - axis] === column ? axes[axis] : axes[1 - axis];
      axes = axis ? [other, column] : [column, other];
      onChange({ x: axes[0] ?? null, y: axes[1] ?? null });
    });
  });
  return (table) => {
    axes = table.axes;
    selects.forEach((select, axis) => {
      renderColumnOptions(select, table.columns, axes[axis], table.used);
      // With one feature, the target is on the y axis.
      select.toggleAttribute("disabled", table.used.length <= axis);
    });
  };
}
