// What a panel's downloads and its table of numbers contain.

import { queryAll } from "../lib/dom.js";

/**
 * @typedef {(Value | undefined)[][]} Table a header, then the rows
 * @typedef {object} Export
 * @property {() => Table} getTable
 * @property {() => string} [getSvg] replaces the default SVG, which is the panel as it is displayed
 */

/** @type {WeakMap<Element, Export>} */
const exportsByElement = new WeakMap();

/**
 * The export lasts until `element` is hidden or removed.
 * @param {Element} element a panel, or anything inside one @param {Export} source
 */
export function setExport(element, source) {
  element.toggleAttribute("data-export", true);
  exportsByElement.set(element, source);
}

/** In document order. @param {HTMLElement} panel */
export const listExports = (panel) =>
  [panel, ...queryAll("[data-export]", panel)]
    .filter((element) => element.getClientRects().length > 0)
    .flatMap((element) => exportsByElement.get(element) ?? []);
