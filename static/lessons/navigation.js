// Moving through the lessons. `lesson` and `step` say which step is open; `scene` says that its settings have been
// applied, so that a link copied afterwards keeps the learner's changes, even those back to a default.

import { getElement, onClick } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { setNotice } from "../lib/notices.js";
import { getLinkQuery, navigate, readSettings } from "../state/history.js";
import {
  emitChange,
  getDefaults,
  NO_LESSON,
  pickSettings,
  settings,
  state,
  subscribe,
  update,
} from "../state/store.js";
import { focusLessonCard, initLessonCard } from "./card.js";
import { findAdjacentStep, findStep, loadCourse } from "./course.js";
import { initGoal } from "./goal.js";
import { initHandIn } from "./hand-in.js";
import { initLessonList } from "./list.js";
import { createProgressStore } from "./progress.js";
import { initQuestion } from "./question.js";
import { initSnapshot } from "./snapshot.js";
import { initSpoilers } from "./spoilers.js";

/** @typedef {import("./course.js").CourseStep} CourseStep */

const FULL_PAGE = { ...NO_LESSON, controls: "", panels: "" };

/** Resolves once the link's step, if it has one, has set the settings. */
export async function initLessons() {
  const [showCard, listDialog] = [initLessonCard(), initLessonList()];
  const getSnapshot = initSnapshot();
  const progress = createProgressStore();
  const handInDialog = initHandIn(progress);
  /** The step on the card. @type {CourseStep | undefined} */
  let current;

  /** @param {CourseStep | undefined} target */
  function openStep(target) {
    if (!target) return;
    setNotice("lesson");
    for (const dialog of [handInDialog, listDialog]) dialog.close();
    navigate(getStepSettings(target), target.step.staging.fragment);
    showCard(target);
    focusLessonCard();
  }

  function leaveLesson() {
    const snapshot = getSnapshot();
    navigate(snapshot?.values ?? FULL_PAGE, snapshot?.fragment);
    getElement(settings.embed ? "plot-box" : "open-lessons").focus();
  }

  /** Handles changes from elsewhere: Back and Forward, Reset, or an embed's parent page. */
  function syncWithSettings() {
    if (settings.lesson && !state.lessons.length) {
      loadCourse().then((isLoaded) => (isLoaded ? emitChange() : update(FULL_PAGE)));
      return;
    }
    const target = settings.lesson ? resolveStep(settings.lesson, settings.step) : undefined;
    if (target && (settings.scene !== getSceneName(target) || settings.step !== target.number)) {
      update(getStepSettings(target), target.step.staging.fragment);
    } else if (!target && (settings.lesson || settings.scene)) {
      update(settings.scene ? FULL_PAGE : NO_LESSON);
    } else if (target?.step !== current?.step) {
      const hadFocus = current && getElement("left").contains(document.activeElement) && document.hasFocus();
      current = target;
      showCard(target);
      if (target && hadFocus) focusLessonCard();
    }
  }

  onClick("previous-step", () => openStep(current && findAdjacentStep(current, -1)));
  onClick("next-step", () => {
    const next = current && findAdjacentStep(current, 1);
    if (next) openStep(next);
    else leaveLesson();
  });
  onClick("restart-step", () => openStep(current));
  onClick("leave-lesson", leaveLesson);
  // From the step's own settings, so that the learner sees what "What to see" describes, whatever they tried first.
  onClick("show-me", () => {
    if (current) update({ ...getStepSettings(current), ...current.step.staging.then }, current.step.staging.fragment);
  });
  // A link to a step needs no reload, which would lose a user's own data and restart an export's Python.
  document.addEventListener("click", async (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[href^='?lesson=']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const { lesson, step = 1, ...changes } = readSettings(link.getAttribute("href") ?? "");
    const target = (await loadCourse()) && resolveStep(String(lesson), Number(step));
    if (!target) return;
    openStep(target);
    update(changes);
  });
  // A presentation remote sends these keys. They are handled in the capture phase, before a slider can take them.
  const handleKeyDown = (/** @type {KeyboardEvent} */ event) => {
    const direction = { PageUp: -1, PageDown: 1 }[event.key];
    if (!current || !direction || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    openStep(findAdjacentStep(current, direction));
  };
  addEventListener("keydown", handleKeyDown, { capture: true });

  if (settings.lesson && (await loadCourse()) && !settings.scene) {
    // In a link written by hand, any other settings override the step's.
    const target = resolveStep(settings.lesson, settings.step);
    const changes = { ...readSettings(getLinkQuery()), step: target?.number };
    if (target) update({ ...getStepSettings(target), ...changes }, state.fragment || target.step.staging.fragment);
  }
  subscribe(syncWithSettings);
  initSpoilers(progress);
  initQuestion(progress);
  initGoal(progress);
}

/** @param {CourseStep} target */
const getSceneName = ({ lesson, number }) => `${lesson.name}.${number}`;

/** @param {CourseStep} target @returns {Params} */
const getStepSettings = (target) => ({
  ...getDefaults(),
  ...pickSettings("theme", "embed"),
  ...target.step.staging.scene,
  lesson: target.lesson.name,
  step: target.number,
  scene: getSceneName(target),
});

/** That step, or else its lesson's first, with a notice. @param {string} name @param {number} number */
function resolveStep(name, number) {
  const [target, first] = [findStep(name, number), findStep(name, 1)];
  if (!first) setNotice("lesson", `There is no lesson “${name}”. Lessons lists the ones there are.`);
  else if (!target) {
    const stepCount = formatCount(first.lesson.steps.length, "step");
    setNotice("lesson", `“${first.lesson.title}” has ${stepCount}, so there is no step ${number}. This is the first.`);
  }
  return target ?? first;
}
