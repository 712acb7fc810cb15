// The bootstrap's rows as marbles: the bag that they are drawn from, and the tray that lists the draws.

import { getLabelColor } from "../charts/markers.js";
import { getElement, html, queryAll, resetCanvas, setChildren } from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";
import { getRowNumber } from "../state/selection.js";

/** @typedef {import("./sample.js").Replay} Replay */

const MAX_MARBLES = 24; // more rows are drawn as dots
const MAX_DOTS = 10_000;
const LATEST_DRAW_COUNT = 8; // shown of a sample that is too long for the tray
const LATEST_TREE_COUNT = 4;
const DOT_AREA_HEIGHT_EM = 8;

/** @param {Replay} replay @param {number} index of a training row @param {string} modifier a class */
function renderMarble({ sample, data }, index, modifier = "") {
  const attributes = { class: `marble ${modifier}`, style: `--color: ${getLabelColor(data, sample.y_true[index])}` };
  return html("span", attributes, String(getRowNumber(sample.rows[index])));
}

/** While many samples are drawn, the bag shows the latest if its draws are known. @param {Replay} replay */
const getShownDraws = ({ sample, drawCount, treeCount }) =>
  treeCount ? sample.tree_draws?.[treeCount - 1] : sample.draws.slice(0, drawCount);

/** @param {HTMLElement} container @param {Replay} replay */
export function renderBag(container, replay) {
  const { sample, treeCount } = replay;
  const draws = getShownDraws(replay);
  container.hidden = !draws;
  if (!draws) return;
  const counts = sample.rows.map(() => 0);
  for (const index of draws) counts[index] += 1;
  if (counts.length > MAX_MARBLES) return setChildren(container, ...renderDots(replay, counts, container));
  const isComplete = draws.length === sample.draws.length;
  const figures = counts.map((count, index) => {
    const isLatest = !treeCount && sample.has_bootstrap && index === draws.at(-1);
    const marble = renderMarble(replay, index, isLatest ? "latest" : isComplete && !count ? "left-out" : "");
    return html("span", { class: "counted" }, marble, html(count ? "b" : "span", {}, `×${count}`));
  });
  setChildren(container, html("div", { class: "marbles" }, ...figures));
}

/** One dot per row. Its area is proportional to its count. @param {Replay} replay @param {number[]} counts @param {HTMLElement} container */
function renderDots({ sample, data }, counts, container) {
  const shown = counts.slice(0, MAX_DOTS);
  const [width, fontSize] = [container.clientWidth, parseFloat(getComputedStyle(container).fontSize)];
  const maxPitch = Math.min(Math.sqrt((width * DOT_AREA_HEIGHT_EM * fontSize) / shown.length), 1.5 * fontSize);
  const columnCount = Math.max(Math.ceil(width / maxPitch), 1);
  const pitch = width / columnCount;
  const canvas = html("canvas", { role: "img", "aria-label": "How often each row has been drawn" });
  const context = resetCanvas(canvas, width, Math.ceil(shown.length / columnCount) * pitch);
  shown.forEach((count, index) => {
    const [x, y] = [index % columnCount, Math.floor(index / columnCount)].map((cell) => (cell + 0.5) * pitch);
    const radius = pitch * Math.min(0.28 * Math.sqrt(count || 1), 0.55);
    const color = getLabelColor(data, sample.y_true[index]);
    Object.assign(context, { fillStyle: color, strokeStyle: color, lineWidth: pitch / 16 });
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    if (count) context.fill();
    context.stroke();
  });
  const rows = shown.length < counts.length ? `each of the first ${formatNumber(shown.length)} rows` : "each row";
  return [canvas, html("p", { class: "help" }, `A dot for ${rows}: hollow if not drawn, larger if drawn again.`)];
}

/** @param {Replay} replay */
export function renderTray(replay) {
  const { sample, drawCount, treeCount } = replay;
  /** @param {string} title @param {number[]} draws @param {number} slotCount */
  const renderRow = (title, draws, slotCount) =>
    html(
      "div",
      { class: "marbles" },
      html("span", { class: "help" }, title),
      ...draws.map((index) => renderMarble(replay, index)),
      ...Array.from({ length: slotCount - draws.length }, () => html("span", { class: "marble empty" })),
    );
  if (!sample.has_bootstrap) return [];
  const total = sample.draws.length;
  if (treeCount) {
    const first = Math.max(treeCount - LATEST_TREE_COUNT, 0);
    const latest = sample.tree_draws?.slice(first, treeCount) ?? [];
    return latest.map((draws, offset) => renderRow(`Tree ${first + offset + 1}`, draws, total));
  }
  const slotCount = total > MAX_MARBLES ? LATEST_DRAW_COUNT : total;
  const draws = sample.draws.slice(Math.max(drawCount - slotCount, 0), drawCount);
  return [renderRow(slotCount < total ? "Latest" : "Draws", draws, slotCount)];
}

/** A copy of the marble moves to the tray, and the original stays in the bag. */
export function animateLatestDraw() {
  const source = getElement("draws-bag").querySelector(".latest");
  const target = queryAll(".marble:not(.empty)", getElement("draws-tray")).at(-1);
  if (!source || !target) return;
  const [from, to] = [source, target].map((marble) => marble.getBoundingClientRect());
  target.animate(
    { translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] },
    { duration: 350, easing: "ease-out" },
  );
}
