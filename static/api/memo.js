// Reusing slow responses that depend on fewer settings than their panel does.

import { pickSettings } from "../state/store.js";
import { getRequestKey } from "./subscriptions.js";

/** The latest response to each request, and the key of the settings that it was for. @type {Map<string, { key: string, response: unknown }>} */
const latest = new Map();

/**
 * @template {keyof Responses} Name
 * @param {Fetcher} fetchJson @param {Name} endpoint @param {Params} extra
 * @param {string[]} dependencies the parts and single settings that the response depends on
 */
export async function fetchMemoized(fetchJson, endpoint, extra, dependencies) {
  const [request, key] = [JSON.stringify([endpoint, extra]), getRequestKey(pickSettings(...dependencies))];
  if (latest.get(request)?.key !== key) latest.set(request, { key, response: await fetchJson(endpoint, extra) });
  return /** @type {Responses[Name]} */ (latest.get(request)?.response);
}
