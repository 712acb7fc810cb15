// The selected tree of the forest, as a diagram.

import { setText } from "../lib/dom.js";
import { formatCount, formatNumber } from "../lib/format.js";
import { getQueryParams } from "../state/selection.js";
import { pickSettings, settings, update } from "../state/store.js";
import { createLinkedDiagram } from "./linked-diagram.js";
import { initPanel } from "./panel.js";

export function initFlowchart() {
  const getTreeParams = () => ({ tree: Math.min(settings.tree ?? 1, settings.trees) });
  const diagram = createLinkedDiagram("flowchart-diagram", getTreeParams, ({ path }) =>
    update({ tree: settings.tree ?? 1, node: settings.node === path ? "" : path }),
  );
  initPanel(
    "flowchart",
    () => ({
      ...pickSettings("data", "forest", "zoom", "row", "case", "node"),
      ...getTreeParams(),
      ...getQueryParams(),
      ...diagram.getParams(),
    }),
    async (fetchJson, data) => {
      const response = await fetchJson("flowchart");
      const leaves = formatCount(response.root.leaf_count, "leaf", "leaves");
      setText("flowchart-heading", `Tree ${formatNumber(response.tree)}: ${leaves}`);
      // In a shallower tree, the leaf above the selected node stands for it.
      const selectedPath = Object.keys(response.boxes).findLast((path) => settings.node.startsWith(path));
      diagram.show(response, data, selectedPath ?? "");
    },
    diagram.unlink,
  );
}
