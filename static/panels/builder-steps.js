// One tree's training, split by split. Play and Next animate each search; scrubbing shows only its outcome.

import { drawGainChart, showArithmetic } from "../charts/split-arithmetic.js";
import { getElement, onClick, setChildren, setText } from "../lib/dom.js";
import { formatCount, formatNumber } from "../lib/format.js";
import { showRegions, showSplitLine } from "../plot/regions.js";
import { createTreeLayer, getTreePlotParams } from "../plot/tree-layer.js";
import { formatQuery } from "../state/query.js";
import { settings, update } from "../state/store.js";
import { describeBootstrapSample } from "./gallery.js";
import { createLinkedDiagram } from "./linked-diagram.js";
import { initPanel } from "./panel.js";
import { describeSampling, getBestGain, rankSearches } from "./split-search.js";
import { createStepLoader } from "./step-loader.js";

const [SAMPLE_MS, SWEEP_MS, PAUSE_MS] = [1200, 1500, 1100];
const CHART_DEBOUNCE_MS = 150;
const MAX_SWEEPS = 3; // of the sampled features, those with the highest gains
const CHART_HEIGHT = 104; // pixels

const isCart = () => settings.build === "cart";
const getTreeParams = () => ({ build: isCart() ? "cart" : "steps", split: settings.split, tree: settings.tree ?? 1 });

/** @returns {(splitCount: number) => void} plays CART's first splits */
export function initTrainingSteps() {
  const layer = createTreeLayer();
  const diagram = createLinkedDiagram("steps-diagram", getTreeParams, () => {});
  const player = initPlayer();
  const loadStep = createStepLoader();
  let chartTimer = 0;

  /** @type {import("./panel.js").RenderPanel} */
  async function render(fetchJson, data) {
    const [params, query] = [getTreeParams(), formatQuery(settings)];
    clearTimeout(chartTimer);
    const step = await loadStep(fetchJson, getParams());
    const { search, plot } = step;
    const isAnimated = player.showStep(step);
    const isInterrupted = () => formatQuery(settings) !== query;
    showRegions("selected", search?.boxes);
    getElement("step-chart").hidden = !search;
    if (search) setChildren(getElement("step-note"), ...describeSampling(data, search));
    else
      setChildren(
        getElement("step-note"),
        isCart() ? "CART starts with every row, once." : describeBootstrapSample(plot),
      );

    if (isAnimated && search) await animateSearch(search, data, isInterrupted);
    layer.show(plot, params);
    diagram.show(step.diagram, data, search?.node.path ?? "");
    showArithmetic(getElement("step-arithmetic"), data, search?.node ?? step.diagram.root, search?.node);
    if (search) chartTimer = showOutcome(search);
    else showSplitLine();
    if (isAnimated && !search && plot.expected_oob_fraction) {
      await animate(SAMPLE_MS, isInterrupted, (fraction) => {
        const sample_counts = plot.sample_counts.map((count, index) => ((index * 0.618) % 1 <= fraction ? count : 0));
        layer.show({ ...plot, sample_counts }, params);
      });
    }
    player.scheduleNext();
  }

  function clear() {
    player.pause();
    layer.clear();
    diagram.unlink();
    showRegions("selected");
    showSplitLine();
  }

  const getParams = () => ({ ...getTreePlotParams(), ...getTreeParams(), ...diagram.getParams() });
  initPanel("steps", getParams, render, clear, { showsSuperseded: true });
  return player.playCart;
}

function initPlayer() {
  const [slider, cartBox] = /** @type {HTMLInputElement[]} */ (["split-position", "use-cart"].map(getElement));
  /** The split at which playing stops; 0 while paused. */
  let lastSplit = 0;
  /** The split that Play or Next asked for. @type {number | null} */
  let animatedSplit = null;
  let [splitCount, timer] = [0, 0];
  const getSplit = () => Math.min(settings.split, splitCount);

  /** @param {number} last */
  function playUntil(last) {
    lastSplit = last;
    clearTimeout(timer);
    getElement("play-splits").ariaLabel = last ? "Pause the training" : "Play the training";
    getElement("play-splits").classList.toggle("playing", last > 0);
  }

  /** @param {number} split @param {Params} changes */
  function animateTo(split, changes = {}) {
    animatedSplit = matchMedia("(prefers-reduced-motion: reduce)").matches ? null : split;
    update({ split, ...changes });
  }

  /** A lesson's question disables the player, even one that is playing. */
  const playNext = () => (slider.closest("[inert]") ? playUntil(0) : animateTo(getSplit() + 1));

  /** @param {string} id @param {string} type @param {() => void} action */
  const pauseOn = (id, type, action) =>
    getElement(id).addEventListener(type, () => {
      playUntil(0);
      action();
    });

  onClick("play-splits", () => {
    playUntil(lastSplit || !splitCount ? 0 : Infinity);
    if (lastSplit) animateTo(getSplit() < splitCount ? getSplit() + 1 : 0);
  });
  pauseOn("next-split", "click", () => animateTo(Math.min(getSplit() + 1, splitCount)));
  pauseOn("previous-split", "click", () => update({ split: Math.max(getSplit() - 1, 0) }));
  pauseOn("split-position", "input", () => update({ split: slider.valueAsNumber }));
  pauseOn("use-cart", "input", () => update({ build: cartBox.checked ? "cart" : "steps" }));

  return {
    pause: () => playUntil(0),
    /** @param {number} last */
    playCart(last) {
      playUntil(last);
      animateTo(0, { build: "cart" });
    },
    /** Update the controls. Returns whether to animate this step. @param {StepResponse} step */
    showStep({ split, split_count }) {
      splitCount = split_count;
      Object.assign(slider, { max: split_count, value: getSplit(), ariaValueText: `${split} of ${split_count}` });
      slider.style.setProperty("--filled", String(getSplit() / (split_count || 1)));
      setText("split-count", `${formatNumber(split)} of ${formatCount(split_count, "split")}`);
      cartBox.checked = getElement("steps-tree").hidden = isCart();
      const isAnimated = split === animatedSplit;
      if (isAnimated) animatedSplit = null;
      return isAnimated;
    },
    scheduleNext() {
      playUntil(getSplit() < Math.min(lastSplit, splitCount) ? lastSplit : 0);
      if (lastSplit) timer = setTimeout(playNext, PAUSE_MS);
    },
  };
}

/**
 * Call `onFrame` with a fraction that rises to 1.
 * @param {number} durationMs @param {() => boolean} isInterrupted @param {(fraction: number) => void} onFrame
 */
async function animate(durationMs, isInterrupted, onFrame) {
  const start = performance.now();
  while (performance.now() < start + durationMs && !isInterrupted()) {
    onFrame((performance.now() - start) / durationMs);
    await new Promise(requestAnimationFrame);
  }
  onFrame(1);
}

/** @param {CutResponse} response @param {FeatureSearch} search @param {number | null} [marker] */
function drawSearch({ searches }, search, marker) {
  const maxGain = Math.max(...searches.map(getBestGain));
  return drawGainChart(getElement("step-chart"), search, { maxGain, marker, height: CHART_HEIGHT });
}

/**
 * Sweep the threshold across the node while its gain is traced, ending with the feature that wins.
 * @param {CutResponse} response @param {DataDescription} data @param {() => boolean} isInterrupted
 */
async function animateSearch(response, data, isInterrupted) {
  const { style } = getElement("step-chart");
  const searches = rankSearches(response).filter(({ thresholds }) => thresholds.length);
  showSplitLine();
  showArithmetic(getElement("step-arithmetic"), data, response.node);
  for (const search of searches.slice(0, MAX_SWEEPS).reverse()) {
    if (isInterrupted()) break;
    const { thresholds, gains } = search;
    style.setProperty("--traced", "0");
    await drawSearch(response, search);
    await animate(SWEEP_MS / Math.sqrt(Math.min(searches.length, MAX_SWEEPS)), isInterrupted, (fraction) => {
      const position = thresholds[0] * (1 - fraction) + thresholds[thresholds.length - 1] * fraction;
      const index = Math.max(
        thresholds.findLastIndex((threshold) => threshold <= position),
        0,
      );
      style.setProperty("--traced", String(fraction));
      const threshold = search.categories ? thresholds[index] : position;
      showSplitLine(response.boxes, { ...search, threshold, label: `gain ${formatNumber(gains[index])}` });
    });
  }
}

/** @param {CutResponse} response @returns {number} the timer of its chart, which would slow a scrub if drawn at every step */
function showOutcome(response) {
  const [search] = rankSearches(response);
  const threshold = search.best?.threshold ?? null;
  showSplitLine(response.boxes, { ...search, threshold, label: response.node.rule ?? "" });
  return setTimeout(() => drawSearch(response, search, threshold), CHART_DEBOUNCE_MS);
}
