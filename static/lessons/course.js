// The course, fetched when it is first needed, and the order of its steps.

import { setNotice } from "../lib/notices.js";
import { formatQuery } from "../state/query.js";
import { config, settings, state } from "../state/store.js";

/** One step of the course. `number` counts from 1 within its lesson. @typedef {{ lesson: Lesson, step: Step, number: number }} CourseStep */

/** The lesson that the header's links open. */
export const EXERCISES = "exercises";

/** Resolves to whether the course is loaded. If not, a notice says so, and the next call retries. */
export async function loadCourse() {
  if (state.lessons.length) return true;
  try {
    const url = await state.resolveFileUrl("lessons.json");
    state.lessons = await (await fetch(url, { signal: AbortSignal.timeout(20_000) })).json();
    setNotice("lesson");
  } catch {
    setNotice("lesson", "The lessons could not be loaded. Check the connection, and try again.");
  }
  return state.lessons.length > 0;
}

/** @param {string} name @param {number} number @returns {CourseStep | undefined} */
export function findStep(name, number) {
  const lesson = state.lessons.find((candidate) => candidate.name === name);
  const step = lesson?.steps[number - 1];
  return lesson && step && { lesson, step, number };
}

/** The step that the settings name. */
export const getCurrentStep = () => findStep(settings.lesson, settings.step);

/** @param {Step} step */
export const isChecked = (step) => Boolean(step.question || step.goal);

/** Whether the step's change gives another forest, and not only another view. @param {Step} step */
export const changesForest = ({ staging }) =>
  Object.keys(staging.then).some((name) => ["data", "forest"].includes(config.settings[name].part));

/** The next or the previous step, across lessons. @param {CourseStep} current @param {number} direction 1 or -1 */
export function findAdjacentStep({ lesson, number }, direction) {
  const adjacent = state.lessons[state.lessons.indexOf(lesson) + direction];
  const crossLesson = adjacent && findStep(adjacent.name, direction > 0 ? 1 : adjacent.steps.length);
  return findStep(lesson.name, number + direction) ?? crossLesson;
}

/** The short URL that opens a step at its start. @param {string} lesson @param {number} step */
export const getStepUrl = (lesson, step = 1) => `?${formatQuery({ lesson, step })}`;
