// Composing an embed: checkboxes, a live preview, and the code that gives the same in another page.

import { getElement, html, queryAll, setChildren } from "../lib/dom.js";
import { buildUrl } from "../state/history.js";
import { config, NO_LESSON, settings } from "../state/store.js";
import { getDefaultNames } from "../state/visibility.js";
import { buildSharedUrl } from "./url.js";

/** @typedef {"controls" | "panels"} Kind */

const KINDS = /** @type {Kind[]} */ (["controls", "panels"]);
const PREVIEW_WIDTH = 760; // about an article's
const MIN_HEIGHT = 480; // a phone needs this much, as it puts the controls under the plot
/** For the names that are not settings, which have their own titles. @type {Record<string, string>} */
const TITLES = {
  new_data: "New data",
  new_forest: "New forest",
  own_data: "Tables and files",
  axes: "Axes",
  draw: "Drawing",
  legend: "Legend",
  tools: "Zoom and save",
  scores: "Scores",
  curve: "Score curve",
  spot: "Vote at a point",
  gallery: "Tree gallery",
  flowchart: "Tree diagram",
  builder: "Build a tree",
  cut: "Why this split",
  sample: "Bootstrap sample",
  matrix: "Vote matrix",
  diversity: "How trees differ",
  comparison: "Compare",
  sweep: "Sweep",
  importance: "Importance",
  usage: "What a tree used",
  case: "New case",
};

export function initEmbedComposer() {
  const container = getElement("share-preview");
  const checked = { controls: new Set(config.defaultControls), panels: new Set(config.defaultPanels) };
  /** @type {HTMLIFrameElement | null} */
  let iframe = null;
  let height = MIN_HEIGHT;
  let hasFocus = false;

  const stepCheckbox = /** @type {HTMLInputElement} */ (getElement("share-step"));
  const focusSelect = /** @type {HTMLSelectElement} */ (getElement("share-focus"));
  const includesStep = () => Boolean(settings.lesson) && stepCheckbox.checked;

  /** @returns {Params} */
  function getEmbedSettings() {
    if (includesStep()) return { embed: true }; // the step chooses the controls and panels
    const focus = focusSelect.value;
    if (focus) return { embed: true, focus, controls: String([...checked.controls]), panels: "", ...NO_LESSON };
    const [controls, panels] = KINDS.map((kind) => formatNames(kind, checked[kind]));
    return { embed: true, focus, controls, panels, ...NO_LESSON };
  }

  const postSettings = () =>
    iframe?.contentWindow?.postMessage({ type: "forest:set", settings: getEmbedSettings() }, "*");

  function renderCode() {
    const src = buildSharedUrl(getEmbedSettings());
    const attributes = { src, title: "Forest Playground", width: "100%", height, style: "border: 0", loading: "lazy" };
    Object.assign(getElement("share-embed-link"), { value: src });
    Object.assign(getElement("share-snippet"), { value: html("iframe", attributes).outerHTML });
  }

  /** The preview keeps an article's width, and is scaled to fit. On a phone it shows what a phone would. */
  function resizePreview() {
    if (!iframe) return;
    const width = container.clientWidth < 420 ? container.clientWidth : PREVIEW_WIDTH;
    const scale = container.clientWidth / width;
    Object.assign(iframe.style, { width: `${width}px`, height: `${height}px`, scale: String(scale) });
    iframe.style.marginBottom = `${height * (scale - 1)}px`;
  }

  /** @param {Kind} kind @param {string} name */
  function renderCheckbox(kind, name) {
    const onchange = () => {
      if (!checked[kind].delete(name)) checked[kind].add(name);
      postSettings();
      renderCode();
    };
    const checkbox = html("input", { type: "checkbox", value: name, checked: checked[kind].has(name), onchange });
    return html("label", {}, checkbox, getTitle(kind, name));
  }

  new ResizeObserver(() => requestAnimationFrame(resizePreview)).observe(container);
  addEventListener("message", ({ source, data }) => {
    if (!iframe || source !== iframe.contentWindow) return;
    if (data.type === "forest:ready") postSettings(); // a checkbox may have changed while it loaded
    if (data.type !== "forest:height") return;
    height = Math.max(data.height, MIN_HEIGHT);
    resizePreview();
    renderCode();
  });

  function renderComposer() {
    getElement("share-lesson").hidden = !settings.lesson;
    const [controlFields, panelFields] = queryAll("#share-composer fieldset");
    for (const element of [controlFields, getElement("share-stage")]) element.hidden = includesStep();
    panelFields.hidden = includesStep() || focusSelect.value !== "";
    for (const kind of KINDS) {
      setChildren(getElement(`share-${kind}`), ...listNames(kind).map((name) => renderCheckbox(kind, name)));
    }
    iframe = html("iframe", { src: buildUrl(getEmbedSettings()), title: "Preview of the embed" });
    resizePreview();
    setChildren(container, iframe);
    renderCode();
  }

  /** A panel that fills the frame has no controls by default. @param {string} focus */
  function setFocus(focus) {
    if (Boolean(focus) !== hasFocus) checked.controls = new Set(focus ? [] : config.defaultControls);
    [hasFocus, focusSelect.value] = [Boolean(focus), focus];
    renderComposer();
  }

  const stagePanels = queryAll("#side [data-panel]").map(({ dataset }) => dataset.panel ?? "");
  const options = stagePanels.map((name) => html("option", { value: name }, getTitle("panels", name)));
  setChildren(focusSelect, html("option", { value: "" }, "The plot"), ...options);
  focusSelect.addEventListener("change", () => setFocus(focusSelect.value));
  stepCheckbox.addEventListener("change", renderComposer);
  return {
    start: () => setFocus(settings.focus),
    stop() {
      for (const id of ["share-controls", "share-panels", "share-preview"]) setChildren(getElement(id));
      iframe = null;
    },
  };
}

/** A control and a panel may share a name, as `sample` does. @param {Kind} kind @param {string} name */
function getTitle(kind, name) {
  const settingTitle = config.settings[name]?.title;
  return (kind === "controls" && settingTitle) || TITLES[name] || settingTitle || name;
}

/** The names that the page has, in document order. @param {Kind} kind */
function listNames(kind) {
  const elements = queryAll(kind === "controls" ? "#controls [data-control]" : "[data-panel]");
  return [...new Set(elements.map(({ dataset }) => dataset.control ?? dataset.panel ?? ""))];
}

/** The setting's value, which is empty for the default. @param {Kind} kind @param {Set<string>} checked */
function formatNames(kind, checked) {
  const names = listNames(kind).filter((name) => checked.has(name));
  return String(names.toSorted()) === String(getDefaultNames(kind).toSorted()) ? "" : String(names) || "none";
}
