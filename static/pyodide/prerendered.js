// While Python starts: the plot that was prerendered for the current settings, if there is one.

import { html } from "../lib/dom.js";
import { getPlotBox } from "../plot/geometry.js";
import { formatQuery } from "../state/query.js";
import { getPlotParams } from "../state/selection.js";
import { settings, subscribe } from "../state/store.js";

/** @param {PrerenderedResponse} prerendered */
function matchesSettings(prerendered) {
  const params = getPlotParams();
  const entries = Object.keys(params).map((name) => [name, prerendered.settings[name]]);
  return formatQuery(params) === formatQuery(Object.fromEntries(entries));
}

/**
 * @param {PrerenderedResponse[]} candidates @param {(result: Result) => Promise<void>} showResult
 * @returns {() => void} call it when Python has replied
 */
export function showPrerendered(candidates, showResult) {
  const status = html("p", { id: "starting", role: "status" }, "Starting Python in your browser…");
  getPlotBox().append(status);
  /** @type {PrerenderedResponse | undefined | null} */
  let current = null;

  subscribe(async () => {
    if (!status.isConnected) return;
    const match = candidates.find(matchesSettings);
    if (match === current) return;
    current = match;
    document.body.classList.add("awaiting-python");
    // If the fetch fails, Python's own plot will follow.
    const loading = match && fetch(match.url).then((reply) => reply.json());
    /** @type {ForestResponse | undefined} */
    const response = await loading?.catch(() => undefined);
    if (!response?.data || match !== current || !status.isConnected) return;
    await showResult({ response, data: response.data, settings: { ...settings } });
    document.body.classList.remove("awaiting-python");
  });

  return () => {
    status.remove();
    document.body.classList.remove("awaiting-python");
  };
}
