// One tree beside the forest, refitted on one new sample after another. Earlier fits stay as faint outlines.

import { getForestKey, getRequestKey } from "../api/subscriptions.js";
import { drawBayesBoundary } from "../charts/bayes.js";
import { createCard, getCardSize } from "../charts/card.js";
import { setExport } from "../charts/export.js";
import { createPixelTransform } from "../charts/markers.js";
import { html, resetCanvas, setChildren, setText, sleep } from "../lib/dom.js";
import { formatCount, formatNumber, formatPercent, formatScore, getMetricName } from "../lib/format.js";
import { getGridParams } from "../plot/geometry.js";
import { formatQuery } from "../state/query.js";
import { getPlotParams } from "../state/selection.js";
import { settings } from "../state/store.js";
import { showCards } from "./forest-cards.js";

/**
 * The refits gathered for one forest key. `changeSum` adds up the changes between consecutive samples, and
 * `outlines` holds an image for each round, all for the view that `viewKey` identifies.
 * @typedef {{ scores: number[], yPred: number[], changeSum: number, outlines: Map<number, HTMLElement> }} RefitSeries
 * @typedef {{ key: string, viewKey: string, round: number, tree: RefitSeries, forest: RefitSeries }} RefitHistory
 */
/** @typedef {{ isPlaying: boolean, round: number, history: RefitHistory }} RefitPlayer */

const REFIT_INTERVAL_MS = 900;
const REFIT_MODELS = /** @type {const} */ (["tree", "forest"]);
const MAX_OUTLINES = 20;

/** @returns {RefitPlayer} */
export function createRefitPlayer() {
  const isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  return { isPlaying, round: 0, history: createRefitHistory("") };
}

/** @param {string} key @returns {RefitHistory} */
function createRefitHistory(key) {
  const createSeries = () => ({ scores: [], yPred: [], changeSum: 0, outlines: new Map() });
  return { key, viewKey: "", round: -1, tree: createSeries(), forest: createSeries() };
}

/** @param {RefitHistory} history @param {number} round @param {RefitResponse} refit @param {DataDescription} data */
function recordRefit(history, round, refit, data) {
  if (round === history.round) return; // a pause or a resize fetches the same round again
  history.round = round;
  for (const name of REFIT_MODELS) {
    const [series, { score, y_pred }] = [history[name], refit[name]];
    for (const [index, previous] of series.yPred.entries()) {
      const change = data.label.categories ? Number(previous !== y_pred[index]) : Math.abs(previous - y_pred[index]);
      series.changeSum += change / y_pred.length;
    }
    series.scores.push(score ?? 0);
    series.yPred = y_pred;
  }
}

/** @param {RefitHistory} history @param {DataDescription} data */
function describeRefits(history, data) {
  const pairCount = history.tree.scores.length - 1;
  if (pairCount < 1) return "A new training sample each time. The second will show how much the predictions change.";
  const [tree, forest] = REFIT_MODELS.map((name) => history[name].changeSum / pairCount).map((change) =>
    data.label.categories ? formatPercent(change, 1) : formatNumber(change, 2),
  );
  const changes = data.label.categories
    ? `one tree changes ${tree} of its predictions, and the forest ${forest}`
    : `one tree's predictions move by ${tree} on average, and the forest's by ${forest}`;
  const outlines = data.label.categories ? "boundaries" : data.is_curve ? "curves" : "contours at the middle value";
  return `From sample to sample, ${changes}. Faint lines are the latest samples' ${outlines}.`;
}

/** @param {RefitHistory} history @param {number} round @param {RefitResponse} refit @param {Size} size */
function recordOutlines(history, round, refit, size) {
  const viewKey = getRequestKey({ ...getPlotParams(), ...size, bounds: String(refit.bounds) });
  for (const name of REFIT_MODELS) {
    const { outlines } = history[name];
    if (viewKey !== history.viewKey) outlines.clear();
    outlines.set(round, html("img", { alt: "", src: refit[name].outline }));
    for (const oldRound of [...outlines.keys()].slice(0, -MAX_OUTLINES)) outlines.delete(oldRound);
  }
  history.viewKey = viewKey;
}

/** A card with the outlines under its points, and the Bayes boundary over them. @param {string} title @param {Size} size */
function createRefitCard(title, size) {
  const card = createCard(title, size);
  const [outlines, canvas] = [html("div", { class: "outlines" }), html("canvas")];
  card.element.querySelector("canvas")?.before(outlines);
  outlines.parentElement?.append(canvas);
  return { ...card, outlines, context: resetCanvas(canvas, size.width, size.height) };
}

/** @param {RefitHistory} history @param {DataDescription} data */
function buildScoreTable({ tree, forest }, data) {
  const header = ["Sample", ...["One tree", "Forest"].map((model) => `${model}, test ${getMetricName(data)}`)];
  return [header, ...tree.scores.map((score, index) => [index + 1, score, forest.scores[index]])];
}

/** @param {Fetcher} fetchJson @param {DataDescription} data @param {number} width @param {RefitPlayer} player */
export async function renderRefits(fetchJson, data, width, player) {
  if (!data.generated) {
    setText("compare-note", "Only generated data can be sampled again. Choose a shape, such as moons.");
    return showCards();
  }
  if (player.history.key !== getForestKey()) player.history = createRefitHistory(getForestKey());
  const { history } = player;
  setText("compare-note", describeRefits(history, data));
  const size = getCardSize(width, 2);
  const forestTitle = `A forest of ${formatCount(settings.trees, "tree")}`;
  const cards = { tree: createRefitCard("One tree", size), forest: createRefitCard(forestTitle, size) };
  setExport(cards.tree.element, { getTable: () => buildScoreTable(history, data) });
  const bayes = settings.bayes && data.label.categories && (await fetchJson("bayes"));
  do {
    const refit = await fetchJson("refit", { page: player.round, ...getGridParams(size) });
    recordRefit(history, player.round, refit, data);
    recordOutlines(history, player.round, refit, size);
    setText("compare-note", describeRefits(history, data));
    for (const name of REFIT_MODELS) {
      const [card, { scores, outlines }] = [cards[name], history[name]];
      const [low, high] = [Math.min(...scores), Math.max(...scores)].map((score) => formatScore(score, data));
      const range = `${low} to ${high} in ${formatCount(scores.length, "sample")}`;
      card.setPlot(data, refit[name].image, refit.bounds, refit.markers);
      card.setCaption("on the test set ", html("b", {}, formatScore(refit[name].score, data)), html("br"), range);
      setChildren(card.outlines, ...outlines.values());
      card.context.clearRect(0, 0, size.width, size.height);
      if (bayes) drawBayesBoundary(card.context, bayes, createPixelTransform(refit.bounds, size));
    }
    showCards(cards.tree, cards.forest);
    // Any change of settings ends the wait.
    const [query, deadline] = [formatQuery(settings), performance.now() + REFIT_INTERVAL_MS];
    while (player.isPlaying && performance.now() < deadline && formatQuery(settings) === query) await sleep(25);
    if (player.isPlaying) player.round = (player.round + 1) % 1000;
  } while (player.isPlaying);
}
