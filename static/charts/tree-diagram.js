// A tree's diagram, which Python draws: selecting and folding its nodes, by pointer and as an ARIA tree.

import { getElement, onClick, queryAll, setText, svg } from "../lib/dom.js";
import { clamp } from "../lib/format.js";
import { emitChange } from "../state/store.js";
import { setExport } from "./export.js";
import { createPanZoom } from "./pan-zoom.js";

const ZOOM_FACTOR = 1.5;
const FONT_SIZE_AT_SCALE_1 = 13.5; // pixels

/**
 * @param {string} id of an element from the template's `diagram` macro
 * @param {{ getTreeKey: () => string, onSelect: (node: TreeNode) => void, onHover: (path: string) => void }} handlers
 *   Folding is forgotten when the tree's key changes.
 */
export function createTreeDiagram(id, { getTreeKey, onSelect, onHover }) {
  const box = /** @type {HTMLElement} */ (getElement(id).firstElementChild);
  const getTextScale = () => parseFloat(getComputedStyle(box).fontSize) / FONT_SIZE_AT_SCALE_1;
  const view = createPanZoom(box, getTextScale);
  const getBoxParams = observeBox(box, getTextScale);
  /** The displayed nodes by path, depth first. @type {Map<string, TreeNode>} */
  let nodes = new Map();
  let folding = { key: "", toggles: /** @type {string[]} */ ([]) };

  const getToggles = () => (folding.key === getTreeKey() ? folding.toggles : []);
  const findItem = (/** @type {string} */ path) => queryAll(`[data-key="${path}"]`, box)[0];
  const getPath = (/** @type {Event} */ { target }) =>
    /** @type {Element} */ (target).closest(".node")?.getAttribute("data-key") ?? "";

  /** @param {string[]} toggles */
  function setToggles(toggles) {
    folding = { key: getTreeKey(), toggles: toggles.slice(-40) }; // the setting's length is limited
    emitChange();
  }

  /** @param {TreeNode} node */
  function toggleNode(node) {
    const { path, children } = node;
    setToggles([...getToggles().filter((toggle) => toggle.replace("-", "") !== path), children ? `-${path}` : path]);
    // A selected node is always displayed, so the selection moves up.
    const selectedPath = box.querySelector("[aria-selected=true]")?.getAttribute("data-key");
    if (children && selectedPath?.startsWith(path) && selectedPath !== path) onSelect(node);
  }

  /** @param {string | undefined} path */
  function focusNode(path) {
    if (!path || !nodes.has(path)) return;
    findItem(path).focus({ preventScroll: true });
    view.reveal(findItem(path));
  }

  box.addEventListener("click", (event) => {
    const node = nodes.get(getPath(event));
    const isToggle = /** @type {Element} */ (event.target).closest(".toggle, .folded");
    if (node) (isToggle ? toggleNode : onSelect)(node);
  });
  box.addEventListener("keydown", (event) => {
    const [node, paths] = [nodes.get(getPath(event)), [...nodes.keys()]];
    if (!node || event.ctrlKey || event.metaKey || event.altKey) return;
    /** @type {Record<string, () => unknown>} */
    const actions = {
      ArrowDown: () => focusNode(paths[paths.indexOf(node.path) + 1]),
      ArrowUp: () => focusNode(paths[paths.indexOf(node.path) - 1]),
      ArrowRight: () => (node.children ? focusNode(node.children[0].path) : node.rule && toggleNode(node)),
      ArrowLeft: () => (node.children ? toggleNode(node) : focusNode(node.path.slice(0, -1))),
      Home: () => focusNode(paths[0]),
      End: () => focusNode(paths.at(-1)),
      Enter: () => onSelect(node),
      " ": () => onSelect(node),
      "+": () => view.zoomBy(ZOOM_FACTOR),
      "=": () => view.zoomBy(ZOOM_FACTOR),
      "-": () => view.zoomBy(1 / ZOOM_FACTOR),
      0: view.fit,
    };
    if (!(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  });
  box.addEventListener("focusin", (event) => {
    for (const item of queryAll("[tabindex='0']", box)) item.tabIndex = -1;
    /** @type {HTMLElement} */ (event.target).tabIndex = 0;
  });
  for (const type of ["pointerover", "focusin"]) box.addEventListener(type, (event) => onHover(getPath(event)));
  for (const type of ["pointerleave", "focusout"]) box.addEventListener(type, () => onHover(""));
  onClick(`${id}-zoom-in`, () => view.zoomBy(ZOOM_FACTOR));
  onClick(`${id}-zoom-out`, () => view.zoomBy(1 / ZOOM_FACTOR));
  onClick(`${id}-fit`, view.fit);
  onClick(`${id}-unfold`, () => setToggles(getToggles().includes("all") ? [] : ["all"]));

  return {
    getParams: () => ({ ...getBoxParams(), unfold: getToggles().join(",") }),

    /** @param {Diagram} diagram @param {DataDescription} data @param {string} selectedPath */
    show(diagram, data, selectedPath) {
      const focusedPath = box.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
      const drawing = new DOMParser().parseFromString(diagram.svg, "image/svg+xml").documentElement;
      const [width, height] = ["width", "height"].map((name) => Number(drawing.getAttribute(name)));
      nodes = new Map(listNodes(diagram.root).map((node) => [node.path, node]));
      for (const item of queryAll(".node", drawing)) decorateItem(item, selectedPath);
      // Hidden while the box is measured, so that its text is laid out only once, at the final scale.
      drawing.setAttribute("display", "none");
      box.replaceChildren(drawing);
      box.style.cssText = `aspect-ratio: ${width / height}; --natural-height: ${height / FONT_SIZE_AT_SCALE_1}em`;
      view.setContentSize({ width, height });
      drawing.removeAttribute("display");
      const current = findItem(focusedPath || selectedPath) ?? findItem("r");
      current.tabIndex = 0;
      if (focusedPath) current.focus({ preventScroll: true });
      view.reveal(current);

      const isUnfolded = getToggles().includes("all");
      setText(`${id}-unfold`, isUnfolded ? "Fold to fit" : "Unfold all");
      const isFolded = nodes.size < 2 * diagram.root.leaf_count - 1;
      getElement(`${id}-unfold`).hidden = !isUnfolded && !isFolded;
      setExport(box, { getSvg: () => diagram.svg, getTable: () => buildTable([...nodes.values()], data) });
    },

    /** @param {string} path "" for none */
    highlight(path) {
      box.querySelector(".highlighted")?.classList.remove("highlighted");
      findItem(path)?.classList.add("highlighted");
    },
  };
}

/** @param {TreeNode} node @returns {TreeNode[]} */
const listNodes = (node) => [node, ...(node.children ?? []).flatMap(listNodes)];

/**
 * The size to fold the diagram to. Off the stage the box takes the diagram's height, so the window's counts instead.
 * @param {HTMLElement} box @param {() => number} getTextScale
 */
function observeBox(box, getTextScale) {
  /** @type {Params | null} */
  let params = null;
  function measure() {
    const scale = getTextScale();
    const [reserved, minHeight] = box.closest(".workbench") ? [490, 200] : [360, 330]; // for what stands above it
    const height = box.closest(".on-stage")
      ? box.clientHeight / scale
      : clamp(innerHeight / scale - reserved, minHeight, 480);
    // In steps, so that a scrollbar's width does not refold the tree.
    const [diagram_width, diagram_height] = [box.clientWidth / scale, height].map((length) =>
      clamp(20 * Math.round(length / 20), 20, 3000),
    );
    params = box.clientWidth ? { diagram_width, diagram_height } : null;
    return params;
  }
  new ResizeObserver(() => JSON.stringify(params) === JSON.stringify(measure()) || emitChange()).observe(box);
  return () => params ?? measure();
}

/** @param {HTMLElement} item @param {string} selectedPath */
function decorateItem(item, selectedPath) {
  item.setAttribute("tabindex", "-1");
  item.setAttribute("aria-selected", String(item.dataset.key === selectedPath));
  if (!item.matches(".split")) return;
  const transform = `translate(${item.querySelector("rect")?.getAttribute("x")} 0)`;
  item.append(svg("g", { class: "toggle", transform }, svg("circle", { r: 8 }), svg("path", { d: "M-4 0h8" })));
}

/** @param {TreeNode[]} nodes @param {DataDescription} data */
function buildTable(nodes, { label: { categories } }) {
  const rows = nodes.map(({ path, branch, rule, sample_count, class_counts, y_pred, impurity, gain }) => [
    ...[path, branch, rule, sample_count, ...(class_counts ?? [])],
    ...[categories?.[y_pred] ?? y_pred, impurity, gain],
  ]);
  return [["Node", "Answer", "Rule", "Samples", ...(categories ?? []), "Prediction", "Impurity", "Gain"], ...rows];
}
