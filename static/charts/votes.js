// The forest's prediction for one sample, and the arithmetic that gives it from the trees' votes.

import { html, setChildren } from "../lib/dom.js";
import { formatCount, formatNumber, formatPercent } from "../lib/format.js";
import { config, settings, state } from "../state/store.js";
import { setExport } from "./export.js";
import { renderClassName } from "./markers.js";
import { formatSum, renderNumberLine, renderVoteTiles, VOTES_PER_PAGE } from "./vote-tiles.js";

const MAX_NAMED_CLASSES = 6;

/** The class indices, from the most probable down. @param {number[]} prediction */
export const rankClasses = (prediction) => [...prediction.keys()].sort((a, b) => prediction[b] - prediction[a]);

/**
 * The returned function fills `container`. The view keeps its page of trees, and the class whose probabilities it lists.
 * @param {HTMLElement} container
 * @returns {(data: DataDescription, query: SpotResponse, width: number, oobNote?: Element | null) => void}
 */
export function createVoteView(container) {
  /** @type {number | undefined} */
  let selectedClass;
  /** @type {number | null} */
  let previousTree = null;
  let page = 0;

  return function render(data, query, width, oobNote) {
    const { prediction, total, point } = query;
    if (settings.tree && settings.tree !== previousTree) page = Math.floor((settings.tree - 1) / VOTES_PER_PAGE);
    page = Math.min(page, Math.ceil(total.tree_count / VOTES_PER_PAGE) - 1);
    previousTree = settings.tree;
    if (!prediction[selectedClass ?? -1]) selectedClass = undefined;
    const output = data.label.categories ? (selectedClass ?? query.y_pred) : 0;

    const selectClass = (/** @type {number} */ label) => {
      selectedClass = label;
      render(data, query, width, oobNote);
    };
    const turnPage = (/** @type {number} */ step) => {
      page += step;
      render(data, query, width, oobNote);
    };
    const sums = [renderSum(data, formatCount(total.tree_count, "tree"), total, prediction)];
    if (point?.oob_total && point.oob_prediction && !point.is_test && oobNote) {
      const title = `${formatNumber(point.oob_total.tree_count)} out-of-bag`;
      sums.push(renderSum(data, title, point.oob_total, point.oob_prediction));
    }
    const summary = renderPrediction(data, prediction, output, selectClass);
    setExport(summary, { getTable: () => buildVoteTable(data, query) });
    setChildren(
      container,
      summary,
      !data.label.categories && renderNumberLine(query, width / parseFloat(getComputedStyle(container).fontSize)),
      html("div", { class: "vote-sums", "aria-live": "off" }, ...sums),
      oobNote,
      renderVoteTiles(data, query, { output, page, turnPage }),
    );
  };
}

/** The classes that are named, from the most probable down. @param {number[]} prediction */
const listLeadingClasses = (prediction) =>
  rankClasses(prediction)
    .filter((label) => prediction[label] > 0)
    .slice(0, MAX_NAMED_CLASSES);

/**
 * @param {DataDescription} data @param {number[]} prediction
 * @param {number} selectedClass @param {(label: number) => void} selectClass
 */
function renderPrediction(data, prediction, selectedClass, selectClass) {
  if (!data.label.categories) {
    const value = html("b", {}, formatNumber(prediction[0], 4));
    return html("p", { class: "prediction-number" }, `${data.label.name} = `, value);
  }
  const entries = listLeadingClasses(prediction).map((label) => {
    const attributes = {
      "data-key": `class-${label}`,
      "aria-pressed": String(label === selectedClass),
      title: "List each tree's probability for this class",
      onclick: () => selectClass(label),
    };
    return html("button", attributes, renderClassName(data, label), html("b", {}, formatPercent(prediction[label])));
  });
  const segments = prediction.map(
    (amount, label) =>
      amount > 0 && html("i", { style: `flex: ${amount * 1000}; background: ${config.colors[label]}` }),
  );
  const bar = html("span", { class: "stack" }, ...segments);
  return html("div", { class: "prediction" }, bar, html("div", { class: "key" }, ...entries));
}

/** @param {DataDescription} data @param {string} title @param {VoteSum} total @param {number[]} mean */
function renderSum(data, title, { tree_count, sums, vote_counts }, mean) {
  /** @param {number} sum @param {string} result */
  const renderDivision = (sum, result) => [
    `${formatSum(data, sum)} ÷ ${formatNumber(tree_count)} = `,
    html("b", {}, result),
  ];
  if (!vote_counts) {
    const division = renderDivision(sums[0], formatNumber(mean[0], 4));
    return html("p", {}, html("span", { class: "help" }, `${title}: sum ÷ trees`), html("br"), ...division);
  }
  // Under majority voting, a class's sum is its number of votes.
  const isAveraged = state.result?.settings.vote !== "majority";
  /** @param {Node | string} name @param {number[]} labels */
  function renderRow(name, labels) {
    const [count, sum, fraction] = [vote_counts ?? [], sums, mean].map((values) =>
      labels.reduce((subtotal, label) => subtotal + values[label], 0),
    );
    const division = html("td", {}, ...renderDivision(sum, formatPercent(fraction)));
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      isAveraged && html("td", {}, formatNumber(count)),
      division,
    );
  }
  const named = listLeadingClasses(mean);
  const others = [...mean.keys()].filter((label) => mean[label] > 0 && !named.includes(label));
  const titles = [title, ...(isAveraged ? ["Votes", "Probabilities ÷ trees"] : ["Votes ÷ trees"])];
  const table = html(
    "table",
    {},
    html("tr", {}, ...titles.map((text) => html("th", { scope: "col" }, text))),
    ...named.map((label) => renderRow(renderClassName(data, label), [label])),
    others.length > 0 && renderRow(formatCount(others.length, "other"), others),
  );
  const [mostVoted, mostProbable] = [rankClasses(vote_counts)[0], named[0]];
  const isOverruled =
    vote_counts[mostVoted] > vote_counts[mostProbable] && sums[mostProbable] - sums[mostVoted] > 0.005;
  const [loser, winner] = [mostVoted, mostProbable].map((label) => data.label.categories?.[label]);
  const note = `More trees vote ${loser}, but the probabilities favor ${winner}.`;
  return html("div", {}, table, isOverruled && html("p", { class: "help" }, note));
}

/** @param {DataDescription} data @param {SpotResponse} query */
function buildVoteTable({ label }, { tree_predictions, total, prediction, point }) {
  const oobMask = point?.oob_mask;
  /** @param {Value} name @param {number[]} values @param {Value} isOob */
  const buildRow = (name, values, isOob = "") => [name, ...values, ...(oobMask ? [isOob] : [])];
  return [
    ["Tree", ...(label.categories ?? [label.name]), ...(oobMask ? ["Out-of-bag"] : [])],
    ...tree_predictions.map((values, tree) => buildRow(tree + 1, values, Number(oobMask?.[tree]))),
    buildRow("Sum", total.sums),
    buildRow("Mean", prediction),
    ...(point?.oob_total && point.oob_prediction
      ? [buildRow("Out-of-bag sum", point.oob_total.sums), buildRow("Out-of-bag mean", point.oob_prediction)]
      : []),
  ];
}
