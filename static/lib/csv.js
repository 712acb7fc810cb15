// Writing CSV that is safe to open in a spreadsheet.

/**
 * A spreadsheet evaluates text that starts like a formula, so such text gets a leading apostrophe.
 * Text that already has one gets another, because the file reader removes the first.
 * @param {string} text
 */
export const escapeFormula = (text) =>
  /^['\s]*[-+=@]/.test(text) && !Number.isFinite(Number(text)) ? `'${text}` : text;

/** @param {string} text */
export const quoteCell = (text) => `"${text.replaceAll('"', '""')}"`;

/** @param {Value | undefined} value */
function formatCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = escapeFormula(value);
  return /[",;\t\r\n]/.test(text) ? quoteCell(text) : text;
}

/** @param {(Value | undefined)[][]} rows */
export const formatCsv = (rows) => rows.map((row) => `${row.map(formatCell).join(",")}\n`).join("");
