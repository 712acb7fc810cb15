// What the side panels have in common.

import { subscribePanel } from "../api/subscriptions.js";
import { getElement } from "../lib/dom.js";
import { emitChange, state } from "../state/store.js";

/** @typedef {(fetchJson: Fetcher, data: DataDescription, width: number) => Promise<void>} RenderPanel */

/**
 * Keep a panel up to date while it is visible and there is a forest to describe.
 * @param {string} id @param {(width: number) => Params | null} getParams @param {RenderPanel} render
 * @param {() => void} [onInactive]
 * @param {{ showsSuperseded?: boolean, isDelayedOffscreen?: boolean }} [options] see `Subscription`
 */
export function initPanel(id, getParams, render, onInactive, options) {
  const element = getElement(id);
  // The width is stored, because measuring on every slider move would force a layout.
  let storedWidth = 0;
  new ResizeObserver(() => {
    if (storedWidth === element.clientWidth) return;
    storedWidth = element.clientWidth;
    emitChange();
  }).observe(element);
  // A panel that has just become visible is measured at once, so that its request need not wait for a frame.
  const getWidth = () => storedWidth || element.clientWidth;
  subscribePanel({
    ...options,
    element,
    getParams() {
      const params = state.result && !element.closest("[hidden]") && getWidth() > 0 && getParams(getWidth());
      return params ? { ...params, _width: getWidth() } : null;
    },
    load: async (fetchJson) => render(fetchJson, /** @type {Result} */ (state.result).data, getWidth()),
    onInactive() {
      delete element.dataset.error;
      onInactive?.();
    },
  });
}
