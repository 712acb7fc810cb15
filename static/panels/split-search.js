// Why a node splits where it does: the gain of every candidate split.

import { drawGainChart, showArithmetic } from "../charts/split-arithmetic.js";
import { getElement, html, setChildren } from "../lib/dom.js";
import { formatCount, formatNumber } from "../lib/format.js";
import { getQueryParams } from "../state/selection.js";
import { pickSettings, setLayers, settings } from "../state/store.js";
import { initPanel } from "./panel.js";

const MAX_SAMPLED_CHARTS = 3;
const CHART_HEIGHT = 130; // pixels

export function initSplitSearch() {
  // The figures are reused, because Plotly updates a chart faster than it creates one.
  const figures = Array.from({ length: MAX_SAMPLED_CHARTS + 1 }, () => html("figure", {}, html("div"), html("div")));
  setChildren(getElement("cut-search"), ...figures);
  initPanel(
    "cut",
    () => ({ ...pickSettings("data", "forest", "zoom", "row", "case", "tree", "node"), ...getQueryParams() }),
    async (fetchJson, data) => {
      const response = await fetchJson("cut");
      const { node, searches, best_unsampled } = response;
      setLayers({ boxes: settings.node ? response.boxes : null });
      const isBestOverall = node.rule && !best_unsampled && searches.length < data.features;
      setChildren(
        getElement("cut-note"),
        ...(node.rule ? describeSampling(data, response) : [`This node is a leaf: ${explainLeaf(data, node)}.`]),
        isBestOverall && " No other feature would have done better.",
        best_unsampled && ` A split on ${best_unsampled.name} would have gained more.`,
        !settings.node && " Choose any node to see its search.",
      );
      showArithmetic(getElement("cut-arithmetic"), data, node, node);

      const shown = [
        ...rankSearches(response).slice(0, MAX_SAMPLED_CHARTS),
        ...(best_unsampled ? [best_unsampled] : []),
      ];
      const maxGain = Math.max(...shown.map(getBestGain));
      for (const [index, figure] of figures.entries()) figure.hidden = index >= shown.length;
      await Promise.all(shown.map((search, index) => showSearch(figures[index], search, response, maxGain)));
    },
    () => setLayers({ boxes: null }),
    { isDelayedOffscreen: true },
  );
}

/** @param {FeatureSearch} search */
export const getBestGain = (search) => search.best?.gain ?? 0;

/** The feature that was used, then the others by their best gain. @param {CutResponse} response */
export function rankSearches({ searches, selected_feature }) {
  const getRank = (/** @type {FeatureSearch} */ search) => Number(search.feature !== selected_feature);
  return searches.toSorted((a, b) => getRank(a) - getRank(b) || getBestGain(b) - getBestGain(a));
}

/** @param {DataDescription} data @param {CutResponse} response */
export function describeSampling(data, { node, searches }) {
  const names = searches.length > 8 ? formatCount(searches.length, "feature") : searches.map((s) => s.name).join(", ");
  const verb = searches.length < data.features ? "sampled" : "tried";
  return [`${node.path === "r" ? "The root" : "This node"} ${verb} `, html("b", {}, names), "."];
}

/** @param {HTMLElement} figure @param {FeatureSearch} search @param {CutResponse} response @param {number} maxGain */
function showSearch(figure, search, { selected_feature, best_unsampled }, maxGain) {
  const [caption, chart] = /** @type {HTMLElement[]} */ ([...figure.children]);
  const { name, best, feature, thresholds } = search;
  const style = feature === selected_feature ? "oob" : search === best_unsampled ? "test" : "training";
  const tag = { oob: "used", test: "better, but not sampled", training: "gains less" }[style];
  setChildren(
    caption,
    html("h3", {}, name, html("span", { class: `tag ${style}` }, best ? tag : "no valid split")),
    best && html("p", { class: "help" }, "Best: ", html("b", {}, best.rule), ` gains ${formatNumber(best.gain)}.`),
  );
  chart.hidden = thresholds.length === 0;
  return (
    chart.hidden || drawGainChart(chart, search, { maxGain, style, marker: best?.threshold, height: CHART_HEIGHT })
  );
}

/** @param {DataDescription} data @param {TreeNode} node */
function explainLeaf(data, { impurity, path }) {
  if (impurity === 0) return data.label.categories ? "its rows are all of one class" : "its rows all have one value";
  if (path.length > settings.depth) return "it is at the maximum depth";
  const isPruned = settings.max_leaves || settings.ccp_alpha;
  return `${isPruned ? "it was pruned, or " : ""}its rows are too few, or too alike, to split`;
}
