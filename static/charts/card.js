// A small plot of a model, with its points, a title and a caption.

import { html, queryAll, resetCanvas, setChildren } from "../lib/dom.js";
import { state } from "../state/store.js";
import { createPixelTransform, drawMarkers, getDefaultRadius } from "./markers.js";

const GAP = 12; // as in panels-compare.css
const DEFAULT_ASPECT_RATIO = 1.1;

/** The size of each plot in a row of `columnCount`. @param {number} rowWidth @param {number} columnCount */
export function getCardSize(rowWidth, columnCount) {
  const width = Math.floor((rowWidth - GAP * (columnCount - 1)) / columnCount);
  return { width, height: Math.ceil(width / (state.plotBox.aspectRatio || DEFAULT_ASPECT_RATIO)) };
}

/** @param {string} title @param {Size} size */
export function createCard(title, size) {
  const { width, height } = size;
  const image = html("img", { alt: "", hidden: true });
  const canvas = html("canvas");
  const caption = html("p", { class: "help" }, "Working…");
  const plot = html("div", { class: "miniature" }, image, canvas);
  /** @param {number} ratio */
  const setAspectRatio = (ratio) =>
    plot.setAttribute("style", `aspect-ratio: ${ratio}; --full-height: ${width / ratio}px`);
  setAspectRatio(width / height);
  return {
    element: html("figure", { style: `width: ${width}px` }, html("h3", {}, title), plot, caption),
    /** @param {import("../lib/dom.js").Child[]} children */
    setCaption: (...children) => setChildren(caption, ...children),
    /** @param {string} message shown instead of the plot */
    setError(message) {
      plot.hidden = true;
      setChildren(caption, message);
    },
    /** @param {DataDescription} data @param {string} src @param {Bounds} bounds */
    setPlot(data, src, bounds, markers = data.marks) {
      Object.assign(image, { src, hidden: false });
      // A card's bounds may differ from the main plot's.
      if (state.plotBox.aspectRatio) setAspectRatio((bounds[1] - bounds[0]) / (bounds[3] - bounds[2]));
      const radius = getDefaultRadius(markers.x.length, width * height) * 0.8;
      const context = resetCanvas(canvas, width, height);
      drawMarkers(context, data, markers, createPixelTransform(bounds, size), () => ({ radius }));
    },
  };
}

/** Each bold value in the cards' captions, with the text that introduces it. @param {HTMLElement} container */
export function readCardTable(container) {
  const rows = queryAll("figure .help b", container).map((value) => [
    value.closest("figure")?.querySelector("h3")?.textContent,
    value.previousSibling?.textContent?.trim(),
    value.textContent?.replace("−", "-"),
  ]);
  return [["Model", "Measure", "Value"], ...rows];
}
