// Play, pause and step: the forest grows one tree at a time.

import { getElement, onClick } from "../lib/dom.js";
import { config, settings, subscribe, update } from "../state/store.js";

export function initPlayer() {
  const defaultCount = Number(config.settings.trees.default);
  let targetCount = defaultCount;
  /** The number of trees that the player last set; any other means that the user changed it. */
  let treeCount = 0;
  let isPlaying = false;
  let timer = 0;

  /** @param {boolean} value */
  function setPlaying(value) {
    isPlaying = value;
    clearTimeout(timer);
    getElement("play").ariaLabel = value ? "Pause" : "Play";
    getElement("play").classList.toggle("playing", value);
  }

  /** @param {number} count */
  function setTreeCount(count) {
    treeCount = Math.min(count, config.settings.trees.maximum ?? count);
    if (treeCount >= targetCount) setPlaying(false);
    update({ trees: treeCount });
  }

  onClick("play", () => {
    setPlaying(!isPlaying);
    if (!isPlaying) return;
    const resumes = (settings.trees === treeCount && treeCount < targetCount) || settings.trees === 1;
    if (settings.trees !== treeCount || !resumes) targetCount = settings.trees > 1 ? settings.trees : defaultCount;
    setTreeCount(resumes ? settings.trees + 1 : 1);
  });
  onClick("add-tree", () => {
    setPlaying(false);
    setTreeCount(settings.trees + 1);
  });
  // Each tree waits until the previous one is drawn. The first few change the most, so they get a longer delay.
  document.addEventListener("forest:drawn", () => {
    clearTimeout(timer);
    if (isPlaying) timer = setTimeout(() => setTreeCount(treeCount + 1), 110 + 700 / treeCount);
  });
  subscribe(() => {
    if (isPlaying && settings.trees !== treeCount) setPlaying(false);
  });
}
