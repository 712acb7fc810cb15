// The bootstrap, replayed: one tree's sample draw by draw, or the samples of all trees.

import { drawChart } from "../charts/chart.js";
import { setExport } from "../charts/export.js";
import { getElement, onClick, setChildren, setText, sleep } from "../lib/dom.js";
import { clamp, formatCount, formatNumber, formatPercent } from "../lib/format.js";
import { getRowNumber, isDarkTheme } from "../state/selection.js";
import { pickSettings, settings, update } from "../state/store.js";
import { initPanel } from "./panel.js";
import { animateLatestDraw, renderBag, renderTray } from "./sample-rows.js";

/**
 * @typedef {object} Replay
 * @property {SampleResponse} sample @property {DataDescription} data
 * @property {number} drawCount how many of the selected tree's draws are shown
 * @property {number} treeCount how many trees' samples are shown; 0 while one is drawn row by row
 */
/** @typedef {"drawCount" | "treeCount"} Counter */

const PLAY_DURATION_MS = 4000;
const [MIN_STEP_MS, MAX_STEP_MS] = [80, 450];

const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export function initSample() {
  /** @type {Replay | undefined} */
  let replay;
  /** The running animation. Replacing it stops it. @type {{ counter: Counter } | null} */
  let playback = null;

  /** @param {Partial<Replay>} changes */
  async function show(changes) {
    const previousDrawCount = replay?.drawCount ?? 0;
    replay = /** @type {Replay} */ ({ ...replay, ...changes });
    renderButtons(replay, playback?.counter);
    const drawing = renderReplay(replay);
    if (replay.drawCount === previousDrawCount + 1 && !prefersReducedMotion()) animateLatestDraw();
    // The plot then shows the finished sample too.
    if (changes.drawCount && !changes.sample && isComplete(replay) && !settings.tree)
      update({ tree: replay.sample.tree });
    await drawing;
  }

  /** Count up to `last`, from the start if it is there already. @param {Counter} counter @param {number} last */
  async function play(counter, last) {
    const current = { counter };
    playback = current;
    const stepMs = clamp(PLAY_DURATION_MS / last, MIN_STEP_MS, MAX_STEP_MS);
    const [first, startTime] = [(replay?.[counter] ?? 0) % last, performance.now()];
    let count = first;
    while (playback === current) {
      // By the clock, so that slow frames do not prolong it.
      const dueCount = first + Math.floor((last * (performance.now() - startTime)) / PLAY_DURATION_MS);
      count = prefersReducedMotion() ? last : clamp(dueCount, count + 1, last);
      if (count === last) playback = null;
      await Promise.all([show({ treeCount: 0, [counter]: count }), sleep(stepMs)]);
    }
  }

  /** Any button stops the animation. @param {string} id @param {(replay: Replay, stopped?: Counter) => unknown} action */
  function addAction(id, action) {
    onClick(id, () => {
      const stopped = playback?.counter;
      playback = null;
      if (replay) action(replay, stopped);
    });
  }

  addAction("draw-one", (current) => {
    if (!isComplete(current)) return show({ drawCount: current.drawCount + 1, treeCount: 0 });
    show({ drawCount: 0, treeCount: 0 });
    update({ tree: (current.sample.tree % settings.trees) + 1, node: "" });
  });
  addAction("draw-rest", ({ sample }, stopped) =>
    stopped === "drawCount" ? show({}) : play("drawCount", sample.draws.length),
  );
  addAction("draw-samples", ({ sample }, stopped) =>
    stopped === "treeCount" ? show({}) : play("treeCount", sample.tree_oob_fractions.length),
  );
  addAction("draws-reset", () => show({ drawCount: 0, treeCount: 0 }));

  initPanel(
    "bootstrap-sample",
    () => ({ ...pickSettings("data", "forest"), tree: settings.tree ?? 1, _dark: isDarkTheme() }),
    async (fetchJson, data) => {
      const sample = await fetchJson("sample");
      playback = null;
      // What was finished stays finished, so that a slider's effect shows at once.
      const isFinished = !sample.has_bootstrap || (replay?.sample.has_bootstrap && isComplete(replay));
      const drawCount = isFinished
        ? sample.draws.length
        : Math.min(replay?.sample.has_bootstrap ? replay.drawCount : 0, sample.draws.length);
      const treeCount = replay?.treeCount && sample.has_bootstrap ? sample.tree_oob_fractions.length : 0;
      await show({ sample, data, drawCount, treeCount });
    },
    () => {
      playback = null;
    },
    { isDelayedOffscreen: true },
  );
  setExport(getElement("draws-status"), { getTable: () => (replay ? buildDrawTable(replay) : []) });
}

/** @param {Replay} replay */
const isComplete = ({ sample, drawCount }) => drawCount === sample.draws.length;

/** @param {Replay} replay @param {Counter} [playing] */
function renderButtons(replay, playing) {
  const { has_bootstrap, tree_oob_fractions } = replay.sample;
  getElement("draws-buttons").hidden = !has_bootstrap;
  getElement("draw-samples").hidden = tree_oob_fractions.length === 1;
  getElement("draws-status").ariaLive = playing ? "off" : "polite";
  setText("draw-one", isComplete(replay) ? "Next sample" : "Draw one");
  setText("draw-rest", playing === "drawCount" ? "Pause" : isComplete(replay) ? "Replay" : "Draw the rest");
  setText(
    "draw-samples",
    playing === "treeCount" ? "Pause" : `Draw ${formatCount(tree_oob_fractions.length, "sample")}`,
  );
}

/** @param {Replay} replay */
async function renderReplay(replay) {
  const { sample, treeCount } = replay;
  setText("draws-heading", treeCount ? "One sample per tree" : `The sample of tree ${formatNumber(sample.tree)}`);
  renderBag(getElement("draws-bag"), replay);
  setChildren(getElement("draws-tray"), ...renderTray(replay));
  setText("draws-status", describeReplay(replay));
  await drawChart(getElement("draws-chart"), buildChart(replay));
}

/** @param {Replay} replay */
function describeReplay(replay) {
  const { sample, drawCount, treeCount } = replay;
  const [rowCount, total] = [sample.rows.length, sample.draws.length];
  const rows = formatCount(rowCount, "row");
  if (!sample.has_bootstrap)
    return `Bootstrap samples are off: every tree gets all ${rows} once, and none is left out.`;
  if (treeCount) {
    const mean = formatPercent(sample.mean_oob_fractions[treeCount - 1], 1);
    return `Over ${formatCount(treeCount, "sample")}, ${mean} of the ${rows} are left out on average.`;
  }
  if (!drawCount) return `The tree makes ${formatCount(total, "draw")} from these ${rows}, and puts each row back.`;
  const oobCount = sample.oob_counts[drawCount];
  const undrawn = `${formatNumber(oobCount)} of ${rows} (${formatPercent(oobCount / rowCount, 1)})`;
  if (isComplete(replay)) return `Left out after ${formatCount(total, "draw")}: ${undrawn}. These are out-of-bag.`;
  const row = formatNumber(getRowNumber(sample.rows[sample.draws[drawCount - 1]]));
  const again = oobCount === sample.oob_counts[drawCount - 1] ? " again" : "";
  return `Draw ${formatNumber(drawCount)} of ${formatNumber(total)} is row ${row}${again}. Not yet drawn: ${undrawn}.`;
}

/** @param {Replay} replay @returns {import("../charts/chart.js").Chart} */
function buildChart({ sample, drawCount, treeCount }) {
  const { stages, expected_oob_fractions: expected, tree_oob_fractions: fractions } = sample;
  const [rowCount, total, limit] = [sample.rows.length, sample.draws.length, expected[expected.length - 1]];
  const exponent = String(total).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);
  const note = `(1 − 1/${formatNumber(rowCount)})${exponent} = ${formatPercent(limit, 1)}`;
  const expectation = /** @type {const} */ ({ name: "expected", style: "test", dash: true, note });
  const y = { title: "Rows left out", percent: true };
  if (!treeCount) {
    const xs = [...stages.filter((stage) => stage < drawCount), drawCount];
    return {
      x: { title: "Draws", integer: true, range: [0, total] },
      y: { ...y, range: [0, 1.02] },
      series: [
        { name: `tree ${sample.tree}`, xs, ys: xs.map((count) => sample.oob_counts[count] / rowCount) },
        ...(sample.has_bootstrap ? [{ ...expectation, xs: stages, ys: expected }] : []),
      ],
    };
  }
  const xs = fractions.map((_, index) => index + 1);
  // Samples that are not drawn yet are null, so that the series share one table.
  const hideUndrawn = (/** @type {number[]} */ values) =>
    values.map((value, index) => (index < treeCount ? value : null));
  const spread = 1.1 * Math.max(...fractions.map((fraction) => Math.abs(fraction - limit)), 0.01);
  return {
    x: { title: "Samples, one per tree", integer: true, range: [0.5, xs.length + 0.5] },
    y: { ...y, range: [Math.max(limit - spread, 0), Math.min(limit + spread, 1)] },
    series: [
      { name: "each sample", style: "muted", kind: "points", xs, ys: hideUndrawn(fractions) },
      { name: "mean so far", xs, ys: hideUndrawn(sample.mean_oob_fractions) },
      { ...expectation, xs, ys: xs.map(() => limit) },
    ],
  };
}

/** @param {Replay} replay */
function buildDrawTable({ sample: { draws, rows, oob_counts }, drawCount, treeCount }) {
  const shown = draws.slice(0, treeCount ? 0 : drawCount);
  const table = shown.map((index, draw) => [draw + 1, getRowNumber(rows[index]), oob_counts[draw + 1]]);
  return [["Draw", "Row", "Rows not yet drawn"], ...table];
}
