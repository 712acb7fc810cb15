// Helpers for building the page. Strings always become text nodes, never HTML.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, Value | undefined | ((event: never) => unknown)>} Attributes */

const PAINT_TIMEOUT_MS = 50;
/** How long work below the viewport waits for the work in view. */
export const OFFSCREEN_DELAY_MS = 200;

/** @param {string} id */
export const getElement = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector @param {ParentNode} root */
export const queryAll = (selector, root = document) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @param {string} id @param {(event: MouseEvent) => unknown} listener */
export const onClick = (id, listener) => getElement(id).addEventListener("click", listener);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes a function under "onclick" listens for clicks
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  populateElement(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @template {Element} Created
 * @param {Created} element @param {Attributes} attributes @param {Child[]} children
 */
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...dropFalsy(children));
  return element;
}

/**
 * Keyboard focus stays on the child with the same `data-key`.
 * @param {Element} element @param {Child[]} children
 */
export function setChildren(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...dropFalsy(children));
  if (key) queryAll(`[data-key="${key}"]`, element)[0]?.focus({ preventScroll: true });
}

/** Writing even unchanged text would force a layout. @param {string} id @param {string} text */
export function setText(id, text) {
  if (getElement(id).textContent !== text) getElement(id).textContent = text;
}

/** @param {Child[]} children */
const dropFalsy = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** A memo of `getThemeColor`, because reading a computed style forces a style recalculation. @type {Record<string, string>} */
const themeColors = {};

/** A theme color, as canvases and Plotly need it. @param {string} name */
export function getThemeColor(name) {
  const root = document.documentElement;
  const key = `${root.dataset.theme} ${name}`;
  themeColors[key] ||= getComputedStyle(root).getPropertyValue(`--${name}`).trim();
  return themeColors[key];
}

/** @param {Element} element */
export const isBelowViewport = (element) => element.getBoundingClientRect().top > innerHeight;

/**
 * Size a canvas for the screen's resolution and clear it. The context draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function resetCanvas(canvas, width, height, ratio = devicePixelRatio) {
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(ratio, ratio);
  return context;
}

/** An arrow key's direction as [right, up], or undefined for another key. @param {KeyboardEvent} event */
export const getArrowDirection = ({ key }) =>
  ({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] })[key];

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Resolves once the next frame has been painted, or after a timeout, because a hidden page has no frames. */
export const waitForPaint = () =>
  Promise.race([new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))), sleep(PAINT_TIMEOUT_MS)]);

/** Load an image before it replaces another, so that there is no blank between them. @param {string} src */
export const preloadImage = (src) => new Promise((onload, onerror) => html("img", { onload, onerror, src }));

/** @param {string} url @param {string} fileName */
export const downloadFile = (url, fileName) => html("a", { href: url, download: fileName }).click();
