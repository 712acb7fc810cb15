// Fitting an embed to its frame, and its link to the full playground.

import { getElement, queryAll } from "../lib/dom.js";
import { setNotice } from "../lib/notices.js";
import { buildUrl } from "../state/history.js";
import { settings, subscribe } from "../state/store.js";

/**
 * @param {(height: number) => void} onMeasure receives the height that suits the embed at its current width
 * @returns {() => void} schedules a measurement
 */
export function initSizing(onMeasure) {
  let timer = 0;
  // By a timer, since browsers stop animating a frame that is scrolled out of sight.
  function scheduleMeasurement() {
    clearTimeout(timer);
    if (settings.embed) timer = setTimeout(() => innerWidth && onMeasure(measureHeight()), 60);
  }
  const observer = new ResizeObserver(scheduleMeasurement);
  for (const element of queryAll("#left > *, #scores, #plot-footer, .panel")) observer.observe(element);
  addEventListener("resize", scheduleMeasurement);
  subscribe(scheduleMeasurement);
  return scheduleMeasurement;
}

/**
 * While it is measured, the embed is laid out regardless of its frame's height. So a parent that resizes the
 * frame to the result cannot change the result. The layout is restored before anything is painted.
 */
function measureHeight() {
  const { classList, scrollTop } = document.documentElement;
  classList.remove("tight");
  classList.add("measuring");
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  classList.remove("measuring");
  classList.toggle("tight", document.documentElement.scrollHeight > innerHeight);
  document.documentElement.scrollTop = scrollTop;
  return height;
}

export function initFullPageLink() {
  const link = /** @type {HTMLAnchorElement} */ (getElement("plot-footer").appendChild(getElement("full-playground")));
  link.addEventListener("click", (event) => {
    if (origin !== "null" || event.ctrlKey || event.metaKey) return;
    // A sandbox may forbid new tabs, and the link would then fail silently.
    event.preventDefault();
    if (!open(link.href)) setNotice("embed", "This frame may not open tabs. Right-click or hold the link to open it.");
  });
  subscribe(() => {
    if (settings.embed) link.href = buildUrl({ embed: false, controls: "", panels: "" });
  });
}
