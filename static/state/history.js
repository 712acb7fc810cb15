// The URL mirrors the settings, so a link always reproduces the plot.

import { setNotice } from "../lib/notices.js";
import { formatQuery, parseQuery } from "./query.js";
import { addListener, emitChange, getDefaults, settings, state, update } from "./store.js";

// Safari allows 100 history calls in 30 seconds, and a held key makes more. So they are rate-limited by a token bucket.
const MAX_TOKENS = 20;
const REFILL_MS = 400;

/** Whether the page has the tab to itself, with its history and its sessionStorage. */
export const isTopLevel = () => window.top === window;

/** In a notebook's widget, the page has no URL of its own, and an attribute holds its query string. */
export const isInWidget = () => "widgetQuery" in document.documentElement.dataset;

export const getLinkQuery = () => document.documentElement.dataset.widgetQuery ?? location.search;

export function initHistory() {
  let tokens = MAX_TOKENS;
  let isPending = false;
  // Writing the URL costs the browser as much as a frame, so it waits until a slider is released or rests.
  let slidingUntil = 0;

  function syncUrl() {
    isPending = tokens === 0 || Date.now() < slidingUntil;
    if (isPending) return;
    tokens -= 1;
    writeUrl("replaceState");
  }

  function readUrl() {
    setNotice("link");
    state.fragment = location.hash.slice(1);
    Object.assign(settings, getDefaults(), readSettings(getLinkQuery()));
    emitChange();
  }

  setInterval(() => {
    tokens = Math.min(tokens + 1, MAX_TOKENS);
    if (isPending) syncUrl();
  }, REFILL_MS);
  /** @param {Event} event */
  function trackSlider({ type, target }) {
    const isSliding = type === "input" && /** @type {HTMLInputElement} */ (target).type === "range";
    slidingUntil = isSliding ? Date.now() + REFILL_MS : 0;
    if (isPending) syncUrl();
  }
  for (const type of ["input", "change"]) addEventListener(type, trackSlider, { capture: true });
  addListener("settings", syncUrl);
  addEventListener("popstate", readUrl);
  readUrl();
}

/**
 * Like `update`, but as a new history entry, which Back undoes. A frame adds none, as its host shares the history.
 * @param {Params} changes
 */
export function navigate(changes, fragment = state.fragment) {
  writeUrl("replaceState");
  Object.assign(settings, changes);
  state.fragment = fragment;
  if (isTopLevel()) writeUrl("pushState");
  update({});
}

/** The valid settings in a query string. A notice reports the others. @param {string} query */
export function readSettings(query) {
  const { values, errors } = parseQuery(query);
  if (errors.length) setNotice("link", errors.slice(0, 5).join(" "));
  return values;
}

/** The URL of what is on the screen, or of that with some changes. @param {Params} changes */
export function buildUrl(changes = {}) {
  const url = new URL(location.href);
  url.search = formatQuery({ ...settings, ...changes });
  url.hash = state.fragment;
  return url.href;
}

/** @param {"pushState" | "replaceState"} method */
function writeUrl(method) {
  try {
    if (!isInWidget() && buildUrl() !== location.href) history[method](null, "", buildUrl());
  } catch (error) {
    // The quota is per tab, so a parent page may have used it up. The next change writes the URL.
    if (/** @type {Error} */ (error).name !== "SecurityError") throw error;
  }
}
