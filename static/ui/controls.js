// Any input whose name is a setting's shows that setting and changes it.

import { createChangeDetector } from "../lib/changes.js";
import { onClick, queryAll } from "../lib/dom.js";
import { setNotice } from "../lib/notices.js";
import { navigate } from "../state/history.js";
import { formatValidationError, parseSetting } from "../state/query.js";
import { selectDataset } from "../state/selection.js";
import { config, getDefaults, pickSettings, settings, state, subscribe, update } from "../state/store.js";
import { getLogPosition, isLogSlider, readLogSlider } from "./slider-scales.js";

export function initControls() {
  /** The input whose half-typed text must not be overwritten. @type {HTMLInputElement | null} */
  let editedInput = null;
  /** @type {Value} */
  let valueBeforeEdit = null;
  /** @type {HTMLInputElement | null} */
  let lastReadInput = null;

  /** @param {HTMLInputElement} input */
  const refreshInput = (input) => input === editedInput || renderInput(input);

  /** @param {HTMLInputElement} input @param {boolean} isCommitted whether typing is over */
  function readInput(input, isCommitted) {
    const text =
      input.type === "checkbox" ? String(input.checked) : isLogSlider(input) ? readLogSlider(input) : input.value;
    const value = parseSetting(input.name, text);
    const isBeingTyped = input.type === "number" && !isCommitted;
    if (input !== editedInput) valueBeforeEdit = settings[input.name];
    lastReadInput = input;
    editedInput = isBeingTyped ? input : null;
    if (isCommitted)
      setNotice("typed", value === undefined && text ? formatValidationError(input.name, text) : undefined);
    // While 5000 was being typed, its valid prefix 500 was applied.
    if (value === undefined && isCommitted) update({ [input.name]: valueBeforeEdit });
    else if (value === undefined || value === settings[input.name] || (value === null && isBeingTyped)) {
      refreshInput(input);
    } else if (input.name === "dataset") selectDataset(String(value));
    else update({ [input.name]: value });
  }

  const inputs = /** @type {HTMLInputElement[]} */ (queryAll("input[name], select[name]")).filter(
    (input) => input.name in settings,
  );
  for (const input of inputs) {
    const hasChanged = createChangeDetector();
    // Writing an input restyles it. So it is written only if its value or scale may differ, or the user touched it.
    subscribe(() => {
      if (hasChanged([getEffectiveValue(input.name), state.result?.data]) || input === lastReadInput)
        refreshInput(input);
    });
    input.addEventListener("input", () => readInput(input, false));
    if (input.type === "number") input.addEventListener("change", () => readInput(input, true));
  }

  onClick("new-data", () => update({ seed: (settings.seed + 1) % 2 ** 32, point: null }));
  onClick("new-forest", () => update({ forest_seed: (settings.forest_seed + 1) % 2 ** 32 }));
  onClick("reset", () => {
    // These topics report invalid settings, which no longer apply.
    for (const topic of ["link", "lesson", "drawing", "typed"]) setNotice(topic);
    navigate({ ...getDefaults(), ...pickSettings("theme") }, "");
  });
}

/** A setting's value, with the data set's own default filled in. @param {string} name */
function getEffectiveValue(name) {
  if (name === "tree" && settings.tree) return Math.min(settings.tree, settings.trees);
  /** @type {Record<string, number>} */
  const datasetDefaults = { ...config.syntheticDatasets[settings.dataset] };
  return settings[name] ?? datasetDefaults[name] ?? "";
}

/** @param {HTMLInputElement} input */
function renderInput(input) {
  const value = getEffectiveValue(input.name);
  if (input.type === "checkbox") input.checked = value === true;
  else if (input.type === "radio") input.checked = input.value === value;
  else if (input.type === "range") {
    input.value = String(isLogSlider(input) ? getLogPosition(input, value) : value);
    input.ariaValueText = value === "" ? "No limit" : String(value);
    const filled = (Number(input.value) - Number(input.min)) / (Number(input.max) - Number(input.min));
    input.style.setProperty("--filled", String(filled));
  } else input.value = String(value);
}
