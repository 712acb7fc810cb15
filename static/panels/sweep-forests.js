// Which forests a sweep shows: the current one, and any that overlay it.

import { config, getDefaults, pickSettings, settings } from "../state/store.js";
import { describeDifferences, readPin } from "./pinned.js";

/** `name` and `color` are for a chart with several forests. @typedef {{ name: string, color?: string, params: Params }} SweptForest */

// If one of these differs, two errors are not in the same unit.
const TARGET_SETTINGS = ["label", "task", "sheet", "header_row"];

/** The features per split that the settings give. @param {number} featureCount */
export const getMaxFeatures = (featureCount) =>
  Math.min(
    settings.random_feature ? (settings.features ?? Math.floor(Math.sqrt(featureCount))) : Infinity,
    featureCount,
  );

/** The current forest comes first. @param {string} parameter @param {DataDescription} data @returns {SweptForest[]} */
export function listSweptForests(parameter, data) {
  /** A sweep does not depend on its own setting, unless that extends its range. @param {Params} changes */
  function getParams(changes) {
    const params = { ...pickSettings("data", "forest"), ...changes };
    const extendsRange =
      parameter !== "ccp_alpha" && Number(settings[parameter]) > (config.settings[parameter].slider ?? Infinity);
    return { ...params, ...(extendsRange ? pickSettings(parameter) : getDefaults(parameter)) };
  }

  const [blue, orange, green, pink, sky] = config.colors;
  /** @type {SweptForest[]} */
  const forests = [{ name: "this forest", params: getParams({}) }];
  if (settings.overlay === "features" && parameter !== "features") {
    for (const [index, [features, name]] of listFeatureChoices(data.features).entries()) {
      const params = getParams({ features, random_feature: true });
      if (features === getMaxFeatures(data.features)) forests[0].name = `${name} (this forest)`;
      else forests.push({ name, color: [orange, blue, green][index], params });
    }
  }
  if (settings.overlay === "tree") {
    const params = getParams({ trees: 1, bootstrap: false, random_feature: false });
    forests.push({ name: "one tree", color: sky, params });
  }
  if (settings.pin) {
    const { pinned } = readPin();
    const hasSameTarget = TARGET_SETTINGS.every((name) => pinned[name] === settings[name]);
    const params = getParams(hasSameTarget ? pinned : { ...pinned, ...pickSettings("data") });
    const differences = describeDifferences(params, forests[0].params);
    if (differences) forests.push({ name: `pinned: ${differences}`, color: pink, params });
  }
  return forests;
}

/** Each distinct m among p, p/2 and √p, with its name. @param {number} featureCount @returns {[number, string][]} */
function listFeatureChoices(featureCount) {
  const counts = [featureCount, featureCount / 2, Math.sqrt(featureCount)].map((m) => Math.max(Math.floor(m), 1));
  const getNames = (/** @type {number} */ count) => ["p", "p/2", "√p"].filter((_, index) => counts[index] === count);
  return [...new Set(counts)].map((count) => [count, ["m", ...getNames(count), count].join(" = ")]);
}
