// Each tree's vote on one sample: a tile with its number and its prediction. A click selects that tree.

import { getArrowDirection, html, queryAll, svg } from "../lib/dom.js";
import { formatNumber, formatPercent } from "../lib/format.js";
import { config, settings, update } from "../state/store.js";
import { getOutline, renderClassName, renderMarker } from "./markers.js";

export const VOTES_PER_PAGE = 60;

/** Probabilities have two decimals, as on the tiles. @param {DataDescription} data @param {number} sum */
export const formatSum = (data, sum) => formatNumber(data.label.categories ? Number(sum.toFixed(2)) : sum, 6);

/** On the stage, the votes stay in view. @param {number} tree */
const selectTree = (tree) => update({ tree, node: "", tab: settings.focus ? settings.tab : "trees" });

/** @param {SpotResponse} query @param {number} index of a tree */
const isDimmed = ({ point }, index) => Boolean(point?.oob_total) && !point?.oob_mask[index];

/**
 * `output` is the class whose probability the tiles show, or 0 for a regression.
 * @param {DataDescription} data @param {SpotResponse} query
 * @param {{ output: number, page: number, turnPage: (step: number) => void }} view
 */
export function renderVoteTiles(data, query, { output, page, turnPage }) {
  const { categories } = data.label;
  const first = page * VOTES_PER_PAGE;
  const predictions = query.tree_predictions.slice(first, first + VOTES_PER_PAGE);
  const tiles = predictions.map((_, offset) => renderTile(data, query, first + offset, output));
  (tiles.find(({ ariaPressed }) => ariaPressed === "true") ?? tiles[0]).tabIndex = 0;
  const subject = categories ? ["probability of ", renderClassName(data, output)] : ["prediction"];
  const sum = formatSum(
    data,
    predictions.reduce((subtotal, values) => subtotal + values[output], 0),
  );
  const style = `--column-count: ${Math.ceil(Math.sqrt(2.4 * tiles.length))}`; // on the stage
  const isPaged = query.total.tree_count > VOTES_PER_PAGE;
  const range = `Trees ${formatNumber(first + 1)}–${formatNumber(first + tiles.length)}`;
  /** @param {number} step @param {string} title @param {string} symbol @param {boolean} disabled */
  const renderPageButton = (step, title, symbol, disabled) => {
    const attributes = { class: "quiet", "data-key": symbol, title, "aria-label": title, disabled };
    return isPaged && html("button", { ...attributes, onclick: () => turnPage(step) }, symbol);
  };
  return html(
    "div",
    { class: `tree-votes ${categories ? "" : "regression"}`, "aria-live": "off" },
    html(
      "div",
      { class: "row" },
      html(
        "p",
        { class: "help" },
        "Each tree's ",
        ...subject,
        `. ${isPaged ? range : "They"} add up to `,
        html("b", {}, sum),
        ".",
      ),
      renderPageButton(-1, "Earlier votes", "‹", page === 0),
      renderPageButton(1, "Later votes", "›", first + tiles.length === query.total.tree_count),
    ),
    html(
      "div",
      { class: "tiles", style, role: "toolbar", "aria-label": "Each tree's vote", onkeydown: moveFocus },
      ...tiles,
    ),
  );
}

/** @param {DataDescription} data @param {SpotResponse} query @param {number} index of a tree @param {number} output */
function renderTile({ label: { categories } }, query, index, output) {
  const [tree, values] = [index + 1, query.tree_predictions[index]];
  const text = categories ? String(Number(values[output].toFixed(2))) : formatNumber(values[0], 4);
  const labels = categories ? [...values.keys()].filter((label) => values[label] > 0) : [];
  const probabilities = labels.map((label) => `${categories?.[label]} ${formatPercent(values[label])}`);
  const title = `Tree ${tree}: ${probabilities.join(", ") || text}${isDimmed(query, index) ? "; in-bag" : ""}`;
  const segments = labels.map((label) =>
    html("i", { style: `flex: ${values[label] * 1000}; background: ${config.colors[label]}` }),
  );
  const attributes = {
    class: isDimmed(query, index) && "in-bag",
    "data-key": `vote-${tree}`,
    "data-tree": tree,
    "aria-label": title,
    "aria-pressed": String(tree === settings.tree),
    title,
    tabindex: -1,
    onclick: () => selectTree(tree),
  };
  return html(
    "button",
    attributes,
    html("small", {}, String(tree), categories && renderMarker(query.tree_y_pred[index])),
    html("b", {}, text),
    categories && html("span", { class: "stack" }, ...segments),
  );
}

/** The tiles are one tab stop. @param {KeyboardEvent} event */
function moveFocus(event) {
  const [direction, grid] = [getArrowDirection(event), /** @type {HTMLElement} */ (event.currentTarget)];
  if (!direction) return;
  event.preventDefault();
  const tiles = queryAll("button", grid);
  const columnCount = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  tiles[tiles.indexOf(/** @type {HTMLElement} */ (event.target)) + direction[0] - direction[1] * columnCount]?.focus();
}

/** A regression's trees along a number line, with their mean marked. @param {SpotResponse} query @param {number} widthEm */
export function renderNumberLine(query, widthEm) {
  const { tree_y_pred: votes, y_pred } = query;
  const [low, high, width] = [Math.min(...votes), Math.max(...votes), 14 * widthEm];
  const scaleX = (/** @type {number} */ value) => 8 + (high > low ? (value - low) / (high - low) : 0.5) * (width - 16);
  const dots = votes.map((vote, index) =>
    svg("path", {
      d: getOutline(0),
      fill: config.colors[1],
      opacity: isDimmed(query, index) ? 0.18 : 1,
      class: index + 1 === settings.tree && "selected",
      transform: `translate(${scaleX(vote)} ${6 + ((index * 0.618) % 1) * 36}) scale(${votes.length > 300 ? 1.8 : 3.5})`,
    }),
  );
  return svg(
    "svg",
    {
      class: "number-line",
      viewBox: `0 0 ${width} 66`,
      role: "img",
      "aria-label": "The trees' predictions and their mean",
    },
    ...dots,
    svg("path", { class: "mean", d: `M${scaleX(y_pred)} 0v48` }),
    svg("text", { x: 0, y: 62 }, formatNumber(low, 4)),
    svg("text", { x: width, y: 62, "text-anchor": "end" }, formatNumber(high, 4)),
  );
}
