// Choosing among a leaf's candidate splits: by feature, and by threshold or category.

import { drawGainChart, showArithmetic } from "../charts/split-arithmetic.js";
import { getElement, html, onClick, setChildren } from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";
import { showSplitLine } from "../plot/regions.js";
import { emitChange } from "../state/store.js";

const CHART_HEIGHT = 120; // pixels

/** @param {() => void} onCommit */
export function createSplitPicker(onCommit) {
  const [featureMenu, categoryMenu] = /** @type {HTMLSelectElement[]} */ (
    ["manual-feature", "manual-category"].map(getElement)
  );
  const slider = /** @type {HTMLInputElement} */ (getElement("manual-threshold"));
  /** @type {{ response: ManualResponse, data: DataDescription, key: string } | null} */
  let leaf = null;
  let [featureIndex, candidateIndex] = [0, 0];
  /** A feature whose candidates the server lists only on request. @type {number | null} */
  let requestedFeature = null;

  const getFeature = () => leaf?.response.features[featureIndex];
  const getCandidates = () => getFeature()?.candidates ?? [];

  /** @param {number} index */
  function selectCandidate(index) {
    const feature = getFeature();
    if (!leaf || !feature) return;
    const [{ response, data }, candidate] = [leaf, getCandidates().at(index)];
    const label = candidate ? `${candidate.rule} gain ${formatNumber(candidate.gain)}` : "";
    candidateIndex = categoryMenu.selectedIndex = slider.valueAsNumber = index;
    slider.ariaValueText = label;
    slider.style.setProperty("--filled", String(index / (Number(slider.max) || 1)));
    getElement("commit-split").ariaDisabled = String(!candidate);
    showArithmetic(getElement("manual-arithmetic"), data, response.leaf, candidate);
    showSplitLine(response.diagram.boxes[response.leaf.path], candidate && { ...feature, ...candidate, label });
  }

  /** @param {number} index @param {number} [candidate] by default, the middle one */
  function selectFeature(index, candidate) {
    if (index !== featureIndex) getElement("manual-chart").hidden = true;
    featureIndex = featureMenu.selectedIndex = index;
    const [candidates, isCategorical] = [getCandidates(), Boolean(getFeature()?.categories)];
    Object.assign(slider, {
      max: Math.max(candidates.length - 1, 0),
      hidden: isCategorical,
      disabled: !candidates.length,
    });
    Object.assign(categoryMenu, { hidden: !isCategorical, disabled: !candidates.length });
    setChildren(categoryMenu, ...(isCategorical ? candidates.map(({ rule }) => html("option", {}, rule)) : []));
    selectCandidate(Math.max(Math.min(candidate ?? candidates.length >> 1, candidates.length - 1), 0));
  }

  /** @param {number} value */
  function selectNearest(value) {
    const distances = getCandidates().map(({ threshold }) => Math.abs((threshold ?? Infinity) - value));
    const index = distances.indexOf(Math.min(...distances));
    if (index >= 0 && index !== candidateIndex) selectCandidate(index);
  }

  /** The gain curve gives the answer away, so it appears only now. */
  function showGreedySplit() {
    const isGreedy = (/** @type {Candidate} */ { entry }) => entry === leaf?.response.greedy_entry;
    const feature = leaf?.response.features.find(({ candidates }) => candidates?.some(isGreedy));
    if (!feature?.candidates) return;
    selectFeature(feature.feature, feature.candidates.findIndex(isGreedy));
    const drawable = feature.candidates.filter(({ threshold }) => threshold !== null);
    const [thresholds, gains] = [drawable.map(({ threshold }) => Number(threshold)), drawable.map(({ gain }) => gain)];
    const { gain: maxGain, threshold: marker } = feature.candidates[candidateIndex];
    const chart = Object.assign(getElement("manual-chart"), { hidden: false });
    drawGainChart(
      chart,
      { ...feature, thresholds, gains },
      { maxGain, marker, onSelect: selectNearest, height: CHART_HEIGHT },
    );
  }

  featureMenu.addEventListener("input", () => {
    selectFeature(featureMenu.selectedIndex);
    if (getFeature()?.candidates) return;
    requestedFeature = featureIndex + 1;
    emitChange();
  });
  slider.addEventListener("input", () => selectCandidate(slider.valueAsNumber));
  categoryMenu.addEventListener("input", () => selectCandidate(categoryMenu.selectedIndex));
  slider.addEventListener("keydown", ({ key }) => key === "Enter" && onCommit());
  onClick("greedy-split", showGreedySplit);

  return {
    getParams: () => ({ split_feature: requestedFeature }),
    getCandidate: () => getCandidates().at(candidateIndex),

    /** @param {ManualResponse} response @param {DataDescription} data @param {string} key identifies the leaf's rows */
    show(response, data, key) {
      const { features, greedy_entry } = response;
      const [isSameLeaf, hadCandidates] = [leaf?.key === key, getCandidates().length > 0];
      leaf = { response, data, key };
      setChildren(featureMenu, ...features.map(({ name }) => html("option", {}, name)));
      getElement("greedy-split").ariaDisabled = String(!greedy_entry);
      if (isSameLeaf) return selectFeature(featureIndex, hadCandidates ? candidateIndex : undefined);
      getElement("manual-chart").hidden = true;
      const usable = features.filter(({ candidates }) => candidates?.length);
      selectFeature((usable.find(({ axis }) => axis === 0) ?? usable[0] ?? features[0]).feature);
    },

    /** @param {number | null} axis null keeps the current one @param {Position} position */
    moveTo(axis, { x, y }) {
      const usable = leaf?.response.features.filter((feature) => feature.axis !== null && feature.candidates?.length);
      const feature = usable?.find((each) => each.axis === (axis ?? getFeature()?.axis)) ?? usable?.[0];
      if (!feature) return;
      if (feature.feature !== featureIndex) selectFeature(feature.feature);
      selectNearest(feature.axis ? y : x);
    },
  };
}
