// Loading the steps of a tree's training. During a scrub, the next step is fetched while the current one is drawn.

import { getRequestKey } from "../api/subscriptions.js";
import { preloadImage } from "../lib/dom.js";

// Loads that start further apart are single steps, or come from a busy server. Neither is worth a speculative request.
const MAX_SCRUB_INTERVAL_MS = 200;

/** @param {Fetcher} fetchJson @param {number} split */
async function fetchStep(fetchJson, split) {
  const step = await fetchJson("step", { split });
  await preloadImage(step.plot.image);
  return step;
}

/** @returns {(fetchJson: Fetcher, params: Params) => Promise<StepResponse>} */
export function createStepLoader() {
  let previous = { split: 0, startTime: -Infinity };
  /** `step` resolves to null if its request failed. @type {{ key: string, step: Promise<StepResponse | null> } | undefined} */
  let prefetched;

  return async (fetchJson, params) => {
    const [split, startTime] = [Number(params.split), performance.now()];
    const direction = split - previous.split;
    const isScrubbing = Math.abs(direction) === 1 && startTime - previous.startTime < MAX_SCRUB_INTERVAL_MS;
    previous = { split, startTime };
    const isPrefetched = prefetched?.key === getRequestKey(params);
    const step = (isPrefetched && (await prefetched?.step)) || (await fetchStep(fetchJson, split));
    const nextSplit = split + direction;
    if (isScrubbing && nextSplit >= 0 && nextSplit <= step.split_count) {
      const key = getRequestKey({ ...params, split: nextSplit });
      prefetched = { key, step: fetchStep(fetchJson, nextSplit).catch(() => null) };
    }
    return step;
  };
}
