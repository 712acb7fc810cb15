// Putting a lesson's own text on the page.

import { queryAll } from "../lib/dom.js";

/**
 * @template {HTMLElement} Target
 * @param {Target} element @param {string} markup from lessons.json, in which the parser has escaped the author's tags
 */
export function setProse(element, markup) {
  element.innerHTML = markup;
  // Other sites open beside the lesson, and not inside an embed's frame.
  for (const link of queryAll("a:not([href^='?'])", element)) link.setAttribute("target", "_blank");
  return element;
}

/** The attributes of an element that holds a lesson's text. The page around it is English. @param {Lesson} lesson */
export const getLocale = ({ language = "en", direction }) => ({ lang: language, dir: direction ?? "auto" });
