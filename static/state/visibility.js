// Which controls and panels the settings allow.

import { config, settings, state } from "./store.js";

/** Whether the panel on the stage replaces the plot. A lesson's text may refer to the plot, so there it stays. */
export const isStageOnly = () => settings.embed && settings.focus !== "" && !settings.lesson;

/** The names that the link allows, or null for all. @param {"controls" | "panels"} kind */
export function getAllowedNames(kind) {
  if (settings[kind]) return settings[kind].split(",");
  if (kind === "controls" && isStageOnly()) return [];
  return settings.embed ? getDefaultNames(kind) : null;
}

/** @param {"controls" | "panels"} kind */
export const getDefaultNames = (kind) => (kind === "controls" ? config.defaultControls : config.defaultPanels);

/** @param {string} name */
export const isControlAllowed = (name) => getAllowedNames("controls")?.includes(name) ?? true;

/** A tab's name stands for all of its panels. @param {string} name @param {string} tab empty outside the tabs */
export const isPanelAllowed = (name, tab) =>
  getAllowedNames("panels")?.some((allowed) => allowed === name || (tab !== "" && allowed === tab)) ?? true;

/** The Compare tab shows one of its panels at a time. */
export const isSweepOpen = () =>
  isPanelAllowed("sweep", "compare") && (settings.sweep !== "none" || !isPanelAllowed("comparison", "compare"));

/** Whether a panel shows while none is on the stage. @param {string} name @param {string} tab */
export const isPanelShown = (name, tab) =>
  isPanelAllowed(name, tab) && (tab !== "compare" || isSweepOpen() === (name === "sweep"));

/** Whether a control would change anything. @param {string} name */
export function isControlApplicable(name) {
  if (config.providedModel) return name === "axes";
  const isSynthetic = settings.dataset in config.syntheticDatasets;
  const isClassification = Boolean(state.result?.data.label.categories ?? !state.result);
  const featureCount = state.result?.data.features ?? 2;
  /** @type {Record<string, unknown>} */
  const conditions = {
    points: isSynthetic,
    noise: isSynthetic,
    seed: isSynthetic || settings.test_size,
    test_size: !isSynthetic,
    new_data: isSynthetic,
    copies: isSynthetic,
    bayes: isSynthetic && isClassification,
    flip: isSynthetic && isClassification,
    criterion: isClassification,
    class_weight: isClassification,
    vote: isClassification,
    sample: settings.bootstrap,
    random_feature: featureCount > 1,
    features: settings.random_feature && (featureCount > 2 || settings.features),
    new_forest: settings.bootstrap || settings.random_feature,
    forest_seed: settings.bootstrap || settings.random_feature,
  };
  return !(name in conditions) || Boolean(conditions[name]);
}
