// A panel's numbers as a table, and its downloads: SVG, PNG and CSV.

import { listExports } from "../charts/export.js";
import { formatCsv } from "../lib/csv.js";
import {
  downloadFile,
  getElement,
  getThemeColor,
  html,
  onClick,
  resetCanvas,
  setChildren,
  setText,
} from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";
import { settings } from "../state/store.js";
import { renderPanelSvg } from "./panel-svg.js";

/** @typedef {import("../charts/export.js").Table} Table */

const MAX_DISPLAYED_CELLS = 5000; // per table; the CSV has them all
const PNG_PIXEL_RATIO = 2;
const MAX_PNG_SIDE = 16_000; // browsers limit a canvas's side and area
const MAX_PNG_PIXELS = 16_000_000;

/** @returns {(panel: HTMLElement) => void} opens the dialog */
export function initExportDialog() {
  const dialog = /** @type {HTMLDialogElement} */ (getElement("export-dialog"));
  /** @type {HTMLElement} */
  let panel;
  /** @type {Table[]} */
  let tables = [];

  const getSvg = () =>
    listExports(panel)
      .find(({ getSvg }) => getSvg)
      ?.getSvg?.() ?? renderPanelSvg(panel);
  /** @param {string} url @param {string} extension */
  const download = (url, extension) =>
    downloadFile(url, `forest-${settings.dataset}-${panel.dataset.panel}.${extension}`);
  /** @param {string} text @param {string} type */
  const createUrl = (text, type) => URL.createObjectURL(new Blob([text], { type }));

  onClick("export-svg", () => download(createUrl(getSvg(), "image/svg+xml"), "svg"));
  onClick("export-png", async () => download(await convertToPng(getSvg()), "png"));
  // Excel needs the byte order mark to read UTF-8.
  onClick("export-csv", () => download(createUrl(`\ufeff${tables.map(formatCsv).join("\n")}`, "text/csv"), "csv"));
  onClick("export-close", () => dialog.close());
  dialog.addEventListener("close", () => setChildren(getElement("export-tables")));

  return (source) => {
    panel = source;
    tables = listExports(panel)
      .map(({ getTable }) => getTable())
      .filter((table) => table.length > 1);
    setText("export-heading", panel.querySelector("h2")?.textContent ?? "Comparison");
    const hint = !tables.length && html("p", { class: "hint" }, "This panel shows no numbers yet.");
    setChildren(getElement("export-tables"), hint, ...tables.flatMap(renderTable));
    getElement("export-csv").toggleAttribute("disabled", !tables.length);
    dialog.showModal();
  };
}

/** @param {Table} table */
function renderTable([header, ...rows]) {
  const displayed = rows.slice(0, Math.ceil(MAX_DISPLAYED_CELLS / header.length));
  const renderCell = (/** @type {Value | undefined} */ value) =>
    html("td", {}, typeof value === "number" ? formatNumber(value, 5) : String(value ?? ""));
  const counts = `the first ${formatNumber(displayed.length)} of ${formatNumber(rows.length)} rows`;
  return [
    displayed.length < rows.length && html("p", { class: "help" }, `These are ${counts}. The CSV has them all.`),
    html(
      "table",
      {},
      html("thead", {}, html("tr", {}, ...header.map((title) => html("th", { scope: "col" }, String(title))))),
      html("tbody", {}, ...displayed.map((row) => html("tr", {}, ...row.map(renderCell)))),
    ),
  ];
}

/** @param {string} svgText @returns {Promise<string>} a data URL */
async function convertToPng(svgText) {
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(svgText)}` });
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const limits = [MAX_PNG_SIDE / Math.max(width, height), Math.sqrt(MAX_PNG_PIXELS / (width * height))];
  const canvas = html("canvas");
  const context = resetCanvas(canvas, width, height, Math.min(PNG_PIXEL_RATIO, ...limits));
  context.fillStyle = getThemeColor("background");
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return canvas.toDataURL();
}
