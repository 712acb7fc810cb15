// Drawing the matrix of trees against rows. CSS gives the canvas its size, and the labels scale with its font.

import { getLabelColor } from "../charts/markers.js";
import { getThemeColor, resetCanvas } from "../lib/dom.js";
import { settings } from "../state/store.js";

/** The column and the row of the selection; out of range if there is none. @param {VotesResponse} votes */
export const findSelectedCell = ({ rows, first_tree }) => [
  rows.indexOf(settings.point ?? 0),
  (settings.tree ?? 0) - first_tree,
];

/** The trees' cells lie right of `left`, from `top` to `bottom`. @param {HTMLCanvasElement} canvas */
export function measureMatrix(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const em = parseFloat(getComputedStyle(canvas).fontSize);
  const [left, top, stripHeight, gap] = [6.2, 1.3, 1.2, 0.3].map((length) => Math.round(length * em));
  return { width, height, em, left, top, stripHeight, gap, bottom: height - 2 * (gap + stripHeight) };
}

/** @param {HTMLCanvasElement} canvas @param {DataDescription} data @param {VotesResponse} votes */
export function drawMatrix(canvas, data, votes) {
  const { width, height, em, left, top, stripHeight, gap, bottom } = measureMatrix(canvas);
  const context = resetCanvas(canvas, width, height);
  const getX = (/** @type {number} */ column) => Math.round(left + (column * (width - left)) / votes.rows.length);
  const getY = (/** @type {number} */ tree) => Math.round(top + (tree * (bottom - top)) / votes.loss.length);
  /** @param {number} column @param {number} y @param {number} cellHeight @param {string} color */
  const drawCell = (column, y, cellHeight, color, opacity = 1) => {
    Object.assign(context, { fillStyle: color, globalAlpha: opacity });
    context.fillRect(getX(column), y, getX(column + 1) - getX(column), cellHeight);
    context.globalAlpha = 1;
  };
  const [inBagColors, oobColors] = ["in-bag", "oob"].map((kind) =>
    [`${kind}-right`, `${kind}-wrong`].map(getThemeColor),
  );
  /** @param {(number | null)[]} losses @param {(column: number) => boolean} isOob @param {number} y */
  const drawRow = (losses, isOob, y, cellHeight = stripHeight) => {
    for (const [column, loss] of losses.entries()) {
      if (loss === null) continue;
      const [rightColor, wrongColor] = isOob(column) ? oobColors : inBagColors;
      if (loss < 1) drawCell(column, y, cellHeight, rightColor);
      if (loss > 0) drawCell(column, y, cellHeight, wrongColor, loss);
    }
  };

  for (const [column, label] of votes.y_true.entries()) {
    drawCell(column, 0, top - gap, getLabelColor({ ...data, is_curve: false }, label));
  }
  for (const [tree, losses] of votes.loss.entries()) {
    drawRow(losses, (column) => votes.oob_mask[tree][column], getY(tree), getY(tree + 1) - getY(tree));
  }
  drawRow(votes.forest_loss, () => false, bottom + gap);
  drawRow(votes.oob_loss, () => true, height - stripHeight);

  const font = `${em}px ${getComputedStyle(canvas).fontFamily}`;
  Object.assign(context, { font, textAlign: "right", textBaseline: "middle", fillStyle: getThemeColor("muted") });
  const labels = {
    [data.label.categories ? "class" : "value"]: (top - gap) / 2,
    [`tree ${votes.first_tree + votes.loss.length - 1}`]: bottom - stripHeight / 2,
    [`tree ${votes.first_tree}`]: top + stripHeight / 2,
    forest: bottom + gap + stripHeight / 2,
    "out-of-bag": height - stripHeight / 2,
  };
  for (const [text, y] of Object.entries(labels)) context.fillText(text, left - gap, y, left - gap);

  Object.assign(context, { strokeStyle: getThemeColor("text"), lineWidth: 1.5 });
  const [column, tree] = findSelectedCell(votes);
  if (column >= 0) context.strokeRect(getX(column) - 1, 1, getX(column + 1) - getX(column) + 2, height - 2);
  if (votes.loss[tree]) context.strokeRect(left, getY(tree) - 1, width - left - 1, getY(tree + 1) - getY(tree) + 2);
}
