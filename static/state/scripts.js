// Loading a script after the page has started.

import { html, sleep } from "../lib/dom.js";
import { state } from "./store.js";

const RETRY_MS = 2000;

/** Retries until it has loaded. @param {string} url @returns {Promise<unknown>} */
export async function loadScript(url) {
  const src = await state.resolveFileUrl(url);
  return new Promise((onload, onerror) => document.head.append(html("script", { src, onload, onerror }))).catch(() =>
    sleep(RETRY_MS).then(() => loadScript(url)),
  );
}
