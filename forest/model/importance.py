"""Feature importance: mean decrease in impurity, and out-of-bag permutation importance."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from forest.model import rng
from forest.model.arrays import FloatArray, IntArray, find_true
from forest.model.batch import TreeBatch
from forest.model.bootstrap import draw_bootstrap
from forest.model.ensemble import Forest
from forest.model.features import FeatureMatrix
from forest.model.tasks import RegressionTask
from forest.model.threads import map_in_threads
from forest.model.tree import Trees


def compute_impurity_importance(forest: Forest) -> FloatArray:
    """Each feature's fraction of a tree's total impurity decrease, averaged over the trees."""
    decrease = np.concatenate([_sum_impurity_decrease(batch.trees, forest.X.n_features) for batch in forest.batches])
    tree_total = decrease.sum(axis=1, keepdims=True)
    total: FloatArray = (decrease / np.where(tree_total > 0, tree_total, 1.0)).sum(axis=0)
    return total / total.sum() if total.any() else total


def compute_permutation_importance(forest: Forest) -> FloatArray | None:
    """The mean decrease in a tree's out-of-bag score when a feature is permuted among those samples.

    None if no sample is out-of-bag.
    """
    n_pairs = forest.oob_tree_counts.sum()
    if n_pairs == 0:
        return None
    increases = map_in_threads(partial(_sum_loss_increase, forest), forest.batches, forest.params.n_threads)
    loss_increase: FloatArray = np.concatenate(list(increases)).sum(axis=0)
    # R squared measures the loss against the variance.
    scale = (forest.task.y.var() or 1.0) if isinstance(forest.task, RegressionTask) else 1.0
    return loss_increase / float(n_pairs * scale)


def _sum_impurity_decrease(trees: Trees, n_features: int) -> FloatArray:
    """(n_trees, n_features). Summing by tree makes the rounding independent of how the trees are batched."""
    cell, decrease = trees.tree_index * n_features + trees.feature, trees.gain * trees.weighted_n_node_samples
    return np.bincount(cell, decrease, trees.n_trees * n_features).reshape(-1, n_features).astype(np.float64)


def _sum_loss_increase(forest: Forest, batch: TreeBatch) -> FloatArray:
    """What permuting each feature adds to each tree's loss on its out-of-bag samples: (n_trees, n_features)."""
    trees, X, task = batch.trees, forest.X, forest.task
    tree, sample = np.nonzero(draw_bootstrap(forest.params, X.n_samples, batch.rng_keys) == 0)
    # Sorting by tree and then by a random number permutes each tree's samples.
    keys = batch.rng_keys ^ rng.make_key(0, rng.PERMUTATION_STREAM)
    order = rng.draw_integers(keys, X.n_samples, high=2**24)[tree, sample]
    permuted = sample.take(np.argsort(tree.astype(np.int64) << 24 | order, kind="stable"))

    node_y_pred, y_true = task.get_y_pred(trees.value), task.y.take(sample)
    leaf = trees.descend_to_leaves(X, tree, sample)
    loss = task.compute_loss(node_y_pred.take(leaf), y_true)
    increase = np.zeros((trees.n_trees, X.n_features))
    for feature, first_split in enumerate(_find_first_splits(trees, X.n_features)):
        # A sample's path is unchanged until the first split on this feature.
        start = first_split.take(leaf)
        hit = find_true(start < len(node_y_pred))
        new_leaf = _descend_permuted(trees, X, feature, start.take(hit), sample.take(hit), permuted.take(hit))
        change = task.compute_loss(node_y_pred.take(new_leaf), y_true.take(hit)) - loss.take(hit)
        increase[:, feature] = np.bincount(tree.take(hit), change, trees.n_trees)
    return increase


def _find_first_splits(trees: Trees, n_features: int) -> Iterator[IntArray]:
    """Per feature: the highest node on each node's path that splits on it, or the number of nodes if none does."""
    nodes = np.arange(len(trees.feature))
    for feature in range(n_features):
        uses_feature = (trees.feature == feature) & ~trees.is_leaf
        yield trees.propagate_down(np.where(uses_feature, nodes, len(nodes)), np.minimum)


def _descend_permuted(
    trees: Trees, X: FeatureMatrix, feature: int, node: IntArray, sample: IntArray, permuted: IntArray
) -> IntArray:
    """The leaf of each sample when its value of `feature` is taken from the sample in `permuted`."""
    leaf, active = node.copy(), np.arange(len(node))
    while len(active):
        node = trees.descend_one_level(X, node, np.where(trees.feature.take(node) == feature, permuted, sample))
        leaf[active] = node
        kept = find_true(~trees.is_leaf.take(node))
        active, node, sample, permuted = active.take(kept), node.take(kept), sample.take(kept), permuted.take(kept)
    return leaf
