// In an exported site, Python in a Web Worker replaces the server.

import { config, state } from "../state/store.js";
import { showPrerendered } from "./prerendered.js";

/** @param {(result: Result) => Promise<void>} showResult */
export function initPyodide(showResult) {
  if (!config.pyodide) return;
  const { prerendered } = config.pyodide;
  const runtimeUrl = new URL(config.pyodide.runtimeUrl, location.href).href;
  /**
   * The worker gets one request at a time, so that the main plot can go ahead of the panels.
   * @type {{ request: WorkerRequest, resolve: (reply: Reply) => void }[]}
   */
  const queue = [];
  /** @type {((reply: Reply) => void) | undefined} */
  let resolveActive;
  /** @type {Worker | undefined} */
  let worker;

  function startWorker() {
    const stopPrerendered = showPrerendered(prerendered, showResult);
    const created = new Worker(getWorkerUrl(), { type: "module" });
    /** @param {Reply} reply */
    const handleReply = (reply) => {
      stopPrerendered();
      resolveActive?.(reply);
      resolveActive = undefined;
      sendNext();
    };
    created.onmessage = ({ data }) => handleReply(data);
    created.onerror = () => {
      created.terminate();
      worker = undefined;
      const error = "Python could not start in this browser. Reload the page, or try a newer browser.";
      handleReply({ status: 500, body: JSON.stringify({ error }) });
    };
    return created;
  }

  /** Python starts at the first request, so a frame that stays hidden costs nothing. */
  function sendNext() {
    const next = resolveActive ? undefined : queue.shift();
    if (!next) return;
    resolveActive = next.resolve;
    worker ??= startWorker();
    worker.postMessage(next.request);
  }

  state.transport = (endpoint, query, key, content) =>
    new Promise((resolve) => {
      const request = { runtimeUrl, endpoint, query, key, content, table: findPublishedTable(query) };
      queue[endpoint === "forest" ? "unshift" : "push"]({ request, resolve });
      sendNext();
    });
}

/** @param {string} query */
function findPublishedTable(query) {
  const name = new URLSearchParams(query).get("dataset") ?? "";
  const file = config.publishedTables[name];
  return file && { ...file, name, url: new URL(file.url, location.href).href };
}

/** A worker with its own URL would escape the page's security policy. One from a blob: or data: URL inherits it. */
function getWorkerUrl() {
  const code = `import ${JSON.stringify(new URL(`${config.staticUrl}/pyodide/worker.js`, location.href))};`;
  // A sandboxed frame has an opaque origin, and may not load a module from a blob.
  return origin === "null"
    ? `data:text/javascript,${encodeURIComponent(code)}`
    : URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
}
