// The vote at the query point or training point. Its marker and weights show in the plot under any tab.

import { subscribePanel } from "../api/subscriptions.js";
import { renderClassName } from "../charts/markers.js";
import { createVoteView } from "../charts/votes.js";
import { getElement, html, onClick, setChildren, setText } from "../lib/dom.js";
import { formatAxisValue, formatCount, formatExactAxisValue, formatNumber, formatPercent } from "../lib/format.js";
import { clearQuery, formatRowNumber, getQueryParams } from "../state/selection.js";
import { emitChange, hasTrainingRows, pickSettings, setLayers, settings, state } from "../state/store.js";
import { initPanel } from "./panel.js";

export function initQueryPoint() {
  /** @param {SpotResponse | null} query */
  function setQuery(query) {
    state.queryVersion += 1;
    setLayers({ query });
    emitChange();
  }

  subscribePanel({
    element: getElement("spot-votes"),
    getParams() {
      const params = state.result && getQueryParams();
      return params && { ...pickSettings("data", "forest"), ...params };
    },
    load: async (fetchJson) => setQuery(await fetchJson("spot")),
    onInactive: () => setQuery(null),
  });
  const showVotes = createVoteView(getElement("spot-votes"));
  initPanel(
    "spot",
    () => ({ _query: state.queryVersion, tree: settings.tree }),
    async (_, data, width) => renderQuery(showVotes, data, width),
  );
  onClick("clear-spot", clearQuery);
}

/** @param {ReturnType<typeof createVoteView>} showVotes @param {DataDescription} data @param {number} width */
function renderQuery(showVotes, data, width) {
  const { query } = state.layers;
  setText("spot-heading", query ? formatHeading(data, query) : "The vote at a point");
  getElement("spot-hint").hidden = Boolean(query);
  getElement("clear-spot").hidden = !query;
  getElement("spot-weights").hidden = !query?.weighted_row_count;
  if (!query) return setChildren(getElement("spot-votes"));
  const sum = data.label.categories
    ? "each class's weights add up to its probability"
    : "their weighted mean is the prediction";
  const weightsNote = `${formatCount(query.weighted_row_count, "training row")}, drawn by weight, decide this: ${sum}.`;
  setText("spot-weights", weightsNote);
  const oobNote = query.point && hasTrainingRows() ? html("p", {}, ...describeOobPrediction(data, query.point)) : null;
  showVotes(data, query, width, oobNote);
}

/** @param {DataDescription} data @param {SpotResponse} query */
function formatHeading(data, { point, position }) {
  if (point) return `Row ${formatRowNumber(point.row)}: ${formatAxisValue(data.label, point.y_true)}`;
  if (!settings.spot) return "The new case";
  const axes = [data.x, data.y].slice(0, position.length);
  return `At ${axes.map((axis, index) => `${axis.name} ${formatExactAxisValue(axis, position[index])}`).join(", ")}`;
}

/** @param {DataDescription} data @param {TrainingPoint} point */
function describeOobPrediction(data, { is_test, oob_total, y_true, oob_prediction, oob_y_pred }) {
  if (oob_total === null || oob_prediction === null || oob_y_pred === null) {
    return ["Every tree was trained on this row, so it has no out-of-bag prediction."];
  }
  const trees = formatCount(oob_total.tree_count, "bright tree");
  const opening = is_test
    ? "This row is in the test set, so no tree saw it. Prediction: "
    : `The ${trees} never saw this row. Out-of-bag prediction: `;
  if (!data.label.categories) return [opening, html("b", {}, formatNumber(oob_y_pred, 4)), "."];
  const outcome = html("b", {}, oob_y_pred === y_true ? "right" : "wrong");
  const probability = formatPercent(oob_prediction[oob_y_pred]);
  const predictedClass = renderClassName(data, oob_y_pred);
  const tiedClasses = oob_total.tied_classes.map((label) => formatAxisValue(data.label, label));
  if (!tiedClasses.length) return [opening, predictedClass, ` ${probability}, which is `, outcome, "."];
  const tie = `a tie between ${new Intl.ListFormat("en").format(tiedClasses)}, at ${probability} each. `;
  return [opening, tie, "A tie goes to the first class, ", predictedClass, ", which counts as ", outcome, "."];
}
