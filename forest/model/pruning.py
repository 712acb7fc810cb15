"""Pruning fully built trees: to a number of leaves, and by cost complexity.

A node's split depends only on its samples and its path, never on the rest of its tree. So a tree that was built
best-first, as scikit-learn builds one under `max_leaf_nodes`, is a subtree of the fully built tree.
"""

from itertools import pairwise

import numpy as np

from forest.model.arrays import FASTEST_SORT, BoolArray, FloatArray, find_true
from forest.model.tree import Trees

# Impurity decreases that agree to this relative precision differ only by rounding.
_PRECISION_BITS = 32
_TOLERANCE = 2.0 ** (2 - _PRECISION_BITS)


def prune_trees(trees: Trees, max_leaf_nodes: int | None, ccp_alpha: float) -> Trees:
    """Limit the leaves and then prune by cost complexity, in scikit-learn's order."""
    if max_leaf_nodes is not None:
        trees = trees.keep_splits(_select_best_first(trees, max_leaf_nodes - 1))
    if ccp_alpha > 0:
        net_decrease = _compute_decrease(trees) - ccp_alpha * (1 + _TOLERANCE)
        trees = trees.keep_splits(_select_profitable(trees, net_decrease, np.ones(len(net_decrease), bool)))
    return trees


def compute_effective_alphas(trees: Trees) -> FloatArray:
    """For each split, the smallest `ccp_alpha` that removes it: (n_nodes,), with 0 at the leaves.

    Splits that are removed together form a connected group, whose alpha is its mean impurity decrease. Each tree
    starts as one group. Pruning a group at its own mean divides it, until no group can be divided.
    """
    decrease, nodes = _compute_decrease(trees), np.arange(len(trees.feature))
    starts_group = trees.is_leaf | (nodes < trees.n_trees)
    while True:
        group = trees.propagate_down(nodes * starts_group, np.maximum)  # the index of the group's top node
        alpha: FloatArray = np.bincount(group, decrease).take(group) / np.bincount(group).take(group)
        is_kept = _select_profitable(trees, decrease - alpha * (1 + _TOLERANCE), ~starts_group)
        # A split is removed with any ancestor in its group, that is, with any whose index is at least `group`.
        is_kept = trees.propagate_down(np.where(is_kept, -1, nodes), np.maximum) < group
        is_weak_link = ~starts_group & ~is_kept & is_kept.take(trees.parent)
        if not is_weak_link.any():
            return alpha
        starts_group |= is_weak_link


def _compute_decrease(trees: Trees) -> FloatArray:
    """Each split's gain, weighted by its node's fraction of the tree's samples.

    It is rounded, so that equal decreases tie on every machine, whatever the last digit of a logarithm.
    """
    gain = np.where(trees.gain > _TOLERANCE * trees.impurity, trees.gain, 0.0)
    weight = trees.weighted_n_node_samples
    mantissa, exponent = np.frexp(gain * weight / weight.take(trees.tree_index))
    decrease: FloatArray = np.ldexp(np.rint(np.ldexp(mantissa, _PRECISION_BITS)), exponent - _PRECISION_BITS)
    return decrease


def _select_profitable(trees: Trees, net_decrease: FloatArray, counts_for_parent: BoolArray) -> BoolArray:
    """The splits whose best subtree has a positive sum of `net_decrease`, which is computed from the leaves up."""
    total = np.where(trees.is_leaf, 0.0, net_decrease)
    for start, stop in reversed(list(pairwise(trees.level_starts[1:]))):
        children = np.maximum(total[start:stop], 0.0) * counts_for_parent[start:stop]
        total[trees.parent[start:stop:2]] += children[0::2] + children[1::2]
    return total > 0


def _select_best_first(trees: Trees, max_splits: int) -> BoolArray:
    """The splits that result from splitting, `max_splits` times, the leaf with the largest impurity decrease.

    No split is made before its *bottleneck*, the worst split on its path. So sorting by bottleneck decides all
    splits but those that share the bottleneck at the limit. The next iteration sorts those.
    """
    n_nodes, tree_index = len(trees.feature), trees.tree_index
    rank = np.empty(n_nodes, np.intp)  # 1 is the best; of equal splits, the first in breadth-first order wins
    rank[np.argsort(-_compute_decrease(trees), kind="stable")] = np.arange(1, n_nodes + 1)
    is_selected, undecided = np.zeros(n_nodes, bool), find_true(~trees.is_leaf)
    n_remaining = np.full(trees.n_trees, min(max_splits, n_nodes))
    while len(undecided):
        bottleneck = trees.propagate_down(rank * ~is_selected, np.maximum).take(undecided)
        tree = tree_index.take(undecided)
        keys = tree.astype(np.int64) << 32 | bottleneck
        sorted_keys = np.append(np.sort(keys, kind=FASTEST_SORT), np.iinfo(np.int64).max)
        tree_start = sorted_keys.searchsorted(np.arange(trees.n_trees, dtype=np.int64) << 32)
        limit = sorted_keys.take(tree_start + n_remaining, mode="clip").take(tree)  # the first key that does not fit
        fits = keys < limit
        n_remaining -= np.bincount(tree[fits], minlength=trees.n_trees)
        is_tied = (keys == limit) & (n_remaining.take(tree) > 0)
        is_bottleneck = is_tied & (bottleneck == rank.take(undecided))
        n_remaining[tree[is_bottleneck]] -= 1
        is_selected[undecided[fits | is_bottleneck]] = True
        undecided = undecided[is_tied & ~is_bottleneck]
    return is_selected
