// The confusion matrix, whose cells highlight their points. A regression has predicted against true values instead.

import { drawChart } from "../charts/chart.js";
import { setExport } from "../charts/export.js";
import { renderClassName, renderMarker } from "../charts/markers.js";
import { getArrowDirection, getElement, html, onClick, queryAll, setChildren, setText } from "../lib/dom.js";
import { formatCount, formatNumber, formatPercent, formatScore } from "../lib/format.js";
import { addListener, config, pickSettings, setLayers, settings, state, subscribe, update } from "../state/store.js";
import { getAllowedNames } from "../state/visibility.js";
import { initPanel } from "./panel.js";

const ROW_NOUNS = { oob: "out-of-bag row", test: "test row", training: "training row" };
const MAX_LARGE_CLASSES = 4; // a matrix of more classes has smaller type

/** A link that asks for this panel by name has no use for it collapsed. */
const isAlwaysOpen = () => settings.focus === "confusion" || Boolean(getAllowedNames("panels")?.includes("confusion"));

const isOpen = () => settings.confusion || isAlwaysOpen();

const listRowSetInputs = () => /** @type {HTMLInputElement[]} */ (queryAll("#confusion-rows input"));

export function initConfusion() {
  const [panel, toggle] = [getElement("confusion"), getElement("confusion-toggle")];
  let wasJustOpened = false;
  subscribe(() => {
    panel.classList.toggle("collapsed", !isOpen());
    toggle.toggleAttribute("disabled", isAlwaysOpen());
    if (toggle.ariaExpanded !== String(isOpen())) toggle.ariaExpanded = String(isOpen());
  });
  addListener("result", () => {
    const isRegression = state.result && !state.result.response.classes;
    setText("confusion-toggle", isRegression ? "Predicted against true" : "Confusion matrix");
  });
  onClick("confusion-toggle", () => {
    wasJustOpened = !settings.confusion;
    update({ confusion: !settings.confusion, cell: "" });
  });
  for (const input of listRowSetInputs()) input.addEventListener("input", () => update({ scored_on: input.value }));
  getElement("confusion-table").addEventListener("keydown", handleKeyDown);

  initPanel(
    "confusion",
    () => (isOpen() ? pickSettings("data", "forest", "scored_on", "cell") : null),
    async (fetchJson, data) => {
      await renderConfusion(await fetchJson("confusion"), data);
      // Only the tab is scrolled: scrollIntoView would also scroll the host of an embed.
      if (wasJustOpened) panel.parentElement?.scrollTo({ top: panel.offsetTop });
      wasJustOpened = false;
    },
    () => state.layers.highlight && setLayers({ highlight: null }),
  );
}

/** @param {ConfusionResponse} response @param {DataDescription} data */
async function renderConfusion(response, data) {
  const { measured_on, available, matrix, errors } = response;
  for (const input of listRowSetInputs()) {
    Object.assign(input, {
      checked: input.value === measured_on,
      disabled: !available.some((name) => name === input.value),
    });
  }
  setText("confusion-note", describeScores(response, data));
  getElement("confusion-table").hidden = !matrix;
  getElement("confusion-chart").hidden = !errors;
  setLayers({ highlight: matrix && createHighlight(matrix, measured_on, data) });
  if (matrix) {
    setChildren(getElement("confusion-table"), renderMatrix(matrix, data));
    setExport(getElement("confusion-table"), { getTable: () => buildTable(matrix, data) });
  }
  if (errors) await drawErrors(errors, ROW_NOUNS[measured_on], data);
}

/** @param {ConfusionResponse} response @param {DataDescription} data */
function describeScores({ measured_on, available, row_count, score, matrix, errors }, data) {
  const rows = formatCount(row_count, ROW_NOUNS[measured_on]);
  const formatMse = (/** @type {number | null} */ mse) => (mse === null ? "none" : formatNumber(mse));
  const sentences = [
    matrix &&
      `Accuracy on ${rows}: ${formatScore(score, data)}. Always predicting ` +
        `“${data.label.categories?.[matrix.baseline_class]}” scores ${formatScore(matrix.baseline_accuracy, data)}.`,
    errors &&
      `Mean squared error on ${rows}: ${formatMse(errors.mse)}. Always predicting the training mean scores ` +
        `${formatMse(errors.baseline_mse)}.`,
    errors && errors.y_true.length < row_count && `The chart shows ${errors.y_true.length} of them.`,
    measured_on === "training" && "The forest has seen these rows, so this flatters it.",
    available.length === 1 &&
      !config.providedModel &&
      "For an honest figure, turn bootstrap on or hold out a test set.",
    matrix && !(settings.embed && settings.focus) && "Choose a cell to see its points.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * @param {ConfusionMatrix} matrix @param {keyof typeof ROW_NOUNS} rowSet @param {DataDescription} data
 * @returns {Layers["highlight"]}
 */
function createHighlight({ counts, cell_markers }, rowSet, { label }) {
  if (!cell_markers) return null;
  const [actual, predicted] = settings.cell.split(",").map((number) => Number(number) - 1);
  const rows = formatCount(counts[actual][predicted], ROW_NOUNS[rowSet]);
  const caption = `Highlighted: ${rows} of “${label.categories?.[actual]}”, predicted “${label.categories?.[predicted]}”.`;
  return { markers: cell_markers, isTest: rowSet === "test", caption };
}

/** @param {number | null} rate */
const formatRate = (rate) => (rate === null ? "–" : formatPercent(rate));

/** @param {ConfusionMatrix} matrix @param {DataDescription} data */
function renderMatrix({ counts, recall, precision, cell_markers }, data) {
  const classes = data.label.categories ?? [];
  // One cell is in the tab order; the arrow keys reach the others.
  const focusedCell = getElement("confusion-table").querySelector(":focus")?.getAttribute("data-key");
  const tabStop = focusedCell ?? (cell_markers ? settings.cell : "1,1");

  /** @param {number} actual @param {number} predicted */
  function renderCell(actual, predicted) {
    const [count, cell] = [counts[actual][predicted], `${actual + 1},${predicted + 1}`];
    const description = `${formatCount(count, "row")} of ${classes[actual]}, predicted ${classes[predicted]}`;
    const attributes = {
      type: "button",
      class: !count ? "empty" : actual === predicted ? "correct" : "wrong",
      style: `--share: ${count && count / counts[actual].reduce((sum, value) => sum + value)}`,
      title: description,
      tabindex: cell === tabStop ? 0 : -1,
      "data-key": cell,
      "aria-label": description,
      "aria-pressed": String(cell === settings.cell),
      onclick: () => update({ cell: cell === settings.cell ? "" : cell }),
    };
    return html("td", {}, html("button", attributes, formatNumber(count)));
  }

  const columnHeaders = classes.map((name, label) =>
    html(
      "th",
      { scope: "col", class: "predicted", title: name, "aria-label": name },
      renderMarker(label),
      html("span", { class: "name" }, name),
    ),
  );
  const rows = classes.map((name, actual) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", title: name }, renderClassName(data, actual)),
      ...classes.map((_, predicted) => renderCell(actual, predicted)),
      html("td", { class: "rate recall" }, formatRate(recall[actual])),
    ),
  );
  const recallHeader = html(
    "th",
    { scope: "col", class: "recall", title: "Of a class's rows, the share predicted as it" },
    "Recall",
  );
  const precisionHeader = html(
    "th",
    { scope: "row", title: "Of the rows predicted as a class, the share that are" },
    "Precision",
  );
  return html(
    "table",
    { style: `--class-count: ${classes.length}`, class: classes.length > MAX_LARGE_CLASSES && "dense" },
    html("tr", {}, html("td"), html("th", { scope: "colgroup", colspan: classes.length }, "Predicted"), html("td")),
    html("tr", {}, html("th", { scope: "col" }, "True"), ...columnHeaders, recallHeader),
    ...rows,
    html(
      "tr",
      {},
      precisionHeader,
      ...precision.map((rate) => html("td", { class: "rate" }, formatRate(rate))),
      html("td"),
    ),
  );
}

/** @param {KeyboardEvent} event */
function handleKeyDown(event) {
  if (event.key === "Escape" && settings.cell) {
    event.stopPropagation();
    return update({ cell: "" });
  }
  const [current, direction] = [/** @type {HTMLElement} */ (event.target), getArrowDirection(event)];
  if (!direction || !current.dataset.key) return;
  event.preventDefault();
  const [actual, predicted] = current.dataset.key.split(",").map(Number);
  const [next] = queryAll(`#confusion-table [data-key="${actual - direction[1]},${predicted + direction[0]}"]`);
  if (!next) return;
  [current.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}

/** @param {ConfusionMatrix} matrix @param {DataDescription} data */
function buildTable({ counts, recall, precision }, { label }) {
  const classes = label.categories ?? [];
  const header = ["True class", ...classes.map((name) => `Predicted ${name}`), "Recall", "Precision"];
  return [header, ...classes.map((name, index) => [name, ...counts[index], recall[index], precision[index]])];
}

/** @param {RegressionErrors} errors @param {string} rowNoun @param {DataDescription} data */
function drawErrors({ y_true, y_pred }, rowNoun, { label }) {
  const range = [Math.min(...y_true, ...y_pred), Math.max(...y_true, ...y_pred)];
  return drawChart(getElement("confusion-chart"), {
    x: { title: `True ${label.name}` },
    y: { title: "Predicted" },
    series: [
      { name: `${rowNoun}s`, xs: y_true, ys: y_pred, kind: "points" },
      { name: "no error", xs: range, ys: range, style: "muted", dash: true },
    ],
  });
}
