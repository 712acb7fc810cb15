// A page of single trees. The hovered one, or else the selected one, replaces the forest in the main plot.

import { setExport } from "../charts/export.js";
import { createPixelTransform, renderMarker } from "../charts/markers.js";
import { getElement, html, onClick, preloadImage, setChildren, setText } from "../lib/dom.js";
import { formatNumber, formatPercent } from "../lib/format.js";
import { getGridParams } from "../plot/geometry.js";
import { createTreeLayer, getTreePlotParams } from "../plot/tree-layer.js";
import { getPlotParams } from "../state/selection.js";
import { config, emitChange, settings, state, subscribe, update } from "../state/store.js";
import { initPanel } from "./panel.js";

const getSelectedTree = () => settings.tree && Math.min(settings.tree, settings.trees);

/** @param {number} tree */
const getPageIndex = (tree) => Math.floor((tree - 1) / config.treesPerPage);

/** Thumbnails are small where they must leave room for the flowchart. @param {number} width */
const getColumnCount = (width) => (width > 400 && !getElement("flowchart").hidden ? 10 : 5);

export function initGallery() {
  const grid = getElement("gallery-trees");
  const getPage = initPaging();
  /** @type {number | null} */
  let hoveredTree = null;
  let renderCount = 0;

  /** @param {number | null} tree */
  function setHoveredTree(tree) {
    hoveredTree = tree;
    emitChange();
  }

  /** @param {string} image @param {number} tree */
  function renderThumbnail(image, tree) {
    const onclick = () => {
      hoveredTree = null;
      update({ tree: tree === getSelectedTree() ? null : tree, node: "" });
    };
    const onfocus = () => setHoveredTree(tree);
    return html(
      "button",
      { "data-key": tree, "aria-label": `Tree ${tree}`, onclick, onpointerenter: onfocus, onfocus },
      html("img", { src: image, alt: "" }),
      html("span", { class: "number" }, String(tree)),
      html("span", { class: "vote" }),
    );
  }

  grid.addEventListener("pointerleave", () => setHoveredTree(null));
  grid.addEventListener("focusout", () => queueMicrotask(() => grid.matches(":focus-within") || setHoveredTree(null)));
  initPanel(
    "gallery",
    (width) => {
      const side = width / getColumnCount(width);
      return { ...getPlotParams(), page: getPage(), ...getGridParams({ width: side, height: side }) };
    },
    async (fetchJson, _, width) => {
      const { first_tree, tree_count, images, leaf_counts, depths } = await fetchJson("gallery");
      const rows = depths.map((depth, index) => [first_tree + index, leaf_counts[index], depth]);
      setExport(grid, { getTable: () => [["Tree", "Leaves", "Depth"], ...rows] });
      const range = `${formatNumber(first_tree)}–${formatNumber(first_tree + images.length - 1)}`;
      setText("gallery-heading", `Trees ${range} of ${formatNumber(tree_count)}`);
      grid.style.setProperty("--per-row", String(getColumnCount(width)));
      setChildren(grid, ...images.map((image, index) => renderThumbnail(image, first_tree + index)));
      renderCount += 1;
      emitChange();
    },
  );
  const getAnnotationParams = () => ({ _query: state.queryVersion, _renders: renderCount, tree: getSelectedTree() });
  initPanel("gallery-trees", getAnnotationParams, annotateThumbnails);

  initTreePreview(() => hoveredTree ?? getSelectedTree());
}

/** @param {() => number | null} getTree */
function initTreePreview(getTree) {
  const layer = createTreeLayer();

  /** @type {import("./panel.js").RenderPanel} */
  async function showTree(fetchJson) {
    const tree = await fetchJson("tree");
    await preloadImage(tree.image);
    const showsSelected = tree.tree === getSelectedTree();
    layer.show(tree, { tree: tree.tree }, showsSelected ? () => update({ tree: null, node: "" }) : undefined);
    setText("sample-note", describeBootstrapSample(tree));
  }

  function showForest() {
    layer.clear();
    setText("sample-note", "Point at a tree to see it in the plot, with the rows it drew. Click to keep it there.");
  }

  const getParams = (tree = getTree()) =>
    tree ? { ...getTreePlotParams(), tree, _isSelected: tree === getSelectedTree() } : null;
  showForest();
  initPanel("finished-trees", () => getParams(), showTree, showForest);
}

/** @returns {() => number} the current page, which follows the selected tree */
function initPaging() {
  let page = 0;
  /** @type {number | null} */
  let previousTree = null;
  subscribe(() => {
    const [tree, lastPage] = [getSelectedTree(), getPageIndex(settings.trees)];
    page = Math.min(tree && tree !== previousTree ? getPageIndex(tree) : page, lastPage);
    previousTree = tree;
    getElement("earlier-trees").toggleAttribute("disabled", page === 0);
    getElement("later-trees").toggleAttribute("disabled", page === lastPage);
  });
  for (const [id, step] of Object.entries({ "earlier-trees": -1, "later-trees": 1 })) {
    onClick(id, () => {
      page += step;
      emitChange();
    });
  }
  return () => page;
}

/**
 * On each thumbnail: whether it is selected, its vote at the query point, and whether that row is in its sample.
 * @type {import("./panel.js").RenderPanel}
 */
async function annotateThumbnails(_, data) {
  const { result, layers } = state;
  const oobMask = layers.query?.point?.oob_mask;
  for (const button of /** @type {HTMLCollectionOf<HTMLElement>} */ (getElement("gallery-trees").children)) {
    const tree = Number(button.dataset.key);
    const [marker, vote] = [/** @type {HTMLElement} */ (button.lastChild), layers.query?.tree_y_pred[tree - 1]];
    button.ariaPressed = String(tree === getSelectedTree());
    button.classList.toggle("in-bag", oobMask?.[tree - 1] === false && oobMask.includes(true));
    setChildren(marker, vote !== undefined && renderMarker(data.label.categories ? vote : 0));
    if (vote === undefined || !result) continue;
    const [x, y] = layers.query?.position ?? [];
    const [left, top] = createPixelTransform(result.response.grid.frame, { width: 100, height: 100 })(
      x ?? NaN,
      y ?? vote,
    );
    marker.style.cssText = left >= 0 && left <= 100 && top >= 0 && top <= 100 ? `left: ${left}%; top: ${top}%` : "";
  }
}

/** @param {TreeResponse} tree */
export function describeBootstrapSample({ tree, sampled_once, sampled_repeatedly, oob_count, expected_oob_fraction }) {
  if (!expected_oob_fraction && !sampled_repeatedly)
    return `Bootstrap is off: tree ${tree} learned from every row, once.`;
  const fraction = formatPercent(oob_count / (sampled_once + sampled_repeatedly + oob_count));
  // scikit-learn may draw rows in proportion to their weights.
  const expectation = config.providedModel ? "" : `, where chance expects ${formatPercent(expected_oob_fraction)}`;
  return (
    `Tree ${tree} drew ${formatNumber(sampled_once)} rows once and ${formatNumber(sampled_repeatedly)} several ` +
    `times (larger). It left out ${formatNumber(oob_count)} (hollow): ${fraction}${expectation}.`
  );
}
