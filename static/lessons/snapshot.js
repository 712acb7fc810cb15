// The learner's settings and data from before a lesson, which leaving it restores.

import { isTopLevel } from "../state/history.js";
import { formatQuery, parseQuery } from "../state/query.js";
import { getDefaults, pickSettings, settings, state, subscribe } from "../state/store.js";

const STORAGE_KEY = "forest-playground:before-lesson";

/** @typedef {{ values: Params, fragment: string }} Snapshot */

/** @returns {() => Snapshot | null} gives the last state outside a lesson, or null if a link opened the lesson */
export function initSnapshot() {
  // `scene` is in the URL after a reload, but not in a short link to a step.
  let snapshot = settings.scene ? loadSnapshot() : null;
  let isSaved = false;

  subscribe(() => {
    if (!settings.lesson) snapshot = { values: { ...settings }, fragment: state.fragment };
    else if (!isSaved) saveSnapshot(snapshot);
    isSaved = Boolean(settings.lesson);
  });
  return () => snapshot && { ...snapshot, values: { ...snapshot.values, ...pickSettings("theme", "embed") } };
}

/** Frames share the tab's sessionStorage, so only the top-level page uses it. @param {Snapshot | null} snapshot */
function saveSnapshot(snapshot) {
  if (!isTopLevel()) return;
  try {
    sessionStorage.removeItem(STORAGE_KEY);
    if (snapshot) sessionStorage.setItem(STORAGE_KEY, `${formatQuery(snapshot.values)}#${snapshot.fragment}`);
  } catch {
    // Storage is disabled or full. The snapshot then lasts until a reload.
  }
}

/** @returns {Snapshot | null} */
function loadSnapshot() {
  try {
    const stored = isTopLevel() && sessionStorage.getItem(STORAGE_KEY);
    if (!stored) return null;
    const [query, ...fragmentParts] = stored.split("#");
    return { values: { ...getDefaults(), ...parseQuery(query).values }, fragment: fragmentParts.join("#") };
  } catch {
    return null; // storage is disabled
  }
}
