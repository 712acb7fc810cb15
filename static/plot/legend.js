// Under the plot: what its colors mean, and anything that it leaves out.

import { describeBayesBoundary } from "../charts/bayes.js";
import { renderClassName } from "../charts/markers.js";
import { getElement, html, setChildren, setText } from "../lib/dom.js";
import { formatCount, formatNumber } from "../lib/format.js";
import { formatRowNumber, hasCustomSample } from "../state/selection.js";
import { addListener, config, getRowNoun, hasTrainingRows, settings, state, subscribe } from "../state/store.js";

export function initLegend() {
  /** @type {unknown[]} */
  let renderedInputs = [];

  function renderFooter() {
    const { result } = state;
    const [data, tree] = [result?.data, state.layers.tree?.name];
    const isAverage = !tree && Boolean(result?.response.dependence_rows);
    setText("caption", result ? listCaptionSentences(result, tree).filter(Boolean).join(" ") : "");
    const inputs = [data, tree, isAverage];
    if (inputs.every((value, index) => value === renderedInputs[index])) return;
    renderedInputs = inputs;
    const entries = data ? [...renderLegend(data, tree, isAverage), !tree && renderTestKey(data)] : [];
    setChildren(getElement("legend"), ...entries);
    getElement("mistakes-label").hidden = !data?.label.categories;
    getElement("background").hidden = !result?.response.slice_row;
  }

  addListener("result", renderFooter);
  addListener("layers", renderFooter);
  subscribe(renderFooter);
}

/** @param {string} from @param {string} colors @param {string} to */
const renderRamp = (from, colors, to) =>
  html("span", { class: "ramp" }, from, html("i", { style: `background: linear-gradient(90deg, ${colors})` }), to);

/** @param {string} style @param {string} text */
const renderLine = (style, text) => html("span", { class: "class" }, html("i", { class: "line", style }), text);

/**
 * @param {DataDescription} data @param {string | undefined} treeName of the tree shown instead of the forest
 * @param {boolean} isAverage whether the background is a partial dependence
 */
function renderLegend(data, treeName, isAverage) {
  const [first, second, , , , sixth] = config.colors;
  const { categories, range, name } = data.label;
  if (categories) {
    const classes = categories.map((_, label) => renderClassName(data, label));
    // Classes such as 0 and 1 mean little without their column's name.
    const title = categories.every((category) => Number.isFinite(Number(category))) && html("span", {}, `${name}:`);
    const [from, to] = treeName
      ? [`${treeName}: mixed`, "pure"]
      : [isAverage ? "on average: tied" : "tied", "unanimous"];
    return [title, ...classes, renderRamp(from, `${first}08, ${first}8c`, to)];
  }
  const [low, high] = range.map((value) => formatNumber(value));
  const prefix = treeName ? `${treeName}, ` : isAverage ? "average " : "";
  if (!data.is_curve) return [renderRamp(`${prefix}${name}: ${low}`, `${first}8c, #8880, ${second}8c`, high)];
  return [
    renderLine(`border-color: ${sixth}`, treeName || (isAverage ? "partial dependence" : "forest")),
    !treeName && !isAverage && renderLine(`border-color: ${second}; border-width: 1px`, "single trees"),
    data.generated && renderLine("border-style: dashed; border-width: 2px", "true function"),
  ];
}

/** @param {DataDescription} data */
function renderTestKey({ held_out, label, is_curve }) {
  const glyphs = label.categories ? "○□△".slice(0, label.categories.length) : is_curve ? "○" : "✚";
  return held_out > 0 && html("span", { id: "test-key" }, `${glyphs} test set`);
}

/** @param {Result} result @param {string} [tree] */
function listCaptionSentences(result, tree) {
  const [{ mistakes }, { data }] = [result.response, result];
  return [
    state.layers.highlight?.caption,
    state.layers.bayes && describeBayesBoundary(state.layers.bayes),
    tree && data.label.categories && `The colors are the leaves of ${tree}, not the forest.`,
    settings.mistakes &&
      !state.layers.highlight &&
      mistakes &&
      (hasTrainingRows()
        ? `✕ wrong in training; ◯ wrong out-of-bag${mistakes.test ? " or in the test set" : ""}.`
        : "✕ wrong."),
    describeBackground(result, tree),
    data.hidden > 0 && `${formatCount(data.hidden, "row")} with a missing value on an axis: used, but not shown.`,
    ...data.notes,
  ];
}

/** What is done with the features that are not axes. @param {Result} result @param {string} [tree] */
function describeBackground({ response: { slice_row, dependence_rows }, data }, tree) {
  if (!slice_row) return "";
  const reference = hasCustomSample() ? "the new case" : `row ${formatRowNumber(slice_row)}`;
  if (tree || !dependence_rows) {
    const slice = `A slice through ${reference}: the forest uses ${data.features} columns`;
    return `${slice}, and those not on an axis are held at its values. Choose a point to slice through it.`;
  }
  const rows = `${dependence_rows < data.rows ? "a sample of" : "all"} ${formatCount(dependence_rows, getRowNoun())}`;
  const spotNote = settings.spot ? ` The votes at the chosen point are those of ${reference} alone.` : "";
  return `Partial dependence: the average prediction for ${rows}, each moved to that position with its other columns unchanged.${spotNote}`;
}
