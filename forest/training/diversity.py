"""How much the trees differ: their scores alone and together, and the correlation of their errors."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from forest.data.conversion import make_feature_matrix
from forest.data.table import Dataset
from forest.errors import InputError
from forest.model.arrays import BoolArray
from forest.model.ensemble import Forest
from forest.model.rng import subsample_indices
from forest.model.tasks import ClassificationTask, Task
from forest.training.budget import CostBudget, estimate_predict_cost
from forest.training.evaluation import FOLD_COUNT, split_fold

_MAX_TREES = 200
_MAX_ROWS = 2000

RowSource = Literal["test", "oob", "folds"]
# Takes a fold's index, its training set and the number of trees.
FoldFitter = Callable[[int, Dataset, int], Forest]


class Diversity(NamedTuple):
    measured_on: RowSource | None  # None if no rows could be held out
    tree_count: int
    tree_score: float | None  # the mean over the trees
    forest_score: float | None
    correlation: float | None
    correlation_measured_on: RowSource | None


def measure_diversity(
    forest: Forest, dataset: Dataset, test_set: Dataset | None, fit_fold: FoldFitter, budget: CostBudget
) -> Diversity:
    """Measured only on rows that the trees did not see: on its training rows, a deep tree makes no errors."""
    task, trees = forest.task, range(min(forest.params.n_trees, _MAX_TREES))
    if not (test_set or forest.oob_tree_counts.any()):
        return _cross_validate(task, dataset, len(trees), fit_fold, budget)
    X, y_true = (make_feature_matrix(test_set), test_set.target.values) if test_set else (forest.X, task.y)
    rows = subsample_indices(len(y_true), _MAX_ROWS)
    budget.spend(estimate_predict_cost(forest.params, len(rows), task.n_outputs) + len(trees) * forest.X.n_samples)
    X, y_true = X.select_samples(rows), y_true[rows]
    predictions = forest.predict_per_tree(X, trees)
    y_pred = task.get_y_pred(predictions)
    if not test_set:
        oob = _summarize_errors("oob", task, y_pred, y_true, forest.oob_score, forest.get_oob_mask(rows, trees))
        if dataset.row_count > _MAX_ROWS:
            return oob
        # On a small table two trees share few out-of-bag rows, which biases their correlation upward. Cross-validating
        # it makes it comparable with the figure without bootstrap.
        folds = _cross_validate(task, dataset, len(trees), fit_fold, budget)
        return (
            oob._replace(correlation=folds.correlation, correlation_measured_on="folds") if folds.measured_on else oob
        )
    mean = predictions.mean(axis=0) if len(trees) == forest.params.n_trees else forest.predict(X)
    return _summarize_errors("test", task, y_pred, y_true, task.compute_score(task.get_y_pred(mean), y_true))


def _cross_validate(task: Task, dataset: Dataset, n_trees: int, fit_fold: FoldFitter, budget: CostBudget) -> Diversity:
    """Pools the folds' test rows, up to `_MAX_ROWS`. One fold of a small table holds too few errors to correlate."""
    predictions: list[np.ndarray] = []
    targets: list[np.ndarray] = []
    remaining_row_count = _MAX_ROWS
    with suppress(InputError):  # if the refits exceed the budget, the completed folds are used
        for fold in range(FOLD_COUNT if dataset.row_count >= FOLD_COUNT else 0):
            training_set, test_set = split_fold(dataset, fold)
            forest, rows = (
                fit_fold(fold, training_set, n_trees),
                subsample_indices(test_set.row_count, remaining_row_count),
            )
            budget.spend(estimate_predict_cost(forest.params, len(rows), task.n_outputs))
            predictions.append(forest.predict_per_tree(make_feature_matrix(test_set).select_samples(rows)))
            targets.append(test_set.target.values[rows])
            remaining_row_count -= len(rows)
            if not remaining_row_count:
                break
    if not predictions:
        return Diversity(None, 0, None, None, None, None)
    pooled, y_true = np.concatenate(predictions, axis=1), np.concatenate(targets)
    forest_score = task.compute_score(task.get_y_pred(pooled.mean(axis=0)), y_true)
    return _summarize_errors("folds", task, task.get_y_pred(pooled), y_true, forest_score)


def _summarize_errors(
    measured_on: RowSource,
    task: Task,
    y_pred: np.ndarray,
    y_true: np.ndarray,
    forest_score: float | None,
    mask: BoolArray | None = None,
) -> Diversity:
    """`y_pred` is (n_trees, n_rows), and `mask` selects the rows that each tree is scored on."""
    mask = np.ones(y_pred.shape, bool) if mask is None else mask
    scores = (task.compute_score(y[is_scored], y_true[is_scored]) for y, is_scored in zip(y_pred, mask, strict=True))
    tree_scores = [score for score in scores if score is not None]
    errors = task.compute_loss(y_pred, y_true) if isinstance(task, ClassificationTask) else y_pred - y_true
    tree_score = float(np.mean(tree_scores)) if tree_scores else None
    return Diversity(
        measured_on, len(y_pred), tree_score, forest_score, _compute_mean_correlation(errors, mask), measured_on
    )


def _compute_mean_correlation(errors: np.ndarray, mask: BoolArray) -> float | None:
    """Pearson's correlation of two trees' errors on the rows that `mask` selects for both, averaged over pairs."""
    weights = mask.astype(np.float64)
    errors = errors * weights / (np.abs(errors).max() or 1.0)
    counts, sums, squares = weights @ weights.T, errors @ weights.T, errors**2 @ weights.T  # each (n_trees, n_trees)
    variance = counts * squares - sums**2
    is_defined = np.triu((variance > 1e-9) & (variance.T > 1e-9), 1)
    if not is_defined.any():
        return None
    covariance = counts * (errors @ errors.T) - sums * sums.T
    return float(np.mean(covariance[is_defined] / np.sqrt((variance * variance.T)[is_defined])))
