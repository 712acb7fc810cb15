"""Marks a learner's answers and goals against the teacher's lessons."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl

from forest.api.checks import evaluate_goal, evaluate_guess
from forest.api.context import RequestContext
from forest.api.dispatcher import Dispatcher
from forest.api.responses.checks import GuessResult
from forest.checks import Goal, Guess, NumberQuestion, SettingValues
from forest.data.published import PublishedTables
from forest.errors import InputError
from forest.grading.hand_in import HandIn, StepWork
from forest.lessons import Lesson, Step
from forest.lessons.questions import Question


class Item(NamedTuple):
    """One question or goal of the course, worth one point."""

    lesson: str
    step_number: int
    kind: Literal["question", "goal"]


class Mark(NamedTuple):
    is_correct: bool
    detail: str  # the learner's answer, or the measures that their settings give


class Grade(NamedTuple):
    name: str
    marks: dict[Item, Mark]  # of the items that were attempted
    notes: list[str]


def iterate_items(lessons: Sequence[Lesson]) -> Iterator[tuple[Item, Step]]:
    for lesson in lessons:
        for number, step in enumerate(lesson.steps, 1):
            if step.question:
                yield Item(lesson.name, number, "question"), step
            if step.goal:
                yield Item(lesson.name, number, "goal"), step


class Grader:
    def __init__(self, tables: PublishedTables | None = None) -> None:
        self._dispatcher = Dispatcher(tables=tables)

    def validate_checks(self, step: Step) -> None:
        """Raise InputError if the step's goal or answer cannot be computed, or its goal takes no work."""
        if step.goal and evaluate_goal(self._create_context(step.goal.scene), step.goal).is_met:
            raise InputError("The scene already meets the goal. Start from settings that do not.")
        if step.question and step.question.number:
            self._evaluate_guess(step.question.number, 0)

    def grade_hand_in(self, hand_in: HandIn, lessons: Sequence[Lesson]) -> Grade:
        # One attempt per step, so that a file cannot try every answer.
        attempts: dict[tuple[str, str], StepWork] = {}
        for attempt in hand_in.steps:
            attempts.setdefault((attempt.lesson, attempt.step), attempt)
        marks, unknown_steps = {}, dict.fromkeys(attempts)
        for item, step in iterate_items(lessons):
            unknown_steps.pop((item.lesson, step.title), None)
            work = attempts.get((item.lesson, step.title))
            if work and item.kind == "question" and step.question and work.answer is not None:
                marks[item] = self._mark_answer(step.question, work.answer)
            if work and item.kind == "goal" and step.goal and work.settings is not None:
                marks[item] = self._mark_goal(step.goal, work.settings)
        notes = [f"No question or goal matches step “{title}” of lesson {name}." for name, title in unknown_steps]
        return Grade(hand_in.name, marks, notes)

    def _mark_answer(self, question: Question, answer: str | float) -> Mark:
        if question.number and isinstance(answer, float):
            result, unit = self._evaluate_guess(question.number, answer), "%" * question.number.is_percent
            return Mark(result.verdict == "correct", f"Answered {answer:.12g}{unit}, expected {result.answer_text}")
        for choice in question.choices:
            if choice.text == answer:
                return Mark(choice.is_correct, f"Chose: {answer}")
        return Mark(False, f"Not an answer to this question: {answer}")

    def _mark_goal(self, goal: Goal, query: str) -> Mark:
        try:
            context = self._dispatcher.create_context(dict(parse_qsl(query, keep_blank_values=True)))
            result = evaluate_goal(context, goal)
        except InputError as error:
            return Mark(False, f"Invalid settings: {error}")
        if result.changed_settings:
            return Mark(False, f"Changed locked settings: {', '.join(result.changed_settings)}")
        measures = ". ".join(f"{condition.requirement}: {condition.value_text}" for condition in result.conditions)
        return Mark(result.is_met, f"{measures}. Settings: {query}")

    def _evaluate_guess(self, question: NumberQuestion, value: float) -> GuessResult:
        return evaluate_guess(self._create_context(question.settings), Guess(question, value))

    def _create_context(self, values: SettingValues) -> RequestContext:
        return self._dispatcher.create_context(
            {name: str(value) for name, value in values.items() if value is not None}
        )
