// One tree in the main plot, in place of the forest.

import { getElement, html, setChildren } from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";
import { getPlotParams } from "../state/selection.js";
import { setLayers, state } from "../state/store.js";
import { getGridParams, getPlotArea } from "./geometry.js";

/** What a tree's image in the main plot depends on, apart from which tree it is. */
export const getTreePlotParams = () => ({ ...getPlotParams(), ...getGridParams(getPlotArea()) });

/** Each panel has its own, so that one that closes late does not clear the next one's tree. */
export function createTreeLayer() {
  const badge = getElement("tree-badge");
  /** @type {Layers["tree"]} */
  let layer = null;
  return {
    /**
     * @param {TreeResponse} tree whose image has been preloaded
     * @param {Params} params that select the tree in a request
     * @param {() => void} [onBack] adds a button to the badge
     */
    show(tree, params, onBack) {
      const name = tree.tree ? `tree ${formatNumber(tree.tree)}` : params.build === "hand" ? "your tree" : "CART";
      layer = { ...tree, name, title: name[0].toUpperCase() + name.slice(1), params };
      setLayers({ tree: layer });
      const back = onBack && html("button", { onclick: onBack }, "Back to the forest");
      setChildren(badge, `${layer.title}${tree.tree ? " alone" : ""}`, back);
      badge.hidden = false;
    },
    clear() {
      if (state.layers.tree && state.layers.tree !== layer) return;
      setLayers({ tree: null });
      badge.hidden = true;
    },
  };
}
