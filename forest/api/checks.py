"""Evaluates a lesson's goals and predicted numbers, for the page and for `forest grade` alike."""

import math
import operator
from collections.abc import Callable
from typing import TypeVar

import msgspec

from forest.api.context import RequestContext
from forest.api.measures import UndefinedMeasureError, compute_measure, format_measure_title
from forest.api.responses.checks import ConditionResult, GoalResult, GuessResult
from forest.checks import PERCENT_SCORES, Condition, Goal, Guess, Measure
from forest.errors import InputError
from forest.settings import SETTING_SCHEMAS, Settings

Check = TypeVar("Check", Goal, Guess)

_OPERATORS: dict[str, tuple[Callable[[float, float], bool], str]] = {
    ">=": (operator.ge, "at least"),
    "<=": (operator.le, "at most"),
    ">": (operator.gt, "above"),
    "<": (operator.lt, "below"),
    "=": (operator.eq, "exactly"),
}


def decode_check(settings: Settings, check_type: type[Check]) -> Check:
    try:
        return msgspec.json.decode(settings.check, type=check_type)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"check must be a {check_type.__name__.lower()} in JSON: {error}.") from None


def evaluate_goal(context: RequestContext, goal: Goal) -> GoalResult:
    """The goal is met if every condition holds and no locked setting has changed."""
    changed_settings = _find_changed_settings(context.settings, goal)
    if changed_settings:
        # The conditions are not measured: they may not even suit the changed data.
        conditions = [ConditionResult(_format_requirement(condition), None, "", False) for condition in goal.conditions]
    else:
        conditions = [_evaluate_condition(context, condition) for condition in goal.conditions]
    return GoalResult(all(condition.is_met for condition in conditions), conditions, changed_settings)


def evaluate_guess(context: RequestContext, guess: Guess) -> GuessResult:
    """`context` must have the question's settings."""
    question = guess.question
    try:
        answer = compute_measure(context, question.answer) if isinstance(question.answer, Measure) else question.answer
    except UndefinedMeasureError as error:
        raise InputError(f"The answer has no value with these settings ({error}).") from None
    difference = (guess.value / 100 if question.is_percent else guess.value) - answer
    is_correct = abs(difference) <= question.tolerance or math.isclose(
        abs(difference), question.tolerance, rel_tol=1e-9, abs_tol=1e-12 * abs(answer)
    )
    return GuessResult(
        "correct" if is_correct else "too high" if difference > 0 else "too low",
        _format_number(answer, question.is_percent, 3 if isinstance(question.answer, Measure) else 12),
        _format_number(question.tolerance, question.is_percent, 12) if question.tolerance else "",
    )


def _find_changed_settings(settings: Settings, goal: Goal) -> list[str]:
    return [
        name
        for name, schema in SETTING_SCHEMAS.items()
        if schema["part"] in ("data", "forest")
        and name not in goal.unlocked
        and getattr(settings, name) != goal.scene.get(name, schema["default"])
    ]


def _evaluate_condition(context: RequestContext, condition: Condition) -> ConditionResult:
    requirement = _format_requirement(condition)
    try:
        value = compute_measure(context, condition.measure)
    except UndefinedMeasureError as error:
        return ConditionResult(requirement, None, str(error), False)
    compare, _ = _OPERATORS[condition.operator]
    is_met = compare(value, condition.threshold)
    # With enough digits that 89.96% does not read as the 90% which it misses.
    digits = next((n for n in range(3, 12) if compare(float(f"{value:.{n}g}"), condition.threshold) == is_met), 12)
    value_text = _format_number(value, condition.measure.quantity in PERCENT_SCORES, digits)
    return ConditionResult(requirement, value, value_text, is_met)


def _format_requirement(condition: Condition) -> str:
    threshold = _format_number(condition.threshold, condition.measure.quantity in PERCENT_SCORES, 12)
    return f"{format_measure_title(condition.measure)} {_OPERATORS[condition.operator][1]} {threshold}"


def _format_number(value: float, is_percent: bool, digits: int) -> str:
    """With `digits` significant digits, or all those before the decimal point."""
    number = 100 * value if is_percent else value
    text = f"{number:,.0f}" if abs(number) >= 10**digits - 0.5 else f"{number:,.{digits}g}"
    return text + "%" * is_percent
