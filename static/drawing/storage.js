// The user's own drawing, stored in localStorage as a link's fragment. The key never changes.

import { isTopLevel } from "../state/history.js";
import { settings } from "../state/store.js";
import { decodeFragment, encodeFragment } from "./formats.js";

const STORAGE_KEY = "forest-playground:drawing";

/** A frame or a lesson shows its author's drawing, which must not replace the user's. @param {Drawing} drawing */
export function saveDrawing(drawing) {
  try {
    if (isTopLevel() && !settings.lesson) localStorage.setItem(STORAGE_KEY, encodeFragment(drawing));
  } catch {
    // Storage is disabled or full. The link still holds the drawing.
  }
}

/** @returns {Drawing | null} */
export function loadDrawing() {
  try {
    const fragment = isTopLevel() && localStorage.getItem(STORAGE_KEY);
    return fragment ? decodeFragment(fragment) : null;
  } catch {
    return null; // storage is disabled, or a later release wrote the fragment
  }
}
