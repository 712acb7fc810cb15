// The learner's answers and attempts at goals. They stay in this browser, or in this page where storage is denied.

import { config, emitChange } from "../state/store.js";

/**
 * @typedef {object} StepProgress
 * @property {string} lesson its name
 * @property {string} step its title
 * @property {string | number} [answer] a choice's text, or a number
 * @property {string} [settings] the query that met the goal, or else the last one tried
 * @property {string} [metGoal] the key of the goal that `settings` met
 */
/** @typedef {{ format: number, name: string, steps: StepProgress[] }} Progress */
/** @typedef {{ lesson: Lesson, step: Step }} LessonStep */
/** @typedef {ReturnType<typeof createProgressStore>} ProgressStore */

/** It changes if the goal or its published table is edited, which opens the goal again. @param {Goal} goal */
export const getGoalKey = (goal) => JSON.stringify([goal, config.publishedTables[String(goal.scene.dataset)]?.url]);

/** @returns {Progress} */
const createEmptyProgress = () => ({ format: 1, name: "", steps: [] });

export function createProgressStore() {
  // Sites in different directories of one host share its storage.
  const storageKey = `forest-playground:progress:${location.pathname.replace(/[^/]*$/, "")}`;
  let progress = createEmptyProgress();
  let isStored = true;

  function load() {
    try {
      const stored = JSON.parse(localStorage.getItem(storageKey) ?? "null");
      progress = Array.isArray(stored?.steps) ? stored : createEmptyProgress();
    } catch (error) {
      isStored = error instanceof SyntaxError;
    }
  }

  /** @param {Partial<Progress>} changes */
  function save(changes) {
    progress = { ...progress, ...changes };
    try {
      localStorage.setItem(storageKey, JSON.stringify(progress));
    } catch {
      isStored = false; // storage is denied or full
    }
    emitChange();
  }

  /** @param {LessonStep} target */
  const findStep = ({ lesson, step }) =>
    progress.steps.find((entry) => entry.lesson === lesson.name && entry.step === step.title);

  load();
  addEventListener("storage", (event) => {
    if (event.key !== storageKey) return;
    load();
    emitChange();
  });
  return {
    getAll: () => progress,
    isStored: () => isStored,
    findStep,
    setName: (/** @type {string} */ name) => save({ name }),
    clear: () => save(createEmptyProgress()),

    /** @param {LessonStep} target @param {Partial<StepProgress>} changes */
    updateStep(target, changes) {
      const previous = findStep(target);
      const entry = { lesson: target.lesson.name, step: target.step.title, ...previous, ...changes };
      save({ steps: [...progress.steps.filter((other) => other !== previous), entry] });
    },

    /** Undefined also if the question has been edited, and no longer allows the answer. @param {LessonStep} target */
    getAnswer(target) {
      const [answer, question] = [findStep(target)?.answer, target.step.question];
      const isValid = question?.number
        ? typeof answer === "number"
        : question?.choices.some(({ text }) => text === answer);
      return isValid ? answer : undefined;
    },

    /** @param {LessonStep} target */
    hasMetGoal: (target) => Boolean(target.step.goal && findStep(target)?.metGoal === getGoalKey(target.step.goal)),
  };
}
