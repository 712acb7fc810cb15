"""Responses about single predictions and votes. A prediction is the class probabilities, or one number."""

from typing import Literal

from msgspec import Struct


class ProbeResponse(Struct):
    prediction: list[float]
    tree_prediction: list[float] | None  # that of the selected tree


class VoteSum(Struct):
    """`sums` over `tree_count` is the prediction of those trees."""

    tree_count: int
    sums: list[float]
    vote_counts: list[int] | None  # per class, the trees that predict it
    tied_classes: list[int]  # empty unless several classes share the highest sum


class TrainingPoint(Struct):
    row: int
    y_true: float
    is_test: bool  # held out by `test_size`, and so out of bag for every tree
    oob_mask: list[bool]  # per tree
    oob_prediction: list[float] | None
    oob_y_pred: float | None
    oob_total: VoteSum | None


class SpotResponse(Struct):
    position: list[float | None]
    prediction: list[float]
    y_pred: float
    tree_y_pred: list[float]
    tree_predictions: list[list[float]]
    total: VoteSum
    marker_weights: list[float]
    weighted_row_count: int
    point: TrainingPoint | None


class DiversitySummary(Struct):
    measured_on: Literal["test", "oob", "folds"] | None  # None if no rows could be held out
    tree_count: int
    tree_score: float | None
    forest_score: float | None
    correlation: float | None
    correlation_measured_on: Literal["test", "oob", "folds"] | None
    agreement: float | None  # the fraction of the plot on which nearly all trees predict one class


class VotesResponse(Struct):
    """A loss is from 0 to 1: a mistake, or an error relative to three times the trees' root mean squared error."""

    first_tree: int
    rows: list[int]
    y_true: list[float]
    loss: list[list[float]]  # (trees, rows)
    oob_mask: list[list[bool]]
    forest_loss: list[float]
    oob_loss: list[float | None]
    diversity: DiversitySummary
