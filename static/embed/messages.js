// Messages to and from the parent page, which may be anyone's. See docs/embedding.md.

import { formatValidationError, isLinkSetting, parseSetting } from "../state/query.js";
import { selectDataset } from "../state/selection.js";
import { config, settings, subscribe, update } from "../state/store.js";
import { initFullPageLink, initSizing } from "./sizing.js";

/** @param {string} type @param {object} content */
const postToParent = (type, content = {}) =>
  parent !== window && parent.postMessage({ type: `forest:${type}`, ...content }, "*");

export function initEmbed() {
  /** @type {object | undefined} */
  let lastDrawn;
  let lastHeight = 0;
  let hasShownFile = false;

  initFullPageLink();
  const scheduleMeasurement = initSizing((height) => {
    // Even a panel's height reveals something about a file: its number of columns, or the shape of a tree.
    // Panels keep their content for a moment after the data changes, so heights stay private from then on.
    if (height === lastHeight || hasShownFile) return;
    lastHeight = height;
    postToParent("height", { height });
  });
  if (parent === window) return;

  subscribe(() => {
    hasShownFile ||= settings.dataset === "file";
  });
  document.addEventListener("forest:drawn", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    // Scores, and settings such as the zoom or a custom sample, would reveal a visitor's own data.
    lastDrawn = detail.settings.dataset in config.descriptions ? detail : { private: true };
    postToParent("drawn", lastDrawn);
  });
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (data?.type === "forest:set") {
      const { applied, refused } = validateSettings(data.settings);
      if (applied.dataset && applied.dataset !== settings.dataset) selectDataset(String(applied.dataset), applied);
      else update(applied);
      postToParent("reply", { id: data.id, applied, refused });
    } else if (data?.type === "forest:get") {
      if (lastDrawn) postToParent("drawn", lastDrawn);
      lastHeight = 0;
      scheduleMeasurement();
    }
  });
  postToParent("ready");
}

/** Each value is validated as the text that it would be in a link. @param {unknown} requested */
function validateSettings(requested) {
  /** @type {Params} */
  const applied = {};
  /** @type {[string, string][]} */
  const errors = [];
  if (Object.getPrototypeOf(requested ?? {}) !== Object.prototype) {
    return { applied, refused: { settings: "settings must be an object, such as {trees: 5}." } };
  }
  for (const [name, given] of Object.entries(requested ?? {})) {
    if (!isLinkSetting(name)) errors.push([name, `There is no setting ${name.slice(0, 40)}.`]);
    else if (given && typeof given === "object") errors.push([name, formatValidationError(name, "(an object)")]);
    else {
      const text = String(given ?? "");
      const value = parseSetting(name, text);
      if (value === undefined) errors.push([name, formatValidationError(name, text)]);
      else applied[name] = value;
    }
  }
  return { applied, refused: Object.fromEntries(errors) };
}
