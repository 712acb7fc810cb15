// The text under a downloaded plot. It is read from the page's legend and caption, so that the two always agree.

import { getGlyph } from "../charts/markers.js";
import { getElement, getThemeColor, html } from "../lib/dom.js";
import { config } from "../state/store.js";

/**
 * An unbreakable part of a line. `draw` has its origin at the left edge and the vertical center.
 * @typedef {{ width: number, draw: (context: CanvasRenderingContext2D) => void }} Token
 */

const LINE_HEIGHT = 1.45; // as a multiple of the font size
const SWATCH_WIDTH = 36; // pixels

/**
 * Wrap the legend, `summary` and the caption to `width`.
 * @param {string} summary @param {number} width @param {number} fontSize
 * @returns {{ height: number, draw: (context: CanvasRenderingContext2D, left: number, top: number) => void }}
 */
export function layOutFooter(summary, width, fontSize) {
  const font = `${fontSize}px ${getComputedStyle(document.body).fontFamily}`;
  const measuringContext = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
  measuringContext.font = font;
  const spaceWidth = measuringContext.measureText(" ").width;

  /** @param {string} text @returns {Token} */
  const createTextToken = (text, color = getThemeColor("text")) => ({
    width: measuringContext.measureText(text).width,
    draw: (context) => Object.assign(context, { fillStyle: color }).fillText(text, 0, 0),
  });

  /** A word that is wider than a line is split in halves. @param {string} word @returns {Token[]} */
  function tokenizeWord(word) {
    const [token, characters] = [createTextToken(word), [...word]];
    if (token.width <= width || characters.length < 2) return [token];
    const secondHalf = characters.splice(characters.length >> 1);
    return [characters.join(""), secondHalf.join("")].flatMap(tokenizeWord);
  }

  /** @param {string | null} text */
  const tokenizeText = (text) => (text?.match(/\S+/g) ?? []).flatMap(tokenizeWord);

  let classIndex = 0;
  /** @param {Node} node a child of a legend entry @returns {Token[]} */
  function tokenizeNode(node) {
    if (!(node instanceof Element)) return tokenizeText(node.textContent);
    if (node.matches(".line")) return [createLineToken(getComputedStyle(node))];
    if (node.matches(".ramp > i")) return [createRampToken(getComputedStyle(node), fontSize)];
    if (!node.matches(".class > :first-child")) return tokenizeText(node.textContent);
    const label = classIndex++;
    return [createTextToken(getGlyph(label), config.colors[label])];
  }

  // A paragraph is a list of groups, and a group stays on one line if it fits.
  const paragraphs = [
    [...getElement("legend").children].map((entry) => [...entry.childNodes].flatMap(tokenizeNode)),
    [tokenizeText(summary)],
    [tokenizeText(getElement("caption").textContent)],
  ];
  /** @type {{ token: Token, x: number, lineIndex: number }[]} */
  const positioned = [];
  let lineIndex = -1;
  for (const groups of paragraphs) {
    let x = Infinity;
    for (const group of groups) {
      if (group.reduce((end, token) => end + token.width + spaceWidth, x) > width) x = Infinity;
      for (const token of group) {
        if (x + token.width > width) [x, lineIndex] = [0, lineIndex + 1];
        positioned.push({ token, x, lineIndex });
        x += token.width + spaceWidth;
      }
      x += fontSize;
    }
  }

  return {
    height: Math.ceil((lineIndex + 1.5) * LINE_HEIGHT * fontSize),
    draw(context, left, top) {
      for (const { token, x, lineIndex } of positioned) {
        context.save();
        Object.assign(context, { font, textBaseline: "middle" });
        context.translate(left + x, top + (lineIndex + 0.5) * LINE_HEIGHT * fontSize);
        token.draw(context);
        context.restore();
      }
    },
  };
}

/** @param {CSSStyleDeclaration} style @returns {Token} */
const createLineToken = ({ borderTopColor, borderTopStyle, borderTopWidth }) => ({
  width: SWATCH_WIDTH,
  draw(context) {
    Object.assign(context, { strokeStyle: borderTopColor, lineWidth: parseFloat(borderTopWidth) });
    context.setLineDash(borderTopStyle === "dashed" ? [6, 4] : []);
    context.stroke(new Path2D(`M0 0h${SWATCH_WIDTH}`));
  },
});

/** @param {CSSStyleDeclaration} style @param {number} fontSize @returns {Token} */
const createRampToken = ({ backgroundImage }, fontSize) => ({
  width: SWATCH_WIDTH,
  draw(context) {
    const gradient = context.createLinearGradient(0, 0, SWATCH_WIDTH, 0);
    const colors = backgroundImage.match(/rgba?\(.*?\)/g) ?? [];
    for (const [index, color] of colors.entries()) gradient.addColorStop(index / (colors.length - 1), color);
    context.fillStyle = gradient;
    context.fillRect(0, -0.4 * fontSize, SWATCH_WIDTH, 0.8 * fontSize);
  },
});
