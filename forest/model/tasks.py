"""Classification and regression: how trees vote, how votes become predictions, and how those are scored.

*Predictions* are (..., n_outputs): class probabilities, or one number. `y_pred` is (...): a class index, or
that number.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from forest.model.arrays import FloatArray, IntArray

# A tree's class probabilities are scaled by this and rounded. Integers add exactly, so a rasterized grid and
# a prediction agree to the last digit. It is divisible by 1 to 16.
VOTE_SCALE = 720720.0 * 2**22
# Probabilities this close differ only by rounding.
TIE_TOLERANCE = 1e-11


def find_tied_classes(probabilities: FloatArray) -> IntArray:
    """The classes that share the highest of one sample's `probabilities`. `argmax_class` gives the first."""
    return np.flatnonzero(probabilities >= probabilities.max() - TIE_TOLERANCE)


def argmax_class(probabilities: FloatArray) -> IntArray:
    """The most probable class, along the last axis. The first class wins a tie."""
    return find_winning_class(probabilities.T, TIE_TOLERANCE).T.astype(np.intp, copy=False)


def find_winning_class(by_class: Sequence[np.ndarray] | np.ndarray, tolerance: float | np.ndarray) -> np.ndarray:
    """The first class whose votes are within `tolerance` of the highest. Of two classes, the index is a boolean."""
    # One class at a time, because numpy is slow to reduce a short last axis.
    if len(by_class) == 2:
        return np.asarray(by_class[0] + tolerance < by_class[1])
    threshold = reduce(np.maximum, by_class) - tolerance
    best_class, is_searching = np.zeros_like(threshold, np.intp), np.ones_like(threshold, bool)
    for votes in by_class[:-1]:
        is_searching &= votes < threshold
        best_class += is_searching
    return best_class


@dataclass(frozen=True, eq=False)
class ClassificationTask:
    y: IntArray
    n_outputs: int  # the number of classes
    hard_voting: bool = False
    sample_weight: FloatArray | None = None  # positive; for fitting only

    vote_scale = VOTE_SCALE
    vote_dtype = np.int64

    def select_samples(self, samples: IntArray) -> "ClassificationTask":
        return replace(self, y=self.y[samples], sample_weight=_select_weights(self.sample_weight, samples))

    def encode_targets(self) -> FloatArray:
        """The predictions of a perfect model: one-hot rows."""
        return np.eye(self.n_outputs)[self.y]

    def compute_votes(self, value: FloatArray) -> np.ndarray:
        """What each node would add to the forest's sum: (..., n_classes)."""
        probabilities = np.eye(self.n_outputs).take(argmax_class(value), axis=0) if self.hard_voting else value
        scaled = probabilities * VOTE_SCALE
        return np.rint(scaled, out=scaled).astype(np.int64, order="C")

    def get_y_pred(self, predictions: FloatArray) -> IntArray:
        return argmax_class(predictions)

    def compute_loss(self, y_pred: np.ndarray, y_true: np.ndarray) -> FloatArray:
        """The zero-one loss."""
        loss: FloatArray = (y_pred != y_true).astype(np.float64)
        return loss

    def compute_score(self, y_pred: np.ndarray, y_true: np.ndarray, weights: FloatArray | None = None) -> float | None:
        """Accuracy."""
        if len(y_true) == 0:
            return None
        is_correct = y_pred == y_true
        if weights is None:  # in a tenth of the time
            return int(np.count_nonzero(is_correct)) / len(y_true)
        return float(np.average(is_correct, weights=weights))


@dataclass(frozen=True, eq=False)
class RegressionTask:
    y: FloatArray
    sample_weight: FloatArray | None = None  # positive; for fitting only

    n_outputs = 1
    vote_scale = 1.0
    vote_dtype = np.float64

    def select_samples(self, samples: IntArray) -> "RegressionTask":
        return RegressionTask(self.y[samples], _select_weights(self.sample_weight, samples))

    def encode_targets(self) -> FloatArray:
        return self.y[:, None]

    def compute_votes(self, value: FloatArray) -> np.ndarray:
        return value

    def get_y_pred(self, predictions: FloatArray) -> FloatArray:
        return predictions[..., 0]

    def compute_loss(self, y_pred: np.ndarray, y_true: np.ndarray) -> FloatArray:
        """The squared error."""
        loss: FloatArray = np.square(y_pred - y_true)
        return loss

    def compute_score(self, y_pred: np.ndarray, y_true: np.ndarray, weights: FloatArray | None = None) -> float | None:
        """R squared, which is undefined for a constant `y_true`."""
        if len(y_true) == 0 or np.ptp(y_true) == 0 or y_true.var() == 0:  # a tiny variance underflows
            return None
        variance = np.average(np.square(y_true - np.average(y_true, weights=weights)), weights=weights)
        return float(1 - np.average(self.compute_loss(y_pred, y_true), weights=weights) / variance)


Task = ClassificationTask | RegressionTask


def _select_weights(weights: FloatArray | None, samples: IntArray) -> FloatArray | None:
    return None if weights is None else weights[samples]
