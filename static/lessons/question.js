// A step's question: its choices or its number field, and then the feedback. The first answer is final.

import { subscribePanel } from "../api/subscriptions.js";
import { getElement, html, onClick, queryAll, setChildren, setText } from "../lib/dom.js";
import { subscribe } from "../state/store.js";
import { changesForest, getCurrentStep } from "./course.js";
import { setProse } from "./prose.js";

/** @param {import("./progress.js").ProgressStore} progress */
export function initQuestion(progress) {
  const input = /** @type {HTMLInputElement} */ (getElement("guess"));
  const feedback = getElement("feedback");
  /** @type {Step | undefined} */
  let renderedStep;
  /** @type {string | number | undefined} */
  let renderedAnswer;

  function renderQuestion() {
    const current = getCurrentStep();
    const answer = current && progress.getAnswer(current);
    if (current?.step === renderedStep && answer === renderedAnswer) return;
    [renderedStep, renderedAnswer] = [current?.step, answer];
    const question = current?.step.question;
    const [isAnswered, number] = [answer !== undefined, question?.number];
    getElement("question").hidden = !question;
    getElement("guess-row").hidden = !number || isAnswered;
    feedback.hidden = !isAnswered;
    input.value = "";
    setText("guess-unit", number?.is_percent ? "%" : "");
    setChildren(getElement("choices"), ...(question?.choices ?? []).map((choice) => renderChoice(choice, answer)));

    const chosen = question?.choices.find(({ text }) => text === answer);
    if (chosen) showVerdict(chosen.is_correct, chosen.is_correct ? "Correct." : "Not quite.");
    else showVerdict(undefined, "Checking…");
    const explanation = isAnswered ? `${chosen?.feedback_html ?? ""}${question?.feedback_html}` : "";
    setProse(queryAll(".prose", feedback)[0], explanation);
  }

  function submitAnswer() {
    const current = getCurrentStep();
    if (!current?.step.question) return;
    const { choices, number } = current.step.question;
    const radios = /** @type {HTMLInputElement[]} */ (queryAll("#choices input"));
    if (!(number ? input : radios[0]).reportValidity()) return;
    const answer = number ? input.valueAsNumber : choices[radios.findIndex(({ checked }) => checked)].text;
    progress.updateStep(current, { answer });
    feedback.focus();
  }

  subscribe(renderQuestion);
  // Not a form, which a sandboxed frame may not submit.
  onClick("submit-answer", submitAnswer);
  getElement("question").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) submitAnswer();
  });
  subscribePanel({
    element: feedback,
    getParams() {
      const question = renderedStep?.question?.number;
      if (!question || renderedAnswer === undefined) return null;
      return {
        ...question.settings,
        check: JSON.stringify({ question, value: renderedAnswer }),
        _: renderedStep?.title,
      };
    },
    async load(fetchJson) {
      const { verdict, answer_text, tolerance_text } = await fetchJson("guess");
      const guess = `${renderedAnswer}${getElement("guess-unit").textContent}`;
      const margin = tolerance_text && `, give or take ${tolerance_text}`;
      const opening = verdict === "correct" ? `Correct. You said ${guess}` : `${guess} is ${verdict}`;
      const isComputed = typeof renderedStep?.question?.number?.answer === "object";
      const timing = isComputed && renderedStep && changesForest(renderedStep) ? "after the change, " : "";
      showVerdict(verdict === "correct", `${opening}: ${timing}it is ${answer_text}${margin}.`);
    },
    onError: (message) => showVerdict(undefined, message),
  });
}

/** @param {boolean | undefined} isCorrect @param {string} text */
function showVerdict(isCorrect, text) {
  getElement("verdict").dataset.passed = String(isCorrect);
  setText("verdict", text);
}

/** @param {Choice} choice @param {string | number | undefined} answer */
function renderChoice(choice, answer) {
  const [isAnswered, isChosen] = [answer !== undefined, choice.text === answer];
  const isMarked = isAnswered && (choice.is_correct || isChosen);
  return html(
    "label",
    { "data-passed": isMarked && String(choice.is_correct) },
    html("input", { type: "radio", name: "choice", required: true, checked: isChosen, disabled: isAnswered }),
    setProse(html("span", { class: "prose" }), choice.html),
    isMarked && html("span", { class: "visually-hidden", lang: "en" }, choice.is_correct ? "(correct)" : "(wrong)"),
  );
}
