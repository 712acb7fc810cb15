// Holding back whatever would give away a question's answer or a goal's solution.

import { queryAll } from "../lib/dom.js";
import { subscribe } from "../state/store.js";
import { changesForest, getCurrentStep } from "./course.js";

/** checks.css reads the attributes that this sets on the body. @param {import("./progress.js").ProgressStore} progress */
export function initSpoilers(progress) {
  const controls = queryAll("[data-spoiler]");
  subscribe(() => {
    const current = getCurrentStep();
    const awaitsAnswer = Boolean(current?.step.question && progress.getAnswer(current) === undefined);
    const awaitsGoal = Boolean(current?.step.goal && !progress.hasMetGoal(current));
    document.body.classList.toggle("awaits-answer", awaitsAnswer);
    document.body.classList.toggle("awaits-goal", awaitsGoal);
    for (const control of controls) control.toggleAttribute("inert", awaitsAnswer);

    const measure = current && awaitsAnswer ? findVisibleAnswer(current.step) : undefined;
    if (measure) document.body.dataset.concealed = measure.rows ?? "size";
    else delete document.body.dataset.concealed;
  });
}

/** The measure that the step asks for, if that is of the forest which it opens with. @param {Step} step */
function findVisibleAnswer(step) {
  const answer = step.question?.number?.answer;
  return typeof answer === "object" && !changesForest(step) ? answer : undefined;
}
