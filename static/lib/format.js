// Formatting numbers and scores.

const SIGNIFICANT_FORMATS = [1, 2, 3, 4, 5, 6].map(
  (digits) => new Intl.NumberFormat("en", { maximumSignificantDigits: digits }),
);
const INTEGER_FORMAT = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @param {number} value */
export function formatNumber(value, digits = 3) {
  const magnitude = Math.abs(value);
  const isExtreme = magnitude >= 1e12 || (magnitude > 0 && magnitude < 1e-4);
  const format = magnitude >= 10 ** digits ? INTEGER_FORMAT : SIGNIFICANT_FORMATS[digits - 1];
  return (isExtreme ? value.toExponential(digits - 1) : format.format(value + 0)).replace(/^-/, "−");
}

/** Rounding never turns "nearly all" into 100%, or "a few" into 0%. @param {number} fraction */
export function formatPercent(fraction, decimals = 0) {
  const text = (100 * fraction).toFixed(decimals);
  const resolution = 10 ** -decimals;
  if (Number(text) === 100 && fraction < 1 - 1e-9) return `>${(100 - resolution).toFixed(decimals)}%`;
  if (Number(text) === 0 && fraction > 1e-9) return `<${resolution.toFixed(decimals)}%`;
  return `${Number(text) === 100 ? 100 : text}%`;
}

/** Accuracy, or R² for a regression. @param {number | null | undefined} value @param {DataDescription} data */
export function formatScore(value, data) {
  if (value == null) return "none";
  return data.label.categories ? formatPercent(value, 1) : value.toFixed(3).replace("-", "−");
}

/** @param {DataDescription} data */
export const getMetricName = (data) => (data.label.categories ? "accuracy" : "R²");

/** @param {ForestResponse} response @param {"training" | "oob" | "test"} kind */
export const getScore = (response, kind) => response[`${kind}_${response.classes ? "accuracy" : "r2"}`];

/** @param {number} count @param {string} noun */
export const formatCount = (count, noun, plural = `${noun}s`) =>
  `${formatNumber(count)} ${count === 1 ? noun : plural}`;

/** A number, or the category that it encodes. @param {Axis} axis @param {number | null} value */
export function formatAxisValue({ categories }, value) {
  if (value == null) return "missing";
  return categories ? categories[clamp(Math.round(value), 0, categories.length - 1)] : formatNumber(value);
}

/** Like `formatAxisValue`, but unrounded, for comparison with a threshold. @param {Axis} axis @param {number | null} value */
export const formatExactAxisValue = (axis, value) =>
  value == null || axis.categories ? formatAxisValue(axis, value) : String(value).replace(/^-/, "−");

/** @param {number} value @param {number} min @param {number} max */
export const clamp = (value, min, max) => Math.min(Math.max(value, min), max);
