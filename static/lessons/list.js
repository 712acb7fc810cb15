// The dialog that lists the lessons.

import { getElement, html, onClick, setChildren } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { settings, state } from "../state/store.js";
import { EXERCISES, getStepUrl, isChecked, loadCourse } from "./course.js";
import { getLocale } from "./prose.js";

export function initLessonList() {
  // Moved out of the left column, which a link may hide.
  const dialog = /** @type {HTMLDialogElement} */ (document.body.appendChild(getElement("lesson-list")));

  async function openList() {
    if (!(await loadCourse())) return;
    const added = state.lessons.filter((lesson) => lesson.added);
    const exercises = state.lessons.filter(({ name }) => name === EXERCISES);
    const course = state.lessons.filter((lesson) => !added.includes(lesson) && !exercises.includes(lesson));
    setChildren(
      getElement("lesson-links"),
      renderGroup("For this class", "ul", added),
      renderGroup("Start here", "ul", exercises),
      renderGroup("The course", "ol", course),
    );
    getElement("open-progress").hidden = !state.lessons.some(({ steps }) => steps.some(isChecked));
    dialog.showModal();
  }

  onClick("open-lessons", openList);
  onClick("lesson-name", openList);
  onClick("close-lessons", () => dialog.close());
  return dialog;
}

/** @param {string} title @param {"ol" | "ul"} tag @param {Lesson[]} lessons */
const renderGroup = (title, tag, lessons) =>
  lessons.length > 0 && html("div", {}, html("h3", {}, title), html(tag, {}, ...lessons.map(renderEntry)));

/** @param {Lesson} lesson */
function renderEntry(lesson) {
  const { name, title, summary, steps } = lesson;
  const isCurrent = name === settings.lesson;
  const link = html("a", { href: getStepUrl(name), "aria-current": String(isCurrent), autofocus: isCurrent });
  link.append(
    html("b", {}, title),
    html("small", { lang: "en", dir: "ltr" }, formatCount(steps.length, "step")),
    html("span", {}, summary),
  );
  return html("li", getLocale(lesson), link);
}
