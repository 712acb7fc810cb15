// Keeping views up to date: each waits for its request in flight, and then loads the newest settings.

import { isBelowViewport, OFFSCREEN_DELAY_MS, sleep } from "../lib/dom.js";
import { emitChange, pickSettings, state, subscribe } from "../state/store.js";
import { ApiError, fetchEndpoint } from "./client.js";

/** Thrown inside a load whose parameters have changed. */
const SUPERSEDED = Symbol("superseded");
// Side panels wait this long after a new forest, in case a slider is still moving.
const DEBOUNCE_MS = 70;
// With a request per frame, these cover a round trip of 80 ms. Browsers open six connections.
const MAX_OVERLAPPING_PLOTS = 5;
const SLOW_MS = 300; // a faster load shows no progress indicator
const ABORT_CHECK_MS = 250;

/** Equal for parameters that give the same response. @param {Params} params */
export const getRequestKey = (params) => JSON.stringify([params, state.uploads[String(params.dataset)]?.key]);

export const getForestKey = () => getRequestKey(pickSettings("data", "forest"));

/**
 * @typedef {object} Subscription
 * @property {HTMLElement} element marked as busy during a load
 * @property {() => Params | null} getParams what the view depends on; null while it is inactive.
 *   Names that start with "_" are not sent.
 * @property {(fetchJson: Fetcher, params: Params, throwIfOvertaken: () => void) => Promise<void>} load fetches and
 *   renders. If loads may overlap, it calls `throwIfOvertaken` just before it renders.
 * @property {(message: string) => void} [onError] by default, the element shows the message
 * @property {() => void} [onInactive] cleans up when `getParams` turns null
 * @property {boolean} [showsSuperseded] render a response even if newer settings wait, as during a drag
 * @property {boolean} [isDelayedOffscreen] below the viewport, a side panel lets those in view load first
 */

/**
 * Abort a slow load once other parameters have lasted from one check to the next, so a drag still gets its frames.
 * A load is kept if only `trees` has risen, because the server reuses its trees.
 * @param {Params} params @param {Subscription["getParams"]} getParams
 */
function abortWhenSuperseded(params, getParams) {
  const controller = new AbortController();
  const key = getRequestKey(params);
  /** @type {string | null} */
  let previousKey = key;
  const timer = setInterval(() => {
    const current = getParams();
    const currentKey = current && getRequestKey(current);
    const hasMoreTrees = current && Number(current.trees) > Number(params.trees);
    const isReusable = hasMoreTrees && getRequestKey({ ...current, trees: params.trees }) === key;
    if (currentKey !== key && currentKey === previousKey && !isReusable) controller.abort(SUPERSEDED);
    previousKey = currentKey;
  }, ABORT_CHECK_MS);
  return { signal: controller.signal, stopChecking: () => clearInterval(timer) };
}

/**
 * @param {Subscription} subscription @param {(activeCount: number) => boolean} canStart
 * @param {() => void} [onLoaded]
 * @returns {() => boolean} whether the view is up to date
 */
function startSubscription({ element, getParams, load, onError, onInactive, showsSuperseded }, canStart, onLoaded) {
  /** @type {string | null} */
  let loadedKey = null;
  let [activeCount, startedCount, lastShownNumber] = [0, 0, 0];
  const getCurrentKey = (params = getParams()) => params && getRequestKey(params);

  async function loadIfStale() {
    if (activeCount && !canStart(activeCount)) return;
    const params = getParams();
    const key = getCurrentKey(params);
    element.ariaBusy = String(activeCount > 0 || (key !== null && key !== loadedKey));
    if (key === loadedKey || (params && !canStart(activeCount))) return;
    loadedKey = key;
    if (!params) return onInactive?.();

    const number = ++startedCount;
    const claimView = () => {
      lastShownNumber = Math.max(lastShownNumber, number);
      return lastShownNumber === number;
    };
    const throwIfOvertaken = () => {
      if (!claimView()) throw SUPERSEDED;
    };
    const throwIfSuperseded = () => {
      if (getCurrentKey() !== key) throw SUPERSEDED;
    };
    const { signal, stopChecking } = abortWhenSuperseded(params, getParams);
    /** @type {Fetcher} */
    const fetchJson = async (endpoint, extra) => {
      if (!showsSuperseded) throwIfSuperseded();
      const upload = state.uploads[String(params.dataset)];
      const response = await fetchEndpoint(endpoint, { ...params, ...extra }, upload, throwIfSuperseded, signal);
      if (!showsSuperseded) throwIfSuperseded();
      return response;
    };
    activeCount += 1;
    const slowTimer = setTimeout(() => element.classList.add("slow"), SLOW_MS);
    try {
      delete element.dataset.error;
      await load(fetchJson, params, throwIfOvertaken);
    } catch (error) {
      if (error === SUPERSEDED) loadedKey = number === startedCount ? "" : loadedKey;
      else if (!(error instanceof ApiError)) reportError(error);
      else if (!onError) element.dataset.error = error.message;
      else if (claimView()) onError(error.message);
    }
    activeCount -= 1;
    clearTimeout(slowTimer);
    stopChecking();
    element.classList.toggle("slow", false);
    loadIfStale();
    onLoaded?.();
  }

  subscribe(loadIfStale);
  return () => !activeCount && getCurrentKey() === loadedKey;
}

/** The main plot never waits for anything else. @param {Subscription} subscription */
export function subscribePlot(subscription) {
  let previousKey = "";
  let debounceCount = 0;
  const isCurrent = startSubscription(
    subscription,
    (activeCount) => activeCount < (state.isConnectionFast ? MAX_OVERLAPPING_PLOTS : 1),
    async () => {
      const hasChanged = previousKey !== "" && previousKey !== getForestKey();
      previousKey = getForestKey();
      if (hasChanged) {
        debounceCount += 1;
        await sleep(DEBOUNCE_MS);
        debounceCount -= 1;
      }
      if (!debounceCount) emitChange();
    },
  );
  state.isPlotIdle = () => !debounceCount && isCurrent();
}

/** A side panel starts loading only while the main plot is idle. @param {Subscription} subscription */
export function subscribePanel(subscription) {
  let [timer, hasWaited] = [0, false];
  function endDelay() {
    hasWaited = true;
    emitChange();
    [timer, hasWaited] = [0, false];
  }
  startSubscription(subscription, (activeCount) => {
    if (activeCount || !state.isPlotIdle()) return false;
    const isDelayed = subscription.isDelayedOffscreen && !hasWaited && isBelowViewport(subscription.element);
    if (isDelayed && !timer) timer = setTimeout(endDelay, OFFSCREEN_DELAY_MS);
    return !isDelayed;
  });
}
