// The part of the preview that shows a file's raw cells, and the options that correct how they are read.

import { getElement, html, setChildren } from "../lib/dom.js";

const ROLE_NAMES = { header: "Header", data: "Data", skipped: "Skipped" };
// Column numbers may mean other columns once the sheet or its header changes.
const NO_COLUMN_CHOICES = { label: null, task: "auto", columns: "", x: null, y: null };

/**
 * @param {(changes: Params) => void} onChange
 * @returns {(file: ReadReport | null, dataSettings: Params) => void} shows how a file was read
 */
export function initReadingOptions(onChange) {
  const [sheet, encoding, headerRow, decimal] = /** @type {HTMLInputElement[]} */ (
    ["sheet", "encoding", "header-row", "decimal"].map((name) => getElement(`preview-${name}`))
  );
  sheet.addEventListener("change", () => onChange({ ...NO_COLUMN_CHOICES, sheet: sheet.value, header_row: null }));
  encoding.addEventListener("change", () => onChange({ encoding: encoding.value }));
  decimal.addEventListener("change", () => onChange({ decimal: decimal.value }));
  headerRow.addEventListener("change", () =>
    onChange({ ...NO_COLUMN_CHOICES, header_row: headerRow.value ? headerRow.valueAsNumber : null }),
  );

  return (file, dataSettings) => {
    getElement("preview-reading").hidden = !file;
    setChildren(getElement("preview-cells"), file && file.rows.length > 0 && renderCells(file));
    if (!file) return;
    setChildren(sheet, ...file.sheets.map((name) => html("option", { value: name }, name)));
    sheet.value = file.sheets[file.sheet - 1] ?? "";
    encoding.value = String(dataSettings.encoding ?? "");
    decimal.value = String(dataSettings.decimal ?? "auto");
    headerRow.value = String(dataSettings.header_row ?? file.header_row ?? (file.rows.length ? 0 : ""));
    sheet.parentElement?.toggleAttribute("hidden", !file.sheets.length);
    encoding.parentElement?.toggleAttribute("hidden", file.sheets.length > 0);
  };
}

/** @param {ReadReport} file */
function renderCells({ rows, skipped_columns }) {
  const width = Math.max(...rows.map(({ cells }) => cells.length));
  const rendered = rows.flatMap(({ number, role, cells }, index) => [
    index > 0 && number > rows[index - 1].number + 1 && html("tr", {}, html("td", { colspan: width + 1 }, "⋮")),
    html(
      "tr",
      { class: role },
      html("th", { scope: "row" }, `${number} ${ROLE_NAMES[role]}`),
      ...Array.from({ length: width }, (_, column) =>
        html("td", { class: skipped_columns.includes(column) && "skipped" }, cells[column]),
      ),
    ),
  ]);
  return html("table", {}, html("tbody", {}, ...rendered));
}
