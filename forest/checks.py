"""What a lesson step can check: a goal, or a number that the learner predicts. forest.api.checks evaluates them."""

from typing import Annotated, Literal

import msgspec

SettingValues = dict[str, str | float | bool | None]

Rows = Literal["training", "oob", "test"]
Score = Literal["accuracy", "r2", "mse", "lowest_recall", "recall", "precision"]
Size = Literal["leaves", "trees", "depth"]
Operator = Literal[">=", "<=", ">", "<", "="]

PER_CLASS_SCORES = ("recall", "precision")
REGRESSION_SCORES = ("r2", "mse")
PERCENT_SCORES = ("accuracy", "lowest_recall", *PER_CLASS_SCORES)
MAX_CONDITIONS = 8


class Measure(msgspec.Struct, frozen=True):
    """A number computed from the forest, or from the learner's hand-built tree if `is_manual`."""

    quantity: Score | Size
    rows: Rows | None = None  # what a score is measured on; None for a size
    class_name: str | None = None
    is_manual: bool = False


class Condition(msgspec.Struct, frozen=True):
    measure: Measure
    operator: Operator
    threshold: float


class Goal(msgspec.Struct, frozen=True):
    """Every data and forest setting that is not in `unlocked` must have its value in `scene`, or else its default."""

    conditions: Annotated[list[Condition], msgspec.Meta(min_length=1, max_length=MAX_CONDITIONS)]
    scene: SettingValues
    unlocked: list[str]


class NumberQuestion(msgspec.Struct, frozen=True):
    """The answer is a constant, or a measure of the forest that `settings` give."""

    answer: Measure | float
    tolerance: float
    is_percent: bool  # the learner types 90 for 0.9
    settings: SettingValues


class Guess(msgspec.Struct, frozen=True):
    question: NumberQuestion
    value: float  # as the learner typed it
