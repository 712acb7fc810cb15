// Other models beside the forest. On a table, all are scored on the same cross-validation folds.

import { ApiError } from "../api/client.js";
import { fetchMemoized } from "../api/memo.js";
import { createCard, getCardSize } from "../charts/card.js";
import { drawChart } from "../charts/chart.js";
import { getElement, html, setChildren, setText } from "../lib/dom.js";
import { formatNumber, formatScore, getMetricName } from "../lib/format.js";
import { summarizeScores } from "../lib/statistics.js";
import { getGridParams } from "../plot/geometry.js";
import { state } from "../state/store.js";

/**
 * @typedef {object} Model
 * @property {string} name @property {string} label the short title on the chart
 * @property {ReturnType<typeof createCard>} card
 * @property {BaselineResult | null} result null until it has loaded, and if the model is absent or has failed
 * @property {(number | null)[]} foldScores
 */

const MODELS = [
  ["forest", "This forest", "Forest"],
  ["tree", "One ordinary tree", "Tree"],
  ["line", "A straight line", "Line"],
  ["knn", "5 nearest neighbors", "5-NN"],
  ["knn_scaled", "5 nearest, standardized", "Std. 5-NN"],
  ["svm", "Support vector machine", "SVM"],
  ["boosting", "Gradient boosting", "Boosting"],
  ["net", "Small neural net", "Net"],
];

/** @type {import("./panel.js").RenderPanel} */
export async function renderOtherModels(fetchJson, data, width) {
  const size = getCardSize(width, width > 520 ? 3 : 2);
  /** @type {Model[]} */
  const models = MODELS.filter(([name]) => name !== "line" || !data.label.categories).map(([name, title, label]) => ({
    name,
    label,
    card: createCard(title, size),
    result: null,
    foldScores: [],
  }));
  setChildren(getElement("cards"), ...models.map(({ card }) => card.element));
  setNote(data.generated ? `Each ${getMetricName(data)} is on the same test set.` : "Fitting the models…");
  if (!data.generated) drawFoldScores(models, data);
  for (const model of models) {
    await updateModel(model, data, async () => {
      model.result = (await fetchJson("rival", { rival: model.name, ...getGridParams(size) })).result;
      model.card.element.classList.toggle("absent", !model.result);
      if (model.result) model.card.setPlot(data, model.result.image, model.result.bounds);
      else model.card.setCaption(...describeMissingSklearn("This model"));
    });
  }
  if (!data.generated) await crossValidate(fetchJson, models, data);
}

/** Fold by fold, so that the scores on the screen are always comparable. @param {Fetcher} fetchJson @param {Model[]} models @param {DataDescription} data */
async function crossValidate(fetchJson, models, data) {
  let foldCount = 1;
  for (let page = 0; page < foldCount; page += 1) {
    setNote(`Cross-validating: fold ${page + 1}${page ? ` of ${foldCount}` : ""}…`);
    for (const model of models.filter(({ result }) => result)) {
      const dependencies = ["forest", "tree"].includes(model.name) ? ["data", "forest"] : ["data"];
      await updateModel(model, data, async () => {
        const fold = await fetchMemoized(fetchJson, "fold", { rival: model.name, page }, dependencies);
        foldCount = fold.fold_count;
        model.foldScores.push(fold.score);
      });
    }
    await drawFoldScores(models, data);
  }
  const note =
    `All models are scored on the same ${foldCount} folds of ${formatNumber(data.rows)} rows: the mean ± the ` +
    "standard deviation. A thin line is one fold. A difference within that spread may be chance.";
  setNote(models.some(({ result }) => result) ? note : "No model could be cross-validated.");
}

/** One model's error does not stop the others. @param {Model} model @param {DataDescription} data @param {() => Promise<void>} load */
async function updateModel(model, data, load) {
  try {
    await load();
    if (model.result) model.card.setCaption(...describeScores(model.result, model.foldScores, data));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    model.result = null;
    model.foldScores = [];
    model.card.setError(error.message);
  }
}

/** @param {BaselineResult} result @param {(number | null)[]} foldScores @param {DataDescription} data */
function describeScores({ score, training_row_count }, foldScores, data) {
  const { mean, deviation } = summarizeScores(foldScores);
  const spread = deviation === null ? "" : ` ± ${formatScore(deviation, data)}`;
  const lines = [
    !data.generated && (foldScores.length ? [html("b", {}, formatScore(mean, data)), spread] : ["Working…"]),
    (data.generated || data.held_out > 0) && ["test set ", html("b", {}, formatScore(score, data))],
    training_row_count < data.rows && [`fitted on ${formatNumber(training_row_count)} rows`],
  ];
  return lines.flatMap((line) => (line ? [html("br"), ...line] : [])).slice(1);
}

/** @param {string} text */
function setNote(text) {
  setText("compare-note", state.result?.response.dependence_rows ? `${text} These plots are slices.` : text);
}

/** @param {Model[]} allModels @param {DataDescription} data */
function drawFoldScores(allModels, data) {
  const scored = allModels.filter(({ foldScores }) => foldScores.length);
  const models = scored.length ? scored : allModels;
  const xs = [...models.keys()];
  /** @type {import("../charts/chart.js").Series[]} */
  const folds = models[0].foldScores.map((_, fold) => ({
    name: `fold ${fold + 1}`,
    xs,
    ys: models.map(({ foldScores }) => foldScores[fold]),
    style: "muted",
    faint: true,
  }));
  const means = models.map(({ foldScores }) => summarizeScores(foldScores).mean);
  return drawChart(getElement("fold-chart"), {
    x: { title: "Model", categories: models.map(({ label }) => label), range: [-0.5, models.length - 0.5] },
    y: { title: getMetricName(data).replace("a", "A"), percent: Boolean(data.label.categories) },
    series: [...folds, { name: "mean of the folds", xs, ys: means, kind: "points" }],
    height: 190,
  });
}

/** @param {string} subject */
export function describeMissingSklearn(subject) {
  // Only an exported site or a notebook has a transport, and neither is started by this command.
  if (state.transport) return [`${subject} needs scikit-learn, which this copy of the playground does not include.`];
  const [install, run] = ['pip install ".[rivals]"', "forest"].map((command) => html("code", {}, command));
  return [`${subject} needs scikit-learn. In the project's directory, run `, install, " and then ", run, "."];
}
