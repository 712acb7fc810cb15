// Boosting round by round, beside the forest tree by tree.

import { ApiError } from "../api/client.js";
import { fetchMemoized } from "../api/memo.js";
import { drawChart } from "../charts/chart.js";
import { getElement, setChildren, setText } from "../lib/dom.js";
import { formatCount, formatScore, getMetricName } from "../lib/format.js";
import { summarizeScores } from "../lib/statistics.js";
import { settings } from "../state/store.js";
import { describeMissingSklearn } from "./other-models.js";

/** Each model's scores in the folds loaded so far. @typedef {Record<"forest" | "boosting", RoundScores[]>} Folds */
/** @typedef {import("../charts/chart.js").Series} Series */

/** @type {import("./panel.js").RenderPanel} */
export async function renderBoosting(fetchJson, data) {
  /** @type {Folds} */
  const folds = { forest: [], boosting: [] };
  /** Why there is no curve for boosting. @type {import("../lib/dom.js").Child[] | null} */
  let absence = null;
  let foldCount = 1;
  setChildren(getElement("cards"));
  for (let page = 0; page < foldCount; page += 1) {
    setText("compare-note", page ? `Cross-validating: fold ${page + 1} of ${foldCount}…` : "Fitting both models…");
    const forest = await fetchMemoized(fetchJson, "rounds", { page }, ["data", "forest"]);
    foldCount = forest.fold_count;
    if (forest.scores) folds.forest.push(forest.scores);
    if (page === 0) await drawRounds(folds, data);
    try {
      const request = { page, rival: "boosting" };
      const scores = absence ? null : (await fetchMemoized(fetchJson, "rounds", request, ["data", "trees"])).scores;
      if (scores) folds.boosting.push(scores);
      else absence ??= describeMissingSklearn("Boosting");
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      [absence, folds.boosting] = [[`Boosting failed. ${error.message}`], []];
    }
    await drawRounds(folds, data);
  }
  const rows = data.generated
    ? "Held-out scores are on the test set."
    : `Scores are means over the same ${foldCount} folds; a band is ± one standard deviation.`;
  setChildren(getElement("compare-note"), ...(absence ?? [describeBoosting(folds.boosting[0], data)]), ` ${rows}`);
}

/** @param {RoundScores} scores @param {DataDescription} data */
function describeBoosting({ stages, is_subsampled }, { label }) {
  const roundCount = stages.at(-1) ?? 0;
  const sentences = [
    "The forest averages independent trees. Boosting fits each to the errors left so far, so it can overfit.",
    (label.categories?.length ?? 0) > 2 && "A round adds one tree per class.",
    is_subsampled && "Boosting is fitted on a sample of the rows.",
    roundCount < settings.trees && `It stops at ${formatCount(roundCount, "round")}, the most that one request allows.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {string} model @param {RoundScores[]} folds @param {Series["style"]} style @param {DataDescription} data @returns {Series[]} */
function listSeries(model, folds, style, data) {
  if (folds.length === 0) return [];
  const xs = folds[0].stages;
  const summarizeStages = (/** @type {"training" | "test"} */ rows) =>
    xs.map((_, stage) => summarizeScores(folds.map((fold) => fold[rows][stage])));
  const [training, test] = [summarizeStages("training"), summarizeStages("test")];
  const listEdge = (/** @type {number} */ sign) =>
    test.map(({ mean, deviation }) =>
      mean === null || deviation === null ? null : Math.min(mean + sign * deviation, 1),
    );
  const band = folds.length > 1 ? { low: listEdge(-1), high: listEdge(1) } : undefined;
  const ys = test.map(({ mean }) => mean);
  return [
    { name: `${model}, held out`, xs, ys, style, band, note: formatScore(ys.at(-1), data) },
    { name: `${model}, training`, xs, ys: training.map(({ mean }) => mean), style, dash: "dot" },
  ];
}

/** @param {Folds} folds @param {DataDescription} data */
const drawRounds = ({ forest, boosting }, data) =>
  drawChart(getElement("boosting-chart"), {
    x: { title: "Trees, or rounds of boosting", integer: true },
    y: { title: getMetricName(data).replace("a", "A"), percent: Boolean(data.label.categories) },
    series: [...listSeries("forest", forest, "oob", data), ...listSeries("boosting", boosting, "test", data)],
    height: 320,
  });
