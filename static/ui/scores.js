// The training, out-of-bag and test scores, and the baseline that they must beat.

import { getElement, setText } from "../lib/dom.js";
import { formatCount, formatNumber, formatScore, getMetricName, getScore } from "../lib/format.js";
import { addListener, config, hasTrainingRows, state } from "../state/store.js";

/** @typedef {keyof typeof TITLES} ScoreKind */

const TITLES = { training: "Training", oob: "Out-of-bag", test: "Test" };
const KINDS = /** @type {ScoreKind[]} */ (Object.keys(TITLES));
// The baseline is shown if one class has this share of the rows, or if a score beats it by less than this margin.
const IMBALANCED_SHARE = 0.65;
const BASELINE_MARGIN = 0.1;

export function initScores() {
  addListener("result", () => {
    const { result } = state;
    for (const kind of KINDS) {
      const value = result && getScore(result.response, kind);
      setText(`${kind}-score`, result ? formatScore(value, result.data) : "none");
      getElement(`${kind}-score`).classList.toggle("absent", value == null);
      setText(`${kind}-note`, result ? formatNote(result, kind) : "");
      const mse = result?.response.mse?.[kind];
      setText(`${kind}-mse`, mse == null ? "" : `MSE ${formatNumber(mse)}`);
      if (result)
        setText(`${kind}-title`, `${hasTrainingRows() ? TITLES[kind] : "Model"} ${getMetricName(result.data)}`);
    }
    getElement("test-score").parentElement?.toggleAttribute("hidden", !result?.response.test_rows);
    const baselineNote = result ? formatBaselineNote(result) : "";
    setText("baseline-note", baselineNote);
    getElement("baseline-note").toggleAttribute("hidden", !baselineNote);
  });
}

/** @param {Result} result @param {ScoreKind} kind */
function formatNote(result, kind) {
  if (kind === "training") return hasTrainingRows() ? "on rows it has seen" : "on the rows of X and y";
  if (kind === "oob") return formatOobNote(result);
  return `on ${formatCount(result.response.test_rows ?? 0, result.data.generated ? "new point" : "held-out row")}`;
}

/** @param {Result} result */
function formatOobNote({ response, data, settings }) {
  if (!settings.bootstrap && config.providedModel) return "The model was fitted without bootstrap.";
  if (!settings.bootstrap) return "Bootstrap is off, so no row is left out.";
  if (!response.oob_scored) return "Every tree sampled every row.";
  if (response.classes?.length === response.rows) return "A row left out takes its whole class with it.";
  const scored = `${formatNumber(response.oob_scored)} of ${formatNumber(response.rows)} scored`;
  return data.duplicates ? `${scored}; ${formatCount(data.duplicates, "duplicated row")} may flatter it` : scored;
}

/** Empty where the baseline would tell the reader nothing. @param {Result} result */
function formatBaselineNote({ response, data }) {
  const { baseline_accuracy: baseline, baseline_class: label = 0, classes } = response;
  if (baseline === undefined || !classes) return "";
  const isClose = KINDS.some((kind) => (getScore(response, kind) ?? Infinity) < baseline + BASELINE_MARGIN);
  if (baseline < IMBALANCED_SHARE && !isClose) return "";
  const rows = response.test_rows ? " on the training rows" : "";
  return `Baseline: always predicting “${classes[label]}” scores ${formatScore(baseline, data)}${rows}.`;
}
