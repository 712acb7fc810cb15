// A tree diagram whose nodes and their rectangles in the plot highlight each other, and whose rules can be saved.

import { ApiError, fetchEndpoint } from "../api/client.js";
import { getRequestKey } from "../api/subscriptions.js";
import { createTreeDiagram } from "../charts/tree-diagram.js";
import { downloadFile, onClick } from "../lib/dom.js";
import { setNotice } from "../lib/notices.js";
import { listenForHover, showRegions } from "../plot/regions.js";
import { pickSettings, settings, state } from "../state/store.js";

/**
 * @param {string} id @param {() => Params} getTreeParams select the tree in a request
 * @param {(node: TreeNode) => void} onSelect
 */
export function createLinkedDiagram(id, getTreeParams, onSelect) {
  /** @type {Diagram | null} */
  let current = null;
  const getParams = () => ({ ...pickSettings("data", "forest"), ...getTreeParams() });
  // The number of trees is the only forest setting that leaves a tree unchanged.
  const getTreeKey = () => getRequestKey({ ...getParams(), trees: null });
  const view = createTreeDiagram(id, { getTreeKey, onSelect, onHover: highlightNode });

  /** @param {string} path */
  function highlightNode(path) {
    view.highlight(path);
    showRegions("hovered", current?.boxes[path]);
  }

  // Over the forest, one tree's rectangles would follow the mouse without explaining the colors.
  listenForHover(() => (state.layers.tree || settings.trees === 1 ? current : null), highlightNode);
  onClick(`${id}-rules`, async () => {
    try {
      const { text } = await fetchEndpoint("rules", getParams(), state.uploads[settings.dataset]);
      downloadFile(`data:text/plain;charset=utf-8,${encodeURIComponent(text)}`, `tree-${settings.dataset}.txt`);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      setNotice("rules", error.message);
    }
  });
  return {
    getParams: view.getParams,
    /** @param {Diagram} diagram @param {DataDescription} data @param {string} selectedPath */
    show(diagram, data, selectedPath) {
      current = diagram;
      showRegions("hovered");
      view.show(diagram, data, selectedPath);
    },
    unlink() {
      current = null;
      showRegions("hovered");
    },
  };
}
