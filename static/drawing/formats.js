// A drawing as a link's fragment, as CSV, and as JSON for the server.
// Stored links must open in every later release: version 1, as docs/drawing.md specifies it, never changes.

import { computeChecksum } from "../lib/checksum.js";
import { escapeFormula, quoteCell } from "../lib/csv.js";
import { clamp } from "../lib/format.js";
import { config } from "../state/store.js";

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
// Along each axis. Coarser steps would make points tie, and change the forest of a synthetic data set.
const STEPS = 250_000;
const MAX_NAME_LENGTH = 40;

/** Its message is for the user. */
export class FragmentError extends Error {}

/** @param {number} value @param {number} low @param {number} high */
const toStep = (value, low, high) => clamp(Math.round(((value - low) / (high - low)) * STEPS), 0, STEPS);

/** @param {number} step @param {number} low @param {number} high */
const fromStep = (step, low, high) => Number(((low * (STEPS - step) + high * step) / STEPS).toPrecision(10));

/** The nearest position that a link can hold, so that it gives the same forest. @param {Position} position @param {Bounds} bounds */
export const quantizePosition = ({ x, y }, [left, right, bottom, top]) => ({
  x: fromStep(toStep(x, left, right), left, right),
  y: fromStep(toStep(y, bottom, top), bottom, top),
});

/** @param {number} step */
const encodeStep = (step) => DIGITS[step >> 12] + DIGITS[(step >> 6) & 63] + DIGITS[step & 63];

/** @param {string} digits */
const decodeDigits = (digits) => [...digits].reduce((value, digit) => 64 * value + DIGITS.indexOf(digit), 0);

/** Over the decoded values, since mail programs rewrite percent-escapes. @param {URLSearchParams} fields */
function computeFieldChecksum(fields) {
  const text = ["frame", "class", "points"].flatMap((name) => fields.getAll(name)).join("\n");
  return computeChecksum(new TextEncoder().encode(text));
}

/** @param {Drawing} drawing */
export function encodeFragment({ bounds, classes, points }) {
  const [left, right, bottom, top] = bounds;
  const fields = new URLSearchParams([
    ["v", "1"],
    ["frame", String(bounds)],
    ...classes.map((name) => ["class", name]),
  ]);
  const encoded = points.map(
    ({ x, y, label }) => encodeStep(toStep(x, left, right)) + encodeStep(toStep(y, bottom, top)) + DIGITS[label],
  );
  fields.set("points", encoded.join(""));
  fields.set("check", computeFieldChecksum(fields));
  return fields.toString().replaceAll("%2C", ",");
}

/** @param {string} fragment @returns {Drawing} */
export function decodeFragment(fragment) {
  const fields = new URLSearchParams(fragment);
  if (Number(fields.get("v")) > 1) {
    throw new FragmentError("The drawing in this link was made by a later release. Open it in a newer playground.");
  }
  const bounds = /** @type {Bounds} */ ((fields.get("frame") ?? "").split(",").map(Number));
  const [left, right, bottom, top] = bounds;
  const classes = fields.getAll("class");
  const encoded = fields.get("points") ?? "";
  const steps = [...encoded.matchAll(/([\w-]{3})([\w-]{3})([\w-])/g)].map((point) => point.slice(1).map(decodeDigits));
  const checks = [
    fields.get("v") === "1" && fields.has("points") && fields.get("check") === computeFieldChecksum(fields),
    bounds.length === 4 && bounds.every((value) => Math.abs(value) < 1e100) && left < right && bottom < top,
    classes.length > 0 && classes.length <= config.colors.length,
    classes.every((name) => name && name.length <= MAX_NAME_LENGTH),
    steps.length * 7 === encoded.length && steps.length <= config.maxDrawnPoints,
    steps.every(([x, y, label]) => Math.max(x, y) <= STEPS && label < classes.length),
  ];
  if (!checks.every(Boolean)) {
    throw new FragmentError("The drawing in this link is damaged, perhaps cut short. Ask for the whole link again.");
  }
  const points = steps.map(([x, y, label]) => ({ x: fromStep(x, left, right), y: fromStep(y, bottom, top), label }));
  return { bounds, classes, points };
}

/** @param {DrawnPoint[]} points */
export const convertToColumns = (points) => ({
  x: points.map(({ x }) => x),
  y: points.map(({ y }) => y),
  label: points.map(({ label }) => label),
});

/** @param {Drawing} drawing */
export const encodeJson = ({ bounds, classes, points }) =>
  JSON.stringify({ frame: bounds, classes, ...convertToColumns(points) });

/** A leading apostrophe also keeps a name from being read as a missing value. @param {string} name */
const formatClassCell = (name) =>
  quoteCell(config.missingMarkers.includes(name.replace(/^'+/, "")) ? `'${name}` : escapeFormula(name));

/** The byte order mark tells Excel that this is UTF-8. @param {Drawing} drawing */
export function encodeCsv({ classes, points }) {
  // The reader restores the order of the default names, and so their colors. Other names need their numbers.
  const width = classes.every((name, index) => name === config.colorNames[index]) ? 3 : 4;
  const rows = points.map(({ x, y, label }) => [x, y, formatClassCell(classes[label]), label + 1]);
  const lines = [["x", "y", "class", "class number"], ...rows].map((row) => `${row.slice(0, width)}\r\n`);
  return `\ufeff${lines.join("")}`;
}
