// Each panel's two buttons: one moves it to the stage and back, and one opens its numbers and downloads.

import { getElement, html, queryAll } from "../lib/dom.js";
import { isTopLevel } from "../state/history.js";
import { settings, subscribe, update } from "../state/store.js";
import { getAllowedNames } from "../state/visibility.js";
import { getTabName } from "../ui/layout.js";
import { initExportDialog } from "./export-dialog.js";

export function initStage() {
  const openExportDialog = initExportDialog();
  const template = /** @type {HTMLTemplateElement} */ (getElement("panel-tools"));
  for (const panel of queryAll("#side .panel[data-panel]")) {
    const tools = html("span", { class: "panel-tools" }, template.content.cloneNode(true));
    const [exportButton, stageButton] = queryAll("button", tools);
    const isOnStage = () => settings.focus === panel.dataset.panel;
    exportButton.addEventListener("click", () => openExportDialog(panel));
    stageButton.addEventListener("click", () => (isOnStage() ? leaveStage(panel) : enterStage(panel)));
    subscribe(() => {
      const label = isOnStage() ? "Leave the stage" : "Fill the stage";
      if (stageButton.title !== label) Object.assign(stageButton, { title: label, ariaLabel: label });
    });
    panel.querySelector(".heading > :first-child")?.after(tools);
  }
  // On the window, so that a panel or the plot can use the key first.
  addEventListener("keydown", ({ key, defaultPrevented }) => {
    if (key !== "Escape" || defaultPrevented || document.querySelector("dialog[open]")) return;
    queryAll(".on-stage").forEach(leaveStage);
  });
}

/** @param {HTMLElement} panel */
function enterStage(panel) {
  update({ focus: panel.dataset.panel });
  revealPanel(panel);
}

/** The panel stays visible, even if only `focus` named it, so that there is a way back. @param {HTMLElement} panel */
function leaveStage(panel) {
  const [name, tab, allowed] = [settings.focus, getTabName(panel), getAllowedNames("panels")];
  const isAllowed = !allowed || allowed.includes(name) || allowed.includes(tab);
  const panels = isAllowed ? settings.panels : String([...allowed.filter((other) => other !== "none"), name]);
  // The Compare tab shows the sweep only while `sweep` names a setting.
  const sweep = { comparison: "none", sweep: settings.sweep.replace("none", "trees") }[name] ?? settings.sweep;
  update({ focus: "", tab, panels, sweep });
  revealPanel(panel);
}

/** In a frame, scrollIntoView would also scroll the host. @param {HTMLElement} panel */
function revealPanel(panel) {
  if (isTopLevel()) panel.scrollIntoView({ block: "nearest" });
}
