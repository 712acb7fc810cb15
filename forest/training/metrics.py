"""Measures of a set of predictions, beyond the task's own score."""

from typing import NamedTuple

import numpy as np

from forest.model.arrays import FloatArray, IntArray


class Confusion(NamedTuple):
    counts: list[list[int]]  # a row per true class, a column per predicted class
    recall: list[float | None]  # None for a class with no rows
    precision: list[float | None]  # None for a class that is never predicted


def compute_mse(y_pred: FloatArray, y_true: FloatArray) -> float | None:
    return float(np.square(y_pred - y_true).mean()) if len(y_true) else None


def find_majority_class(y: np.ndarray) -> int:
    """The first class wins a tie."""
    return int(np.bincount(y.astype(np.intp)).argmax())


def compute_confusion(y_pred: IntArray, y_true: IntArray, n_classes: int) -> Confusion:
    counts = np.bincount(y_true * n_classes + y_pred, minlength=n_classes**2).reshape(n_classes, n_classes)

    def divide_diagonal(totals: IntArray) -> list[float | None]:
        return [int(counts[label, label]) / total if total else None for label, total in enumerate(totals.tolist())]

    return Confusion(counts.tolist(), divide_diagonal(counts.sum(axis=1)), divide_diagonal(counts.sum(axis=0)))
