"""The responses that check a learner's work."""

from typing import Literal

from msgspec import Struct


class ConditionResult(Struct):
    requirement: str  # such as "Test accuracy at least 90%"
    value: float | None
    value_text: str  # the formatted value, or why there is none
    is_met: bool


class GoalResult(Struct):
    is_met: bool
    conditions: list[ConditionResult]
    changed_settings: list[str]  # the locked settings that differ from the scene's


class GuessResult(Struct):
    verdict: Literal["correct", "too low", "too high"]
    answer_text: str
    tolerance_text: str
