// The dialog that lists the learner's work, and downloads it for `forest grade`.

import { downloadFile, getElement, html, onClick, setChildren, setText } from "../lib/dom.js";
import { settings, state, subscribe } from "../state/store.js";
import { getStepUrl, isChecked } from "./course.js";
import { getLocale } from "./prose.js";

/** @typedef {import("./progress.js").ProgressStore} ProgressStore */

/** @param {ProgressStore} progress */
export function initHandIn(progress) {
  // Moved out of the left column, which a link may hide.
  const dialog = /** @type {HTMLDialogElement} */ (document.body.appendChild(getElement("hand-in")));
  const nameInput = /** @type {HTMLInputElement} */ (getElement("learner-name"));

  function renderDialog() {
    const { name, steps } = progress.getAll();
    const lessons = state.lessons.filter(
      (lesson) => lesson.added || lesson.name === settings.lesson || steps.some((step) => step.lesson === lesson.name),
    );
    setChildren(getElement("hand-in-steps"), ...lessons.flatMap((lesson) => renderLesson(lesson, progress)));
    if (nameInput.value !== name) nameInput.value = name;
    setText("hand-in-text", formatHandIn(progress));
    getElement("storage-warning").hidden = progress.isStored();
    getElement("confirm-clear").hidden = true;
  }

  function openDialog() {
    renderDialog();
    dialog.showModal();
  }

  subscribe(() => dialog.open && renderDialog());
  for (const id of ["open-hand-in", "open-progress"]) onClick(id, openDialog);
  onClick("close-hand-in", () => dialog.close());
  nameInput.addEventListener("input", () => progress.setName(nameInput.value));
  onClick("download-hand-in", () => {
    if (!nameInput.reportValidity()) return;
    const words = nameInput.value.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    const url = URL.createObjectURL(new Blob([formatHandIn(progress)], { type: "application/json" }));
    downloadFile(url, `${["hand-in", ...words].join("-")}.json`);
  });
  // Not confirm(), which a sandboxed frame may not call.
  onClick("clear-progress", () => getElement("confirm-clear").toggleAttribute("hidden"));
  onClick("confirm-clear", () => {
    progress.clear();
    nameInput.focus();
  });
  return dialog;
}

/** forest/grading/hand_in.py reads this. @param {ProgressStore} progress */
function formatHandIn(progress) {
  const { format, name, steps } = progress.getAll();
  return JSON.stringify({ format, name: name.trim(), steps: steps.map(({ metGoal, ...work }) => work) }, null, 2);
}

/** @param {Lesson} lesson @param {ProgressStore} progress */
function renderLesson(lesson, progress) {
  const items = lesson.steps.flatMap((step, index) => {
    if (!isChecked(step)) return [];
    const isAnswered = progress.getAnswer({ lesson, step }) !== undefined;
    const hasMetGoal = progress.hasMetGoal({ lesson, step });
    return html(
      "li",
      {},
      html("a", { href: getStepUrl(lesson.name, index + 1), ...getLocale(lesson) }, step.title),
      step.question && html("span", { "data-passed": isAnswered && "true" }, isAnswered ? "Answered" : "Not answered"),
      step.goal && html("span", { "data-passed": hasMetGoal && "true" }, hasMetGoal ? "Goal met" : "Goal not met"),
    );
  });
  return items.length ? [html("h3", {}, html("span", getLocale(lesson), lesson.title)), html("ul", {}, ...items)] : [];
}
