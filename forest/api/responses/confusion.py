"""The response of /api/confusion."""

from typing import Literal

from msgspec import Struct

from forest.api.responses.forest import MarkerList

RowSet = Literal["oob", "test", "training"]


class ConfusionMatrix(Struct):
    counts: list[list[int]]  # a row per true class, a column per predicted class
    recall: list[float | None]
    precision: list[float | None]
    baseline_class: int  # the training rows' most frequent class
    baseline_accuracy: float  # of always predicting it, on the measured rows
    cell_markers: MarkerList | None  # of the rows in the selected cell


class RegressionErrors(Struct):
    y_true: list[float]  # of a sample of the measured rows, if they are many
    y_pred: list[float]
    mse: float | None
    baseline_mse: float | None  # of always predicting the training rows' mean


class ConfusionResponse(Struct):
    measured_on: RowSet
    available: list[RowSet]
    row_count: int
    score: float | None
    matrix: ConfusionMatrix | None  # for a classification
    errors: RegressionErrors | None  # for a regression
