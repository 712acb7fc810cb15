"""Scoring a forest on held-out data, and stratified cross-validation folds."""

import numpy as np

from forest.data.conversion import make_feature_matrix, make_task
from forest.data.table import Dataset
from forest.errors import InputError
from forest.model import rng
from forest.model.arrays import BoolArray, FloatArray, IntArray
from forest.model.ensemble import Forest
from forest.training.budget import CostBudget, estimate_predict_cost

FOLD_COUNT = 5


def split_fold(dataset: Dataset, fold: int) -> tuple[Dataset, Dataset]:
    """The training set and the test set of one fold."""
    is_test = select_fold(dataset, fold)
    return dataset.select_rows(~is_test), dataset.select_rows(is_test)


def select_fold(dataset: Dataset, fold: int) -> BoolArray:
    """Whether each row is in the fold's test set. Each class is spread evenly over the folds."""
    order = rng.draw_permutation(rng.make_key(0, rng.FOLD_STREAM), dataset.row_count)[0]
    if dataset.classes:
        order = order[np.argsort(dataset.target.values[order], kind="stable")]
    is_test = np.zeros(dataset.row_count, bool)
    is_test[order[fold::FOLD_COUNT]] = True
    return is_test


def split_requested_fold(dataset: Dataset, page: int) -> tuple[Dataset, Dataset]:
    if page >= FOLD_COUNT or dataset.row_count < FOLD_COUNT:
        raise InputError(f"Cross-validation needs at least {FOLD_COUNT} rows, and a page from 0 to {FOLD_COUNT - 1}.")
    return split_fold(dataset, page)


def score_predictions(predictions: FloatArray, test_set: Dataset) -> float | None:
    """`predictions` is (n_samples, n_outputs)."""
    task = make_task(test_set)
    return task.compute_score(task.get_y_pred(predictions), task.y)


def predict_rows(forest: Forest, rows: Dataset, budget: CostBudget, tree_indices: range | None = None) -> np.ndarray:
    """`y_pred` for each row."""
    budget.spend(estimate_predict_cost(forest.params, rows.row_count, forest.task.n_outputs))
    return forest.task.get_y_pred(forest.predict(make_feature_matrix(rows), tree_indices))


def predict_out_of_bag(forest: Forest) -> tuple[IntArray, np.ndarray]:
    """The training rows that some tree did not draw, and their out-of-bag `y_pred`."""
    rows = np.flatnonzero(forest.oob_tree_counts)
    return rows, forest.oob_y_pred[rows]


def score_forest(
    forest: Forest, test_set: Dataset, budget: CostBudget, tree_indices: range | None = None
) -> float | None:
    return forest.task.compute_score(predict_rows(forest, test_set, budget, tree_indices), test_set.target.values)
