// Showing and hiding the tabs, panels and controls.

import { createChangeDetector } from "../lib/changes.js";
import { getArrowDirection, getElement, queryAll } from "../lib/dom.js";
import { addListener, config, settings, state, subscribe, update } from "../state/store.js";
import {
  getAllowedNames,
  isControlAllowed,
  isControlApplicable,
  isPanelShown,
  isStageOnly,
} from "../state/visibility.js";

export function initLayout() {
  const tabs = /** @type {HTMLButtonElement[]} */ (queryAll("[role=tab]"));
  for (const tab of tabs) {
    tab.addEventListener("click", () => update({ tab: tab.value }));
    tab.addEventListener("keydown", (event) => {
      const visibleTabs = tabs.filter(({ hidden }) => !hidden);
      const step = getArrowDirection(event)?.[0];
      const next = step && visibleTabs.at((visibleTabs.indexOf(tab) + step) % visibleTabs.length);
      if (!next) return;
      next.click();
      next.focus();
    });
  }
  const hasChanged = createChangeDetector();
  function arrangePage() {
    // The sliders that are dragged most change nothing here.
    const { trees, depth, noise, points, ...others } = settings;
    const { features, label } = state.result?.data ?? {};
    if (!hasChanged([...Object.values(others), features, Boolean(label?.categories), !state.result])) return;
    document.body.classList.toggle("embed", settings.embed);
    arrangeControls();
    arrangePanels(tabs);
  }
  subscribe(arrangePage);
  addListener("result", arrangePage);
}

/**
 * Setting an attribute, even to the same value, forces a layout; toggling it does not.
 * @param {HTMLElement} element @param {unknown} isVisible
 */
const setVisible = (element, isVisible) => element.toggleAttribute("hidden", !isVisible);

/** @param {HTMLElement} root @param {string} attribute */
const hasVisibleChild = (root, attribute) => queryAll(`[${attribute}]:not([hidden])`, root).length > 0;

function arrangeControls() {
  for (const control of queryAll("[data-control]")) {
    const name = control.dataset.control ?? "";
    // A panel's own controls are allowed with the panel.
    setVisible(control, isControlApplicable(name) && (isControlAllowed(name) || control.closest("[data-panel]")));
  }
  for (const group of queryAll("#controls .group")) setVisible(group, hasVisibleChild(group, "data-control"));
  setVisible(getElement("controls"), hasVisibleChild(getElement("controls"), "data-control"));
  renderChangeCount();
  const isRestricted = getAllowedNames("controls") !== null;
  if (document.body.classList.contains("restricted-controls") !== isRestricted) {
    getElement("more").toggleAttribute("open", isRestricted);
  }
  document.body.classList.toggle("restricted-controls", isRestricted);
}

/** "More" is collapsed on load, so its summary counts the settings in it that differ from their defaults. */
function renderChangeCount() {
  const names = queryAll("#more [data-control]:not([hidden])").map(({ dataset }) => dataset.control ?? "");
  const changeCount = names.filter((name) => settings[name] !== config.settings[name].default).length;
  const [badge, text] = [getElement("more-changes"), changeCount ? `${changeCount} changed` : ""];
  if (badge.textContent !== text) badge.textContent = text;
}

/** Empty for a panel outside the tabs. @param {HTMLElement} panel */
export const getTabName = (panel) => panel.closest("[role=tabpanel]")?.id.replace("-panel", "") ?? "";

/** @param {HTMLElement} panel */
function isPanelVisible(panel) {
  const [name, tab] = [panel.dataset.panel ?? "", getTabName(panel)];
  if (settings.focus && (tab || isStageOnly())) return name === settings.focus;
  return isPanelShown(name, tab);
}

/** @param {HTMLButtonElement[]} tabs */
function arrangePanels(tabs) {
  for (const panel of queryAll("[data-panel]")) {
    setVisible(panel, isPanelVisible(panel));
    panel.classList.toggle("on-stage", panel.dataset.panel === settings.focus);
  }
  const visibleTabs = tabs.filter((tab) => hasVisibleChild(getElement(`${tab.value}-panel`), "data-panel"));
  const openTab = (visibleTabs.find((tab) => tab.value === settings.tab) ?? visibleTabs[0])?.value ?? "";
  for (const tab of tabs) {
    const isOpen = tab.value === openTab;
    setVisible(tab, visibleTabs.includes(tab));
    setVisible(getElement(`${tab.value}-panel`), isOpen);
    if (tab.ariaSelected !== String(isOpen)) Object.assign(tab, { ariaSelected: isOpen, tabIndex: isOpen ? 0 : -1 });
  }
  setVisible(getElement("tabs"), visibleTabs.length > 1);
  setVisible(getElement("side"), openTab);
  document.body.classList.toggle("wide-side", openTab !== "" && openTab !== "score" && !settings.focus);
  document.body.classList.toggle("has-stage", Boolean(settings.focus));
  document.body.classList.toggle("stage-only", isStageOnly());
  document.body.classList.toggle("no-side", openTab === "");
}
