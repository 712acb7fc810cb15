// The open step's text and buttons, around the controls.

import { getElement, queryAll, setText } from "../lib/dom.js";
import { EXERCISES, findAdjacentStep, getStepUrl, isChecked } from "./course.js";
import { getLocale, setProse } from "./prose.js";

/** @returns {(current: import("./course.js").CourseStep | undefined) => void} shows a step, or hides the card */
export function initLessonCard() {
  const [card, outcome, navigation] = ["lesson", "step-outcome", "step-navigation"].map(getElement);
  const [hint, answer, plotNote] = /** @type {HTMLDetailsElement[]} */ (
    ["step-hint", "step-see", "plot-note"].map(getElement)
  );
  const pageTitle = document.title;
  getElement("controls").after(outcome, navigation);
  answer.addEventListener("toggle", () => answer.open && answer.scrollIntoView({ block: "nearest" }));

  return (current) => {
    for (const element of [card, outcome, navigation]) element.hidden = !current;
    document.body.classList.toggle("in-lesson", Boolean(current));
    document.title = current ? `${current.step.title} · ${pageTitle}` : pageTitle;
    for (const [index, link] of queryAll("#exercises a").entries()) {
      link.ariaCurrent = current?.lesson.name === EXERCISES && current.number === index + 1 ? "step" : null;
    }
    if (!current) return;

    const { lesson, step, number } = current;
    setText("lesson-name", lesson.title);
    setText("step-title", step.title);
    for (const element of [card, hint, answer]) Object.assign(element, getLocale(lesson));
    setProse(getElement("step-text"), step.html.text);
    for (const section of /** @type {const} */ (["predict", "try", "hint", "see"])) {
      getElement(`step-${section}`).hidden = !step.html[section];
      const [heading, body] = queryAll(`#step-${section} > *`);
      heading.textContent = step.labels?.[section] ?? heading.dataset.label ?? "";
      heading.lang = step.labels?.[section] ? card.lang : "en";
      setProse(body, step.html[section] ?? "");
    }
    getElement("open-hand-in").hidden = !lesson.steps.some(isChecked);
    getElement("show-me").hidden = Object.keys(step.staging.then).length === 0;
    hint.open = answer.open = false;
    Object.assign(plotNote, { hidden: lesson.name !== EXERCISES, open: true });

    const next = findAdjacentStep(current, 1);
    queryAll("#next-step span")[0].textContent = !next ? "Finish" : next.lesson === lesson ? "Next" : "Next lesson";
    getElement("previous-step").toggleAttribute("disabled", !findAdjacentStep(current, -1));
    setText("step-count", `Step ${number} of ${lesson.steps.length}`);
    getElement("step-count").setAttribute("href", getStepUrl(lesson.name, number));
  };
}

/** Scroll and move the focus to the top of the step. A frame never scrolls its parent page. */
export function focusLessonCard() {
  getElement("left").scrollTop = 0;
  scrollTo(0, getElement("top").offsetHeight);
  getElement("step-title").focus({ preventScroll: true });
}
