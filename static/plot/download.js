// Saving the plot as a PNG.

import { hasPlotly } from "../charts/plotly.js";
import { downloadFile, getThemeColor, html, onClick, resetCanvas } from "../lib/dom.js";
import { formatCount, formatScore, getMetricName, getScore } from "../lib/format.js";
import { config, hasTrainingRows, settings, state } from "../state/store.js";
import { layOutFooter } from "./footer.js";
import { getPlotArea } from "./geometry.js";
import { drawOverlay } from "./overlay.js";
import { buildLayout } from "./plotly.js";

const PIXEL_RATIO = 2;
const FOOTER_MARGIN = 12; // pixels

export function initDownload() {
  onClick("download", () => state.result && hasPlotly() && downloadPng(state.result));
}

/** @param {Result} result */
function formatSummary({ response, data, settings }) {
  const forest = config.providedModel?.name ?? `${formatCount(settings.trees, "tree")}, depth ${settings.depth}`;
  const { tree } = state.layers;
  if (tree) return tree.tree ? `${tree.title} of ${forest}` : tree.title;
  const [training, oob] = [getScore(response, "training"), getScore(response, "oob")].map((s) => formatScore(s, data));
  if (!hasTrainingRows()) return `${forest}: ${getMetricName(data)} ${training} on these rows`;
  const test = response.test_rows ? `, test ${formatScore(getScore(response, "test"), data)}` : "";
  return `${forest}: training ${getMetricName(data)} ${training}, out-of-bag ${oob}${test}`;
}

/** @param {Result} result */
async function downloadPng(result) {
  const area = getPlotArea();
  const { width, height } = area.outer;
  const overlay = html("canvas");
  drawOverlay(overlay, area, result, PIXEL_RATIO);
  const footer = layOutFooter(formatSummary(result), width - 2 * FOOTER_MARGIN, area.fontSize * 0.9);

  const { frame: bounds, image } = result.response.grid;
  const layout = buildLayout(result.data, bounds, state.layers.tree?.image ?? image);
  const background = new Image();
  background.src = await Plotly.toImage({ data: [], layout }, { format: "png", scale: PIXEL_RATIO, width, height });
  await background.decode();

  const canvas = html("canvas");
  const context = resetCanvas(canvas, width, height + footer.height, PIXEL_RATIO);
  context.fillStyle = getThemeColor("background");
  context.fillRect(0, 0, width, height + footer.height);
  context.drawImage(background, 0, 0, width, height);
  context.drawImage(overlay, area.left, area.top, area.width, area.height);
  footer.draw(context, FOOTER_MARGIN, height);
  downloadFile(canvas.toDataURL(), `forest-${settings.dataset}.png`);
}
