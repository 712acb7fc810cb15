"""Responses that score the forest, or compare it with other models."""

from typing import Literal

from msgspec import Struct

from forest.api.responses.forest import MarkerList
from forest.data.table import Bounds


class CurveResponse(Struct):
    parameter: Literal["trees", "depth"]
    stages: list[int]
    training: list[float | None]
    oob: list[float | None]
    test: list[float | None] | None
    bayes_accuracy: float | None  # for generated classes: the highest expected test accuracy of any model


class FoldResponse(Struct):
    fold_count: int
    row_count: int
    score: float | None


class ScoredImage(Struct):
    image: str
    score: float | None


class RefitResult(ScoredImage):
    outline: str  # an image of the decision boundary or the curve alone
    y_pred: list[float]  # at the same test points in every round


class RefitResponse(Struct):
    bounds: Bounds
    markers: MarkerList
    tree: RefitResult
    forest: RefitResult


class BaselineResult(ScoredImage):
    bounds: Bounds
    training_row_count: int  # fewer than the data has, if the model is slow


class RivalResponse(Struct):
    result: BaselineResult | None  # null if the model needs scikit-learn, which is not installed


class RoundScores(Struct):
    stages: list[int]  # numbers of trees, or of rounds
    training: list[float | None]
    test: list[float | None]
    is_subsampled: bool  # whether the model was fitted on only some of the training rows


class RoundsResponse(Struct):
    fold_count: int  # 1 for generated data, which is scored on its test set
    scores: RoundScores | None  # null if the model needs scikit-learn, which is not installed


class ImportanceResponse(Struct):
    names: list[str]
    impurity: list[float]
    permutation: list[float] | None
