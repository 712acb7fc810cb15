// Loading Plotly, which the main plot and the charts share.

import { loadScript } from "../state/scripts.js";
import { config } from "../state/store.js";

/** @type {{ promise?: Promise<unknown> }} */
const loading = {};

export const hasPlotly = () => "Plotly" in window;

/** All callers share one request. */
export function loadPlotly() {
  loading.promise ??= loadScript(config.plotlyUrl);
  return loading.promise;
}

/** Plotly interprets tags in its labels; a user's text must stay text. @param {string} text */
export const escapeLabel = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Long names often differ only at one end. @param {string} text @param {number} maxLength */
export function truncateMiddle(text, maxLength) {
  const half = Math.max(Math.floor(maxLength / 2), 2);
  return text.length > maxLength ? `${text.slice(0, half)}…${text.slice(1 - half)}` : text;
}
