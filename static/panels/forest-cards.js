// Cards of forests with other settings, in the Compare tab.

import { ApiError } from "../api/client.js";
import { createCard, getCardSize } from "../charts/card.js";
import { getElement, html, setChildren, setText } from "../lib/dom.js";
import { formatPercent, formatScore, getScore } from "../lib/format.js";
import { getGridParams } from "../plot/geometry.js";
import { config, pickSettings, state } from "../state/store.js";

/** @param {{ element: HTMLElement }[]} cards */
export const showCards = (...cards) => setChildren(getElement("cards"), ...cards.map(({ element }) => element));

/**
 * Forests with other settings, two to a row. They appear together, so that none is seen half updated.
 * @param {Fetcher} fetchJson @param {DataDescription} data @param {number} width @param {[string, Params][]} forests
 */
export async function renderForests(fetchJson, data, width, forests) {
  const size = getCardSize(width, 2);
  const cards = forests.map(async ([title, changes]) => {
    const card = createCard(title, size);
    const isUnchanged = (/** @type {string[]} */ ...parts) =>
      Object.entries(pickSettings(...parts)).every(([name, value]) => !(name in changes) || changes[name] === value);
    const omit = isUnchanged("data") ? "values,data" : "values";
    const response = await fetchJson("forest", { ...getGridParams(size), ...changes, omit }).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      card.setError(error.message);
    });
    if (!response) return card;
    const cardData = response.data ?? data;
    const renderScore = (/** @type {"training" | "oob" | "test"} */ kind) =>
      html("b", {}, formatScore(getScore(response, kind), cardData));
    const threshold = `over ${formatPercent(config.confidenceThreshold)} sure on `;
    // The fraction depends slightly on the grid, and one forest must show one value.
    const { sure_share } = (isUnchanged("data", "forest") && state.result?.response) || response;
    const confidence =
      sure_share === undefined ? [] : [html("br"), threshold, html("b", {}, formatPercent(sure_share))];
    card.setPlot(cardData, response.grid.image, response.grid.frame);
    const scores = ["training ", renderScore("training"), html("br"), "out-of-bag ", renderScore("oob")];
    if (response.test_rows) scores.push(html("br"), "test set ", renderScore("test"));
    card.setCaption(...scores, ...confidence);
    return card;
  });
  showCards(...(await Promise.all(cards)));
}

/** @type {import("./panel.js").RenderPanel} */
export async function renderSwitches(fetchJson, data, width) {
  setText("compare-note", "Two sources of randomness make the trees differ. With neither, they are all one tree.");
  await renderForests(fetchJson, data, width, [
    ["Both: a random forest", { bootstrap: true, random_feature: true }],
    ["Bootstrap only: bagging", { bootstrap: true, random_feature: false }],
    ["Random feature only", { bootstrap: false, random_feature: true }],
    ["Neither: one tree", { bootstrap: false, random_feature: false, trees: 1 }],
  ]);
}
