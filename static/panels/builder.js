// The Trees tab's three modes: the finished trees, one tree's training split by split, and a tree built by hand.

import { getElement, queryAll } from "../lib/dom.js";
import { settings, subscribe, update } from "../state/store.js";
import { initManualTree } from "./builder-manual.js";
import { initTrainingSteps } from "./builder-steps.js";

export function initBuilder() {
  const inputs = /** @type {HTMLInputElement[]} */ (queryAll("#build-modes input"));
  for (const input of inputs) input.addEventListener("input", () => update({ build: input.value, node: "" }));
  subscribe(() => {
    const canInspect = queryAll("#finished-trees > [data-panel]:not([hidden])").length > 0;
    const mode = getMode(canInspect);
    for (const input of inputs) input.checked = input.value === mode;
    inputs[0].parentElement?.toggleAttribute("hidden", !canInspect);
    getElement("finished-trees").toggleAttribute("hidden", mode !== "inspect");
    getElement("steps").toggleAttribute("hidden", mode !== "steps");
    getElement("manual").toggleAttribute("hidden", mode !== "hand");
  });
  initManualTree(initTrainingSteps());
}

/** @param {boolean} canInspect whether any panel about the finished trees is visible */
function getMode(canInspect) {
  const { build, splits } = settings;
  if (getElement("builder").hidden) return "inspect";
  if (build === "steps" || build === "cart") return "steps";
  return build === "hand" || !canInspect || (build === "auto" && splits) ? "hand" : "inspect";
}
