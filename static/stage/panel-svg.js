// A panel as it is displayed, redrawn as plain SVG. Unlike a foreignObject, that opens in slides and image editors.

import { getThemeColor, queryAll, svg } from "../lib/dom.js";

const MARGIN = 12; // pixels
const CONTROLS = `.panel-tools, .control, .visually-hidden, .hoverlayer, .heading :is(button, label.row),
  .row > button, .segments label:not(:has(:checked)), input:is([type=radio], [type=checkbox], [type=range])`;
const FONT_PROPERTIES = ["font-family", "font-size", "font-weight", "font-style", "letter-spacing"];
const SVG_PROPERTIES = [
  ...["fill", "fill-opacity", "opacity", "display", "visibility", "paint-order", "vector-effect"],
  ...["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"],
];
const SVG_TEXT_PROPERTIES = [...SVG_PROPERTIES, ...FONT_PROPERTIES, "text-anchor", "dominant-baseline"];
const TRANSPARENT = "rgba(0, 0, 0, 0)";

/** @param {HTMLElement} panel */
export function renderPanelSvg(panel) {
  const { x, y, width: panelWidth } = panel.getBoundingClientRect();
  const [width, height] = [panelWidth, panel.scrollHeight].map((length) => Math.ceil(length + 2 * MARGIN));
  // Everything is drawn in viewport coordinates.
  const box = { x: x - MARGIN, y: y - panel.scrollTop - MARGIN, width, height };
  const background = svg("rect", { ...box, fill: getThemeColor("background") });
  const viewBox = Object.values(box).join(" ");
  const root = svg("svg", { width, height, viewBox }, background, ...convertChildren(panel));
  return new XMLSerializer().serializeToString(root);
}

/** @param {Element} element @returns {Element[]} */
const convertChildren = (element) =>
  [...element.childNodes].flatMap((node) => {
    if (node instanceof Text) return convertText(node, getComputedStyle(element));
    return node instanceof Element && !node.matches(CONTROLS) ? convertElement(node) : [];
  });

/** @param {Element} element @returns {Element[]} */
function convertElement(element) {
  const style = getComputedStyle(element);
  if (style.display === "contents") return convertChildren(element);
  if (!element.checkVisibility({ visibilityProperty: true })) return [];
  const { x, y, width, height } = element.getBoundingClientRect();
  const box = { x, y, width, height };
  let content = convertContent(element, box, style);
  // A nested svg clips its content.
  if (style.overflowY !== "visible")
    content = [svg("svg", { ...box, viewBox: [x, y, width, height].join(" ") }, ...content)];
  const parts = [...convertBox(box, style), ...content];
  return style.opacity === "1" ? parts : [svg("g", { opacity: style.opacity }, ...parts)];
}

/** @param {Element} element @param {Position & Size} box @param {CSSStyleDeclaration} style */
function convertContent(element, box, style) {
  const renderImage = (/** @type {string} */ href) => svg("image", { ...box, href, preserveAspectRatio: "none" });
  if (element instanceof SVGSVGElement) return [cloneSvg(element, box)];
  if (element instanceof HTMLImageElement) return [renderImage(element.src)];
  if (element instanceof HTMLCanvasElement) return [renderImage(element.toDataURL())];
  if (element instanceof HTMLInputElement || element instanceof HTMLSelectElement) {
    const text = element instanceof HTMLInputElement ? element.value : element.selectedOptions[0]?.text;
    return [renderText(text, box.x + parseFloat(style.paddingLeft), box, style)];
  }
  return convertChildren(element);
}

/** The background, and the border or a shadow that serves as one. @param {Position & Size} box @param {CSSStyleDeclaration} style */
function convertBox(box, style) {
  const [, ringColor, ringWidth] = style.boxShadow.match(/^(.+?\)) 0px 0px 0px ([\d.]+)px/) ?? [];
  const [top, bottom] = [style.borderTopWidth, style.borderBottomWidth].map(parseFloat);
  const stroke = top && bottom ? style.borderTopColor : ringColor;
  const fill = style.backgroundColor === TRANSPARENT ? "none" : style.backgroundColor;
  const radius = style.borderTopLeftRadius.endsWith("%") ? Infinity : parseFloat(style.borderTopLeftRadius);
  const rx = Math.min(radius, box.width / 2, box.height / 2);
  // A stroke is centered on its outline, but a border lies inside its box.
  const inset = bottom ? top / 2 : 0;
  const outline = { x: box.x + inset, y: box.y + inset, width: box.width - 2 * inset, height: box.height - 2 * inset };
  const dashes = style.borderTopStyle === "dashed" && 2 * top;
  const parts =
    stroke || fill !== "none"
      ? [
          svg("rect", {
            ...outline,
            rx: rx - inset,
            fill,
            stroke,
            "stroke-dasharray": dashes,
            "stroke-width": ringWidth ?? top,
          }),
        ]
      : [];
  if (!top || bottom) return parts;
  const line = { d: `M${box.x} ${box.y + top / 2}h${box.width}`, stroke: style.borderTopColor, "stroke-width": top };
  return [...parts, svg("path", { ...line, "stroke-dasharray": style.borderTopStyle !== "solid" && top })];
}

/** The copy has no style sheets, so it gets the computed styles. @param {SVGSVGElement} source @param {Position & Size} box */
function cloneSvg(source, box) {
  const copy = /** @type {SVGSVGElement} */ (source.cloneNode(true));
  const [sources, copies] = [source, copy].map((root) => [root, ...queryAll("*", root)]);
  for (const [index, element] of sources.entries()) {
    const style = getComputedStyle(element);
    for (const name of element.matches("text, tspan") ? SVG_TEXT_PROPERTIES : SVG_PROPERTIES) {
      copies[index].style.setProperty(name, style.getPropertyValue(name));
    }
  }
  for (const control of queryAll(CONTROLS, copy)) control.remove();
  for (const [name, value] of Object.entries({ ...box, overflow: "visible" })) copy.setAttribute(name, String(value));
  return copy;
}

/** One text element per line, at the position where the browser wrapped it. @param {Text} node @param {CSSStyleDeclaration} style */
function convertText(node, style) {
  /** @type {{ box: DOMRect, text: string }[]} */
  const lines = [];
  const range = new Range();
  for (const { 0: character, index } of node.data.matchAll(/./gsu)) {
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const box = [...range.getClientRects()].at(-1);
    const line = lines.at(-1);
    if (box && line && Math.abs(line.box.y - box.y) < 1) line.text += character;
    else if (box && character.trim()) lines.push({ box, text: character });
  }
  return lines.map(({ box, text }) => renderText(text, box.x, box, style));
}

/** @param {string} text @param {number} x @param {Position & Size} lineBox @param {CSSStyleDeclaration} style */
function renderText(text, x, lineBox, style) {
  const font = Object.fromEntries(FONT_PROPERTIES.map((name) => [name, style.getPropertyValue(name)]));
  const baseline = lineBox.y + lineBox.height / 2 + 0.35 * parseFloat(style.fontSize);
  return svg("text", { x, y: baseline, fill: style.color, ...font }, text);
}
