"""Reading scikit-learn's fitted trees as our `Trees`. scikit-learn itself is never imported."""

from typing import Any, NamedTuple

import numpy as np

from forest.model.arrays import FloatArray
from forest.model.tasks import ClassificationTask, Task
from forest.model.tree import MISSING_THRESHOLD, Trees

_SUPPORTED_CLASSES = {
    f"{family}{task}"
    for family in ("DecisionTree", "RandomForest", "ExtraTrees")
    for task in ("Classifier", "Regressor")
}
_NO_CHILD = -1


class TrainingSamples(NamedTuple):
    counts: np.ndarray  # how often each tree drew each row: (n_trees, n_samples)
    has_mean_leaves: bool  # whether each leaf's value is the plain mean over those draws


def is_sklearn_model(model: Any) -> bool:
    return any(
        cls.__module__.startswith("sklearn.") and cls.__name__ in _SUPPORTED_CLASSES for cls in type(model).__mro__
    )


def list_estimators(model: Any) -> list[Any]:
    """A forest's trees, or the tree itself. Empty before `fit`."""
    return [model] if hasattr(model, "tree_") else list(getattr(model, "estimators_", ()))


def convert_tree(estimator: Any) -> Trees:
    """The same tree in breadth-first order, which routes every float64 sample as `estimator` does."""
    tree = estimator.tree_
    # scikit-learn separates missing values with an infinite threshold, which sends them right. Ours sends them left.
    is_missing_split = np.isposinf(tree.threshold)
    children = np.column_stack([tree.children_left, tree.children_right])
    children[is_missing_split] = children[is_missing_split, ::-1]
    is_leaf = tree.children_left == _NO_CHILD
    levels = [np.zeros(1, np.intp)]
    while len(parents := levels[-1][~is_leaf[levels[-1]]]):
        levels.append(children[parents].ravel())
    order = np.concatenate(levels)
    threshold = np.where(is_missing_split, MISSING_THRESHOLD, _convert_thresholds(tree.threshold))
    return Trees(
        feature=np.where(is_leaf, 0, tree.feature)[order],
        threshold=np.where(is_leaf, np.nan, threshold)[order],
        missing_go_to_left=(tree.missing_go_to_left.astype(bool) | is_missing_split | is_leaf)[order],
        level_starts=[0, *np.cumsum([len(level) for level in levels]).tolist()],
        weighted_n_node_samples=tree.weighted_n_node_samples[order],
        impurity=np.maximum(tree.impurity[order], 0.0),  # rounding can make a squared error negative
        value=tree.value[order, 0],
    )


def find_training_samples(model: Any, X: FloatArray, task: Task) -> TrainingSamples | None:
    """None unless `X` and `task.y` reproduce every leaf, which shows that the model was fitted on them."""
    estimators, n_samples = list_estimators(model), len(X)
    counts = np.ones((len(estimators), n_samples), np.int32)
    if getattr(model, "bootstrap", False):
        if model._n_samples != n_samples:  # no public attribute has it where max_samples is set
            return None
        for tree_counts, samples in zip(counts, model.estimators_samples_, strict=True):
            tree_counts[:] = np.bincount(samples, minlength=n_samples)
    X_float32, targets, has_mean_leaves = np.ascontiguousarray(X, np.float32), task.encode_targets(), True
    for estimator, tree_counts in zip(estimators, counts, strict=True):
        tree, rows = estimator.tree_, np.flatnonzero(tree_counts)
        leaves, leaf_index, row_counts = np.unique(tree.apply(X_float32[rows]), return_inverse=True, return_counts=True)
        if len(leaves) != tree.n_leaves or (row_counts != tree.n_node_samples[leaves]).any():
            return None
        values, totals = tree.value[leaves, 0], np.bincount(leaf_index, tree_counts[rows])
        sums = [np.bincount(leaf_index, tree_counts[rows] * column) for column in targets[rows].T]
        means, tolerance = np.column_stack(sums) / totals[:, None], 1e-9 * np.abs(targets).max()
        if np.allclose(means, values, rtol=0, atol=tolerance):
            continue
        # Either y differs, or the leaves are weighted means, medians or clipped to a monotonic constraint.
        has_mean_leaves = False
        if model.monotonic_cst is not None:
            continue
        if model.criterion != "absolute_error" and np.array_equal(totals, tree.weighted_n_node_samples[leaves]):
            return None
        if isinstance(task, ClassificationTask):
            is_consistent = np.array_equal(means > 0, values > 0)
        else:
            offsets = task.y[rows] - values[leaf_index, 0]
            is_consistent = all(np.bincount(leaf_index, sign * offsets <= tolerance).all() for sign in (1, -1))
        if not is_consistent:
            return None
    return TrainingSamples(counts, has_mean_leaves)


def _convert_thresholds(thresholds: FloatArray) -> FloatArray:
    """scikit-learn tests float32(x) <= threshold. This gives the largest float64 x that passes."""
    nearest = thresholds.astype(np.float32)
    below = np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    midpoint = (below.astype(np.float64) + np.nextafter(below, np.float32(np.inf))) / 2
    # The midpoint itself rounds to whichever neighbor is even.
    return np.where(midpoint.astype(np.float32) == below, midpoint, np.nextafter(midpoint, -np.inf))
