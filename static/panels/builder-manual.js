// A tree built by hand. It lives in the `splits` setting, in the order of its making, so Undo removes the last entry.

import { getRequestKey } from "../api/subscriptions.js";
import { setExport } from "../charts/export.js";
import { getElement, html, onClick, preloadImage, setChildren, setText } from "../lib/dom.js";
import { formatCount, formatScore, getMetricName } from "../lib/format.js";
import { setNotice } from "../lib/notices.js";
import { findNodeAt, showRegions, showSplitLine } from "../plot/regions.js";
import { listenForSplitDrag } from "../plot/split-drag.js";
import { createTreeLayer, getTreePlotParams } from "../plot/tree-layer.js";
import { navigate } from "../state/history.js";
import { parseSetting } from "../state/query.js";
import { pickSettings, settings, update } from "../state/store.js";
import { isControlAllowed } from "../state/visibility.js";
import { createLinkedDiagram } from "./linked-diagram.js";
import { initPanel } from "./panel.js";
import { createSplitPicker } from "./split-picker.js";

const getTreeParams = () => ({ build: "hand", splits: settings.splits, tree: 1 });
const getEntries = () => settings.splits.split(",").filter(Boolean);
const getPath = (/** @type {string} */ entry) => entry.split("_")[0];
const getSelectionKey = () => getRequestKey(pickSettings("data", "splits", "node"));

/** @param {(splitCount: number) => void} playCart */
export function initManualTree(playCart) {
  const layer = createTreeLayer();
  const diagram = createLinkedDiagram("manual-diagram", getTreeParams, ({ path }) => update({ node: path }));
  const picker = createSplitPicker(commitSplit);
  /** @type {{ response: ManualResponse, selectionKey: string } | null} */
  let shown = null;
  /** A drag that began before its leaf's candidates arrived. @type {[number | null, Position] | null} */
  let pendingMove = null;
  const isCurrent = () => shown?.selectionKey === getSelectionKey();

  function commitSplit() {
    const entry = isCurrent() && picker.getCandidate()?.entry;
    if (!entry) return;
    // Entries under a leaf are those that the present data ignores.
    const splits = [...getEntries().filter((other) => !getPath(other).startsWith(getPath(entry))), entry].join(",");
    if (parseSetting("splits", splits)) update({ splits, node: "", build: "hand" });
    else setNotice("splits", "A link holds no more splits. Undo one first.", 6000);
  }

  function undoSplit() {
    const entries = getEntries();
    update({ splits: entries.slice(0, -1).join(","), node: getPath(entries.at(-1) ?? ""), build: "hand" });
  }

  onClick("commit-split", commitSplit);
  onClick("undo-split", undoSplit);
  onClick("clear-splits", () => settings.splits && navigate({ splits: "", node: "", build: "hand" }));
  getElement("manual").addEventListener("keydown", (event) => {
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) undoSplit();
  });
  listenForSplitDrag(
    (event) => {
      const path = shown && findNodeAt(shown.response.diagram, event);
      const isSelected = !path || path === shown?.response.leaf.path;
      if (!isSelected) update({ node: path });
      return isSelected;
    },
    (...move) => {
      pendingMove = isCurrent() ? null : move;
      if (!pendingMove) picker.moveTo(...move);
    },
  );

  /** @type {import("./panel.js").RenderPanel} */
  async function render(fetchJson, data) {
    const [selectionKey, params] = [getSelectionKey(), getTreeParams()];
    const response = await fetchJson("manual");
    await preloadImage(response.plot.image);
    const { path } = response.leaf;
    shown = { response, selectionKey };
    getElement("regions").classList.add("editable");
    layer.show(response.plot, params);
    diagram.show(response.diagram, data, path);
    showRegions("selected", response.diagram.boxes[path]);
    picker.show(response, data, getRequestKey({ ...pickSettings("data"), ...params, path }));
    if (pendingMove) picker.moveTo(...pendingMove);
    pendingMove = null;
    setText("manual-note", describeLeaf(response));
    for (const id of ["undo-split", "clear-splits"]) getElement(id).ariaDisabled = String(!params.splits);
    showScores(response, data, playCart);
  }

  function clear() {
    shown = null;
    getElement("regions").classList.remove("editable");
    layer.clear();
    diagram.unlink();
    showRegions("selected");
    showSplitLine();
  }

  const getParams = () => ({
    ...getTreePlotParams(),
    ...getTreeParams(),
    ...diagram.getParams(),
    ...picker.getParams(),
    node: settings.node,
  });
  initPanel("manual", getParams, render, clear);
}

/** @param {ManualResponse} response */
function describeLeaf({ leaf, greedy_entry, ignored_split_count: ignored, diagram }) {
  const note = ignored ? ` The link has ${formatCount(ignored, "split")} that this data cannot use.` : "";
  if (!greedy_entry) return `This leaf ${leaf.impurity ? "cannot be split" : "is pure"}. Choose another.${note}`;
  if (!diagram.boxes[leaf.path].length) return `This leaf lies outside the plot. Pick its split here.${note}`;
  return `Choose a leaf in the plot, and drag sideways or up and down to place its split.${note}`;
}

/** @param {ManualResponse} response @param {DataDescription} data @param {(splitCount: number) => void} playCart */
function showScores({ scores, cart_scores, test_row_count }, data, playCart) {
  const metric = getMetricName(data);
  const header = ["Tree", "Leaves", `Training ${metric}`, ...(test_row_count ? [`Test ${metric}`] : [])];
  const rows = Object.entries({ Yours: scores, CART: cart_scores }).map(
    ([name, { leaf_count, training, test }]) =>
      /** @type {const} */ ([name, leaf_count, test_row_count ? [training, test] : [training]]),
  );
  const renderRow = (/** @type {typeof rows[0]} */ [name, leafCount, values]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      html("td", {}, String(leafCount)),
      ...values.map((value) => html("td", {}, html("b", {}, formatScore(value, data)))),
    );
  const table = html(
    "table",
    {},
    html("tr", {}, ...header.map((text) => html("th", { scope: "col" }, text))),
    ...rows.map(renderRow),
  );
  const watch = { "data-key": "watch", onclick: () => playCart(Math.max(scores.leaf_count - 1, 1)) };
  const holdOut = { class: "quiet", "data-key": "hold-out", onclick: () => update({ test_size: 25 }) };
  setChildren(
    getElement("manual-scores"),
    table,
    html("button", watch, "Watch CART"),
    !test_row_count && isControlAllowed("test_size") && html("button", holdOut, "Hold out a test set"),
  );
  setExport(table, { getTable: () => [header, ...rows.map((row) => row.flat())] });
}
