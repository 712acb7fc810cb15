// The Compare tab: the choice of its view, and the buttons of the views that show cards.

import { readCardTable } from "../charts/card.js";
import { setExport } from "../charts/export.js";
import { getElement, onClick, queryAll, setText } from "../lib/dom.js";
import { getPlotParams } from "../state/selection.js";
import { addListener, emitChange, settings, state, subscribe, update } from "../state/store.js";
import { isPanelAllowed, isSweepOpen } from "../state/visibility.js";
import { renderBoosting } from "./boosting.js";
import { renderSwitches } from "./forest-cards.js";
import { renderOtherModels } from "./other-models.js";
import { initPanel } from "./panel.js";
import { formatPin, renderPinned } from "./pinned.js";
import { createRefitPlayer, renderRefits } from "./refits.js";

const RENDERERS = {
  pin: renderPinned,
  switches: renderSwitches,
  refits: renderRefits,
  rivals: renderOtherModels,
  boosting: renderBoosting,
};

export function initComparison() {
  const player = createRefitPlayer();
  initViewChoice();
  // Outside the panel's subscription, so that the buttons also work while there is no forest.
  subscribe(arrangeButtons);
  addListener("result", arrangeButtons);
  initPanel(
    "comparison",
    () => ({
      ...getPlotParams(),
      _compare: settings.compare,
      _pin: settings.pin,
      _bayes: settings.bayes && settings.compare === "refits",
      _isPlaying: player.isPlaying,
    }),
    (fetchJson, data, width) => {
      setText("refit", player.isPlaying ? "Pause" : "Resume");
      getElement("comparison").classList.toggle("endless", settings.compare === "refits");
      // On the stage, the panel's own width includes its padding.
      return RENDERERS[settings.compare](fetchJson, data, getElement("cards").clientWidth || width, player);
    },
  );
  setExport(getElement("cards"), { getTable: () => readCardTable(getElement("cards")) });
  onClick("pin", () => update({ pin: formatPin() }));
  onClick("unpin", () => {
    update({ pin: "" });
    getElement("pin").focus();
  });
  onClick("refit", () => {
    player.isPlaying = !player.isPlaying;
    emitChange();
  });
  onClick("open-bias", () => {
    update({ sweep: "trees", measure: "bias", focus: settings.focus && "sweep" });
    getElement("sweep-measure").focus();
  });
}

/** One radio group stands for two settings: `sweep` opens its own panel, and otherwise `compare` applies. */
function initViewChoice() {
  const radios = /** @type {HTMLInputElement[]} */ (queryAll("#compare-views input"));
  let lastSweep = "trees";
  for (const radio of radios) {
    const { value } = radio;
    radio.addEventListener("input", () =>
      update(value === "sweep" ? { sweep: lastSweep } : { sweep: "none", compare: value }),
    );
  }
  subscribe(() => {
    if (settings.sweep !== "none") lastSweep = settings.sweep;
    for (const radio of radios) radio.checked = radio.value === (isSweepOpen() ? "sweep" : settings.compare);
    setVisible("compare-views", !settings.focus && isPanelAllowed("comparison", "compare"));
    setVisible("sweep-view", isPanelAllowed("sweep", "compare"));
  });
}

function arrangeButtons() {
  const data = state.result?.data;
  const isRefitting = settings.compare === "refits" && data?.generated;
  setVisible("fold-chart", settings.compare === "rivals" && data && !data.generated);
  setVisible("boosting-chart", settings.compare === "boosting");
  setVisible("pin", settings.compare === "pin");
  setVisible("unpin", settings.compare === "pin" && settings.pin);
  setVisible("refit", isRefitting);
  setVisible("refit-bayes", isRefitting && data.label.categories);
  setVisible("open-bias", isRefitting && !data.label.categories && isPanelAllowed("sweep", "compare"));
}

/** @param {string} id @param {unknown} isVisible */
const setVisible = (id, isVisible) => getElement(id).toggleAttribute("hidden", !isVisible);
