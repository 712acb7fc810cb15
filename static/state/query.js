// Settings to and from query strings. tests/setting_cases.json holds this parser and the server's to the same rules.

import { config } from "./store.js";

// Parameters that mail programs, social sites and caches add to a link.
const THIRD_PARTY_NAME = /^(_|utm_|mc_|ref$|.*id$)/;

/** A query string without the defaults, and without names that start with "_". @param {Params} values */
export function formatQuery(values) {
  const pairs = Object.entries(values)
    .filter(([name, value]) => value != null && name[0] !== "_" && value !== config.settings[name]?.default)
    .map(([name, value]) => [name, String(typeof value === "boolean" ? Number(value) : value)]);
  return new URLSearchParams(pairs).toString().replaceAll("%2C", ",");
}

/** A setting's value, or undefined if `text` is invalid. @param {string} name @param {string} text */
export function parseSetting(name, text) {
  const schema = config.settings[name];
  if (schema.enum) return schema.enum.includes(text) ? text : undefined;
  if (schema.type === "boolean") return /^(1|true)$/i.test(text) ? true : /^(0|false)$/i.test(text) ? false : undefined;
  if (schema.type === "string") {
    const matches = text.length <= (schema.maxLength ?? Infinity) && new RegExp(schema.pattern ?? "").test(text);
    return matches && (!schema.isBounds || !text || areValidBounds(parseNumbers(text))) ? text : undefined;
  }
  if (!text.trim()) return schema.default === null ? null : undefined;
  const value = /^[-+ \d.e]{1,40}$/i.test(text) ? Number(text) : NaN;
  const isInRange = value >= (schema.minimum ?? 0) && value <= (schema.maximum ?? 0);
  return isInRange && (schema.type === "number" || Number.isInteger(value)) ? value : undefined;
}

/** @param {number[]} bounds */
const areValidBounds = ([left, right, bottom, top]) =>
  [right - left, top - bottom].every((span) => span > 0 && span < Infinity);

/** @param {string} text */
export const parseNumbers = (text) => text.split(",").map(Number);

/** @param {string} name @param {string} text */
export const formatValidationError = (name, text) =>
  `Could not use ${name}=${text.slice(0, 40)}: it must be ${config.settings[name].allowed}.`;

/** Whether a link can hold a setting of this name. @param {string} name */
export const isLinkSetting = (name) => Object.hasOwn(config.settings, name) && config.settings[name].part !== "request";

/** The valid settings in a query string, and a message for each other one. @param {string} query */
export function parseQuery(query) {
  /** @type {Record<string, Value>} */
  const values = {};
  const errors = [];
  for (const [name, text] of new URLSearchParams(query)) {
    const value = isLinkSetting(name) ? parseSetting(name, text) : undefined;
    if (value !== undefined) values[name] = value;
    else if (isLinkSetting(name)) errors.push(formatValidationError(name, text));
    else if (!THIRD_PARTY_NAME.test(name)) errors.push(`There is no setting ${name.slice(0, 40)}.`);
  }
  return { values, errors };
}
