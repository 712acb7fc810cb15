// The Bayes boundary on the main plot.

import { subscribePanel } from "../api/subscriptions.js";
import { getElement } from "../lib/dom.js";
import { addListener, pickSettings, setLayers, settings, state } from "../state/store.js";

export function initBayesBoundary() {
  let loadedDataset = "";
  const clearBoundary = () => state.layers.bayes && setLayers({ bayes: null });
  // Until the next one arrives, a boundary would lie over another data set's points.
  addListener("result", () => state.result?.settings.dataset !== loadedDataset && clearBoundary());
  subscribePanel({
    element: getElement("bayes"),
    getParams() {
      const { result } = state;
      if (!(settings.bayes && result?.data.generated && result.data.label.categories)) return null;
      return { ...pickSettings("dataset", "noise"), zoom: String(result.response.grid.frame) };
    },
    async load(fetchJson, { dataset }) {
      const bayes = await fetchJson("bayes");
      loadedDataset = String(dataset);
      setLayers({ bayes });
    },
    onError: clearBoundary,
    onInactive: clearBoundary,
  });
}
