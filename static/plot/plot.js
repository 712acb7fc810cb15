// The main plot: fetches the forest, and draws its image and its points.

import { getRequestKey, subscribePlot } from "../api/subscriptions.js";
import { hasPlotly, loadPlotly } from "../charts/plotly.js";
import { createChangeDetector } from "../lib/changes.js";
import { getElement, preloadImage, waitForPaint } from "../lib/dom.js";
import { loadScript } from "../state/scripts.js";
import { getPlotParams, isDarkTheme } from "../state/selection.js";
import {
  addListener,
  config,
  emitChange,
  pickSettings,
  setResult,
  settings,
  state,
  subscribe,
} from "../state/store.js";
import {
  getAvailableArea,
  getGridParams,
  getPlotArea,
  measurePlotBox,
  observePlotBox,
  positionCanvases,
} from "./geometry.js";
import { drawOverlay } from "./overlay.js";
import { createImageView } from "./plotly.js";
import { zoomTo } from "./zoom.js";

const MAX_SCRIPT_DELAY_MS = 1000; // the first plot may be slow, or fail

export function initPlot() {
  const showImage = createImageView(zoomTo);
  const [hasOverlayChanged, hasImageChanged] = [createChangeDetector(), createChangeDetector()];
  let [dataKey, plotKey] = ["", ""];
  /** @type {Promise<unknown> | undefined} */
  let deferredLoading;
  let hasRequestedPlotly = false;
  const waitForOwnFrame = createFrameQueue();

  /** Update the image and the overlay, each only if it has changed. */
  async function redraw() {
    const { result, layers } = state;
    if (!result) return;
    const { grid, mistakes } = result.response;
    const area = getPlotArea();
    const common = [String(grid.frame), JSON.stringify(area), isDarkTheme()];
    const overlayInputs = [result.data, devicePixelRatio, settings.mistakes && mistakes, ...Object.values(layers)];
    if (hasOverlayChanged([...common, ...overlayInputs])) {
      positionCanvases();
      drawOverlay(/** @type {HTMLCanvasElement} */ (getElement("markers")), area, result);
    }
    const image = layers.tree?.image ?? grid.image;
    if (hasImageChanged([...common, image, result, hasPlotly()])) await showImage(result.data, grid.frame, image);
  }

  /** @param {Result} result */
  async function showResult(result) {
    const { aspect_ratio: aspectRatio = 0 } = result.response.grid;
    Object.assign(state.plotBox, { data: result.data, aspectRatio });
    getElement("side").style.setProperty("--plot-aspect-ratio", aspectRatio ? String(aspectRatio) : "");
    showError(null);
    setResult(result);
    await redraw();
    dispatchDrawnEvent();
  }

  /** @type {import("../api/subscriptions.js").Subscription["load"]} */
  async function load(fetchJson, _, throwIfOvertaken) {
    const requested = { ...settings };
    const [newDataKey, newPlotKey] = [getRequestKey(pickSettings("data")), getRequestKey(getPlotParams())];
    const knownData = newDataKey === dataKey ? state.result?.data : undefined;
    const response = await fetchJson("forest", { omit: knownData ? "values,data" : "values" });
    await preloadImage(response.grid.image);
    await waitForOwnFrame(throwIfOvertaken);

    // The layers belong to the previous forest; the panels will set them again.
    if (newPlotKey !== plotKey)
      Object.assign(state.layers, { tree: null, boxes: null }, !knownData && { query: null, highlight: null });
    [dataKey, plotKey] = [newDataKey, newPlotKey];
    const data = knownData ?? /** @type {DataDescription} */ (response.data);
    await showResult({ response, data, settings: requested });
    // The other scripts would have competed with the first plot for the network.
    if (hasRequestedPlotly) return;
    hasRequestedPlotly = true;
    loadDeferredScript().then(loadPlotly).then(redraw).then(dispatchDrawnEvent).then(emitChange);
  }

  function loadDeferredScript() {
    deferredLoading ??= loadScript(`${config.staticUrl}/deferred.js`);
    return deferredLoading;
  }

  function getParams() {
    const area = getAvailableArea(); // a hidden frame has no size
    return area.width && area.height ? { ...getPlotParams(), ...getGridParams(area) } : null;
  }

  observePlotBox();
  addListener("layers", redraw);
  return {
    showResult,
    start() {
      measurePlotBox();
      subscribePlot({ element: getElement("plot"), showsSuperseded: true, getParams, load, onError: showError });
      subscribe(redraw);
      setTimeout(loadDeferredScript, MAX_SCRIPT_DELAY_MS);
    },
  };
}

/** Overlapping responses arrive in bunches. The returned function gives each a frame, so that each is seen. */
function createFrameQueue() {
  /** @type {Promise<unknown> | null} */
  let pendingPaint = null;
  return async (/** @type {() => void} */ throwIfOvertaken) => {
    while (pendingPaint) await pendingPaint;
    throwIfOvertaken();
    pendingPaint = waitForPaint().then(() => {
      pendingPaint = null;
    });
  };
}

/** Tell tutorials, tests and benchmarks that a new plot is on the screen. */
function dispatchDrawnEvent() {
  if (!state.result || !hasPlotly()) return;
  const { classes, training_accuracy = null, oob_accuracy = null, ...response } = state.result.response;
  const regressionScores = classes ? {} : { training_r2: response.training_r2, oob_r2: response.oob_r2 };
  const testKey = classes ? "test_accuracy" : "test_r2";
  const testScore = response.test_rows ? { [testKey]: response[testKey] } : {};
  const scores = {
    training_accuracy,
    oob_accuracy,
    oob_scored: response.oob_scored,
    ...regressionScores,
    ...testScore,
  };
  document.dispatchEvent(new CustomEvent("forest:drawn", { detail: { settings: state.result.settings, ...scores } }));
}

/** @param {string | null} message why there is no plot */
function showError(message) {
  Object.assign(getElement("plot-error"), { textContent: message, hidden: !message });
  document.body.classList.toggle("no-plot", Boolean(message));
  if (message) setResult(null);
}
