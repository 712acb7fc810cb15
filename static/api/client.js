// The one function through which the page calls the API.

import { sleep } from "../lib/dom.js";
import { setNotice } from "../lib/notices.js";
import { formatQuery } from "../state/query.js";
import { config, state } from "../state/store.js";

// Beyond these, the server or the network is the bottleneck, and overlapping requests would only queue.
const [MAX_FAST_SERVER_MS, MAX_FAST_LATENCY_MS] = [16, 160];

/** The server rejected the request. The message is for the user. */
export class ApiError extends Error {}

/** Pair a user's data with a new secret. @param {Blob} content @returns {Upload} */
export function createUpload(content) {
  const words = crypto.getRandomValues(new Uint32Array(5));
  return { key: Array.from(words, (word) => word.toString(16).padStart(8, "0")).join(""), content };
}

/** @type {Transport} */
async function sendOverHttp(endpoint, query, key, content, signal) {
  const post = key ? { method: "POST", headers: { "X-Data-Key": key }, body: content } : {};
  const url = `api/${endpoint}?${query}${query && "&"}release=${config.buildHash}`;
  const controller = new AbortController();
  AbortSignal.timeout(content ? 600_000 : 180_000).onabort = () => controller.abort();
  // An aborted upload would have to be sent again.
  if (signal && !content) signal.addEventListener("abort", () => controller.abort());
  const response = await fetch(url, { ...post, signal: controller.signal });
  const serverMs = Number(response.headers.get("Server-Timing")?.split("=")[1]);
  const retryAfter = Number(response.headers.get("Retry-After"));
  return { status: response.status, body: await response.text(), retryAfter, serverMs };
}

/**
 * While the server is unreachable or busy, this shows a notice and retries.
 * @template {keyof Responses} Name
 * @param {Name} endpoint @param {Params} params
 * @param {Upload} [upload] @param {() => void} [beforeRetry] may throw to abort
 * @param {AbortSignal} [signal] closes the connection, which cancels the request on the server
 * @returns {Promise<Responses[Name]>}
 */
export async function fetchEndpoint(endpoint, params, upload, beforeRetry, signal) {
  const send = state.transport ?? sendOverHttp;
  let sendsContent = !upload?.isSent;
  for (let failureCount = 0; ; ) {
    const start = performance.now();
    const reply = await send(
      endpoint,
      formatQuery(params),
      upload?.key,
      sendsContent ? upload?.content : undefined,
      signal,
    ).catch(() => {
      signal?.throwIfAborted();
      return /** @type {Reply} */ ({ status: 502, body: "" });
    });
    const isFast = Number(reply.serverMs) < MAX_FAST_SERVER_MS && performance.now() - start < MAX_FAST_LATENCY_MS;
    if (endpoint === "forest") state.isConnectionFast = isFast && reply.status === 200;
    if (reply.status === 409 && upload && !sendsContent) {
      sendsContent = true; // this worker has not received the data, or has evicted it
    } else if (reply.status > 500) {
      failureCount += 1;
      const cause = reply.retryAfter ? failureCount > 1 && "busy" : "not answering";
      if (cause) setNotice("server", `The server is ${cause}. Your settings are kept; trying again…`);
      const delay = reply.retryAfter ? 1000 * reply.retryAfter : Math.min(300 * failureCount, 2000);
      await sleep(delay * (0.5 + Math.random())); // with jitter, so that a whole class does not retry at once
      beforeRetry?.();
    } else {
      setNotice("server");
      if (reply.status !== 200) throw new ApiError(getErrorMessage(reply));
      if (upload) upload.isSent = true;
      return JSON.parse(reply.body);
    }
  }
}

/** A proxy's error responses are not JSON. @param {Reply} reply */
const getErrorMessage = ({ status, body }) =>
  body.startsWith("{") ? JSON.parse(body).error : `The server refused the request (status ${status}).`;
