// A matrix of trees against rows, and the diversity of the trees.

import { setExport } from "../charts/export.js";
import { getArrowDirection, getElement, html, setChildren, setText } from "../lib/dom.js";
import { clamp, formatCount, formatNumber, formatPercent, formatScore, getMetricName } from "../lib/format.js";
import { formatRowNumber, getRowNumber, isDarkTheme, selectRow } from "../state/selection.js";
import { config, getRowNoun, hasTrainingRows, pickSettings, settings, state, update } from "../state/store.js";
import { drawMatrix, findSelectedCell, measureMatrix } from "./matrix-cells.js";
import { initPanel } from "./panel.js";

// With pure leaves, the trees agree wherever the forest is confident. Only a larger gap is worth a sentence.
const MIN_AGREEMENT_GAP = 0.05;

export function initVotes() {
  const canvas = /** @type {HTMLCanvasElement} */ (getElement("matrix-cells"));
  /** @type {VotesResponse | undefined} */
  let votes;
  let redraw = () => {};
  new ResizeObserver(() => canvas.clientWidth && redraw()).observe(canvas);

  initPanel(
    "votes-panel",
    () => ({ ...pickSettings("data", "forest", "zoom", "row", "case", "tree", "point"), _dark: isDarkTheme() }),
    async (fetchJson, data) => {
      const response = await fetchJson("votes");
      votes = response;
      redraw = () => drawMatrix(canvas, data, response);
      canvas.style.setProperty("--tree-count", String(votes.loss.length));
      redraw();
      setExport(canvas, { getTable: () => buildMatrixTable(data, response) });
      setChildren(getElement("matrix-key"), ...renderLegend(data));
      setText("matrix-note", describeMatrix(data, votes));
      setChildren(getElement("diversity-figures"), ...renderDiversity(data, votes.diversity));
    },
  );
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    if (!votes) return;
    const { width, left, top, bottom } = measureMatrix(canvas);
    const tree = clamp(Math.floor(((offsetY - top) / (bottom - top)) * votes.loss.length), 0, votes.loss.length - 1);
    const column = Math.floor(((offsetX - left) / (width - left)) * votes.rows.length);
    selectCell(votes, column, votes.first_tree + tree);
  });
  canvas.addEventListener("keydown", (event) => {
    const direction = getArrowDirection(event);
    if (!votes || !direction) return;
    event.preventDefault();
    selectCell(votes, votes.rows.indexOf(settings.point ?? 0) + direction[0], (settings.tree ?? 0) - direction[1]);
  });
}

/** @param {VotesResponse} votes @param {number} column @param {number} tree */
function selectCell({ rows }, column, tree) {
  update({ tree: clamp(tree, 1, settings.trees), node: "" });
  selectRow(rows[clamp(column, 0, rows.length - 1)]);
}

/** @param {DataDescription} data @param {VotesResponse} votes */
function buildMatrixTable(data, { rows, y_true, first_tree, loss, oob_mask, forest_loss, oob_loss }) {
  const { name, categories } = data.label;
  /** @param {Value} model @param {(number | null)[]} losses @param {boolean[]} [isOob] */
  const buildRows = (model, losses, isOob) =>
    rows.map((row, column) => [
      model,
      getRowNumber(row),
      categories?.[y_true[column]] ?? y_true[column],
      isOob && Number(isOob[column]),
      losses[column],
    ]);
  return [
    ["Tree", "Row", name, "Out-of-bag", categories ? "Wrong" : "Relative error"],
    ...loss.flatMap((losses, tree) => buildRows(first_tree + tree, losses, oob_mask[tree])),
    ...buildRows("Forest", forest_loss),
    ...buildRows("Out-of-bag trees", oob_loss),
  ];
}

/** @param {DataDescription} data */
function renderLegend(data) {
  const [right, wrong] = data.label.categories ? ["right", "wrong"] : ["close", "far off"];
  const entries = {
    "in-bag-right": `in-bag, ${right}`,
    "in-bag-wrong": `in-bag, ${wrong}`,
    "oob-right": `out-of-bag, ${right}`,
    "oob-wrong": `out-of-bag, ${wrong}`,
  };
  return Object.entries(hasTrainingRows() ? entries : { "in-bag-right": right, "in-bag-wrong": wrong }).map(
    ([color, text]) =>
      html("span", { class: "class" }, html("i", { class: "swatch", style: `background: var(--${color})` }), text),
  );
}

/** @param {DataDescription} data @param {VotesResponse} votes */
function describeMatrix(data, votes) {
  const { rows, loss, oob_mask } = votes;
  const [column, tree] = findSelectedCell(votes);
  if (column >= 0 && loss[tree]) {
    const outcome = data.label.categories ? `, and gets it ${loss[tree][column] ? "wrong" : "right"}` : "";
    const verb = !hasTrainingRows() ? "predicts" : oob_mask[tree][column] ? "never saw" : "was trained on";
    return `Tree ${settings.tree} ${verb} row ${formatRowNumber(rows[column])}${outcome}.`;
  }
  const sample = rows.length < data.rows ? `A sample of ${rows.length} of the ${formatNumber(data.rows)} rows. ` : "";
  return `${sample}Each column is a ${getRowNoun()}. Mistakes that do not line up are outvoted. Click a cell to choose it.`;
}

/** @param {DataDescription} data @param {DiversitySummary} diversity */
function renderDiversity(data, diversity) {
  const { tree_score, forest_score, correlation, agreement } = diversity;
  const threshold = formatPercent(config.confidenceThreshold);
  // A partial dependence's confidence is not that of any prediction.
  const confidentArea = state.result?.response.dependence_rows ? undefined : state.result?.response.sure_share;
  const agreementTitle = `of the plot, over ${threshold} of trees agree`;
  /** Undefined where a figure does not apply. @type {[string, number | null | undefined, (value: number) => string][]} */
  const figures = [
    [`the average tree's ${getMetricName(data)}`, tree_score, (score) => formatScore(score, data)],
    [`the forest's ${getMetricName(data)}`, forest_score, (score) => formatScore(score, data)],
    ["correlation of two trees' errors", correlation, (value) => value.toFixed(2)],
    confidentArea === undefined
      ? [agreementTitle, agreement ?? undefined, formatPercent]
      : [`of the plot, the forest is over ${threshold} sure`, confidentArea, formatPercent],
  ];
  const applicable = figures.filter(([, value]) => value !== undefined);
  const cells = applicable.map(([title, value, format]) =>
    html("p", {}, html("b", {}, value == null ? "none" : format(value)), title),
  );
  const grid = html("div", { class: "figures" }, ...cells);
  setExport(grid, { getTable: () => [["Measure", "Value"], ...applicable.map(([title, value]) => [title, value])] });
  const agreementNote =
    agreement !== null &&
    agreement - (confidentArea ?? agreement) >= MIN_AGREEMENT_GAP &&
    ` Over ${threshold} of the trees vote alike on ${formatPercent(agreement)} of the plot, but their leaves are mixed.`;
  return [grid, html("p", { class: "help" }, describeMeasurement(diversity), agreementNote)];
}

/** @param {DiversitySummary} diversity */
function describeMeasurement({ measured_on, correlation_measured_on, tree_count }) {
  if (!measured_on) {
    return "No row is out-of-bag, and there are too few rows, or too much work, to refit with some held out.";
  }
  const rows = {
    test: "the test set",
    oob: "out-of-bag rows",
    folds: "held-out rows: none is out-of-bag, so the forest is refitted without a fifth of them at a time",
  }[measured_on];
  const figures = measured_on === "folds" ? "The scores and the correlation" : "Single-tree figures";
  const limit = tree_count < settings.trees ? ` ${figures} use the first ${formatCount(tree_count, "tree")}.` : "";
  const exception = correlation_measured_on === measured_on ? "" : "; the correlation is cross-validated";
  return `Measured on ${rows}${exception}. The less alike the errors, the more voting gains.${limit}`;
}
