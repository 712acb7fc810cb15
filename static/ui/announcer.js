// What a screen reader hears: the scores once a slider rests, the classes, and the position under the arrow keys.

import { getElement, html, queryAll, setText } from "../lib/dom.js";
import { formatAxisValue, formatCount, formatExactAxisValue, formatNumber, formatPercent } from "../lib/format.js";
import { formatRowNumber } from "../state/selection.js";
import { addListener, getRowNoun, settings, state } from "../state/store.js";

// Longer than the pauses of a drag, a held key or the Play button.
const SCORES_DEBOUNCE_MS = 700;
const POSITION_DEBOUNCE_MS = 250;
const MAX_PREDICTED_CLASSES = 5;

/**
 * Each topic has its own live region, so that one message never replaces another topic's.
 * @returns {(getText: () => string) => void} announces the text, unless it is called again within `debounceMs`
 */
export function createAnnouncer(debounceMs = POSITION_DEBOUNCE_MS) {
  const region = getElement("announcements").appendChild(html("p", { "aria-live": "polite", "aria-atomic": "true" }));
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return (getText) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const text = getText();
      if (text) region.replaceChildren(text);
    }, debounceMs);
  };
}

export function initAnnouncer() {
  initScoreAnnouncements();
  initPositionAnnouncements();
}

function initScoreAnnouncements() {
  const announce = createAnnouncer(SCORES_DEBOUNCE_MS);
  /** What the listener already knows. The first plot is not announced: a page may hold many embeds. */
  let known = { summary: "", scores: "" };
  /** @type {DataDescription | undefined} */
  let summarizedData;

  const readPage = () => ({ summary: getElement("plot-summary").textContent ?? "", scores: readVisibleScores() });

  function describeChanges() {
    // A pending plot will call this again.
    if (!state.result || getElement("plot").ariaBusy === "true") return "";
    const previous = known;
    known = readPage();
    if (known.summary !== previous.summary) return `${known.summary} ${known.scores}`.trim();
    return known.scores === previous.scores ? "" : known.scores;
  }

  addListener("result", () => {
    const data = state.result?.data;
    if (data !== summarizedData) setText("plot-summary", data ? describeData(data) : "");
    summarizedData = data;
    if (known.summary) announce(describeChanges);
    else known = readPage();
  });
}

/** From the page, so that a score which a link or an unanswered question hides stays unspoken. */
function readVisibleScores() {
  const outputs = /** @type {HTMLOutputElement[]} */ (queryAll("#scores output"));
  return outputs
    .filter((output) => output.offsetParent && getComputedStyle(output).visibility === "visible")
    .map((output) => `${output.labels[0].textContent} ${output.textContent}.`)
    .join(" ");
}

/** @param {DataDescription} data */
function describeData({ x, y, label, marks }) {
  const counts = (label.categories ?? [""]).map(() => 0);
  marks.count.forEach((count, index) => {
    counts[label.categories ? marks.label[index] : 0] += count;
  });
  const rows = formatCount(
    counts.reduce((sum, count) => sum + count),
    getRowNoun(),
  );
  const targets = label.categories
    ? label.categories.map((name, index) => `${name}: ${formatNumber(counts[index])}`).join(", ")
    : `${label.name} from ${label.range.map((value) => formatNumber(value)).join(" to ")}`;
  return `Plot of ${y.name} against ${x.name}, with ${rows}. ${targets}.`;
}

function initPositionAnnouncements() {
  const announce = createAnnouncer();
  /** @type {SpotResponse | null} */
  let previousQuery = null;

  addListener("layers", () => {
    const { result, layers } = state;
    const { query } = layers;
    if (query === previousQuery) return;
    previousQuery = query;
    if (!result || document.activeElement !== getElement("plot-box")) return;
    announce(() =>
      query ? `${describePosition(result.data, query)} ${describePrediction(result.data, query)}` : "Nothing selected.",
    );
  });
}

/** @param {DataDescription} data @param {SpotResponse} query */
function describePosition(data, { point, position }) {
  const coordinates = [data.x, data.y]
    .slice(0, position.length)
    .map(
      (axis, index) =>
        `${axis.name} ${(settings.spot ? formatExactAxisValue : formatAxisValue)(axis, position[index])}`,
    )
    .join(", ");
  if (!point) return `At ${coordinates}.`;
  return `Row ${formatRowNumber(point.row)}, labeled ${formatAxisValue(data.label, point.y_true)}, at ${coordinates}.`;
}

/** @param {DataDescription} data @param {SpotResponse} query */
function describePrediction({ label }, { prediction, tree_y_pred }) {
  if (!label.categories) return `Predicted ${label.name} ${formatNumber(prediction[0], 4)}.`;
  const classes = label.categories
    .map((name, index) => ({ name, index, probability: prediction[index] }))
    .filter(({ probability }) => probability > 0)
    .sort((first, second) => second.probability - first.probability)
    .slice(0, MAX_PREDICTED_CLASSES)
    .map(({ name, index, probability }) => {
      const treeCount = tree_y_pred.filter((vote) => vote === index).length;
      return `${name} ${formatPercent(probability)}, chosen by ${formatCount(treeCount, "tree")}`;
    });
  return `${classes.join("; ")}.`;
}
