// Logarithmic sliders: the conversion between a position and a setting's value.

import { config, state } from "../state/store.js";

/**
 * `firstText` and `lastText` give that end of the slider a value outside the scale.
 * @typedef {{ low: number, high: number, isInteger?: boolean, firstText?: string, lastText?: string }} LogScale
 */

/** @param {string} name @returns {LogScale} */
function getScale(name) {
  const { minimum = 1, slider = 1 } = config.settings[name];
  if (name === "max_leaves") return { low: minimum, high: slider, isInteger: true, lastText: "" };
  if (name !== "ccp_alpha") return { low: minimum, high: slider, isInteger: true };
  // No split removes more impurity than the root has: the target's variance, or about 0.5 for classes.
  const data = state.result?.data;
  if (!data || data.label.categories) return { low: 1e-4, high: slider, firstText: "0" };
  const variance = computeVariance(data.marks.label) || 1;
  return { low: variance * 1e-5, high: variance, firstText: "0" };
}

/** @param {number[]} values */
function computeVariance(values) {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
}

/** @param {HTMLInputElement} input */
export const isLogSlider = (input) => input.type === "range" && Boolean(config.settings[input.name].logarithmic);

/** The value at a logarithmic slider's position, as text. @param {HTMLInputElement} input */
export function readLogSlider(input) {
  const { low, high, isInteger, firstText, lastText } = getScale(input.name);
  const fraction = Number(input.value) / Number(input.max);
  const value = Number((low * (high / low) ** fraction).toPrecision(2));
  return (
    (fraction === 0 ? firstText : fraction === 1 ? lastText : null) ?? String(isInteger ? Math.round(value) : value)
  );
}

/** The position of `value`; "" is the last. @param {HTMLInputElement} input @param {Value} value */
export function getLogPosition(input, value) {
  // Neighboring positions can share a value. Moving between them would trap the arrow keys.
  if (readLogSlider(input) === String(value)) return Number(input.value);
  const { low, high } = getScale(input.name);
  const fraction = value === "" ? 1 : Math.log(Number(value) / low) / Math.log(high / low);
  return Math.round(Math.max(fraction, 0) * Number(input.max));
}
