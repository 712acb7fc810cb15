// A step's goal, checked by Python after every change.

import { subscribePanel } from "../api/subscriptions.js";
import { getElement, html, onClick, setChildren, setText } from "../lib/dom.js";
import { formatQuery, parseQuery } from "../state/query.js";
import { config, getDefaults, pickSettings, settings, subscribe, update } from "../state/store.js";
import { getCurrentStep } from "./course.js";
import { getGoalKey } from "./progress.js";

/** @param {import("./progress.js").ProgressStore} progress */
export function initGoal(progress) {
  const element = getElement("goal");
  /** @type {Goal | undefined} */
  let renderedGoal;
  /** @type {GoalResult | undefined} */
  let result;
  let errorMessage = "";

  function renderGoal() {
    const current = getCurrentStep();
    if (current?.step.goal !== renderedGoal) showResult(undefined);
    renderedGoal = current?.step.goal;
    element.hidden = !renderedGoal;
    if (!current || !renderedGoal) return;
    const hasMetGoal = progress.hasMetGoal(current);
    element.dataset.passed = String(Boolean(result?.is_met));
    setText("goal-status", errorMessage || formatStatus(result, hasMetGoal));
    getElement("restore-locked").hidden = !result?.changed_settings.length;
    getElement("restore-solution").hidden = !hasMetGoal || !result || result.is_met;
  }

  /** @param {GoalResult | undefined} newResult */
  function showResult(newResult, message = "") {
    [result, errorMessage] = [newResult, message];
    setChildren(getElement("goal-conditions"), ...(result?.conditions ?? []).map(renderCondition));
  }

  /** Once the goal is met, only settings that meet it too replace the saved ones. @param {boolean} isMet */
  function saveAttempt(isMet) {
    const current = getCurrentStep();
    const goal = current?.step.goal;
    if (!current || !goal) return;
    const isChanged = goal.unlocked.some(
      (name) => settings[name] !== (goal.scene[name] ?? config.settings[name].default),
    );
    // Opening a step replaces nothing, unless it shows that the saved settings meet the goal.
    if (!isMet && (!isChanged || progress.hasMetGoal(current))) return;
    const query = formatQuery(pickSettings("data", "forest", ...goal.unlocked));
    progress.updateStep(current, { settings: query, metGoal: isMet ? getGoalKey(goal) : undefined });
  }

  subscribe(renderGoal);
  subscribePanel({
    element,
    getParams() {
      if (!renderedGoal) return null;
      const values = pickSettings("data", "forest", ...renderedGoal.unlocked);
      return { ...values, check: JSON.stringify(renderedGoal), _scene: settings.scene };
    },
    async load(fetchJson) {
      const response = await fetchJson("goal");
      showResult(response);
      saveAttempt(response.is_met);
      renderGoal();
    },
    onError(message) {
      showResult(undefined, message);
      renderGoal();
    },
  });
  onClick("restore-locked", () => {
    if (!renderedGoal) return;
    update({ ...getDefaults("data", "forest"), ...renderedGoal.scene, ...pickSettings(...renderedGoal.unlocked) }, "");
    element.focus();
  });
  onClick("restore-solution", () => {
    const current = getCurrentStep();
    const query = (current && progress.findStep(current)?.settings) ?? "";
    update({ ...getDefaults("data", "forest", ...(renderedGoal?.unlocked ?? [])), ...parseQuery(query).values }, "");
    element.focus();
  });
}

/** @param {GoalResult | undefined} result @param {boolean} hasMetGoal */
function formatStatus(result, hasMetGoal) {
  if (!result) return "Checking…";
  if (result.is_met) return "Goal met.";
  const titles = result.changed_settings.map((name) => config.settings[name].title);
  if (titles.length) return `This step locks ${titles.join("; ")}, so these settings do not count.`;
  return hasMetGoal ? "You met this goal earlier, and that counts." : "Not met yet.";
}

/** @param {ConditionResult} condition */
const renderCondition = ({ requirement, value, value_text, is_met }) =>
  html(
    "li",
    { "data-passed": String(is_met) },
    html("span", {}, requirement),
    html(value === null ? "small" : "b", {}, value_text),
    html("span", { class: "visually-hidden" }, is_met ? "(met)" : "(not met)"),
  );
