"""Sending samples down trees as bit sets, so that 64 of them descend at once."""

from collections.abc import Mapping

import numpy as np

from forest.model.arrays import FASTEST_SORT, BoolArray, FloatArray, IntArray, UInt64Array, find_true
from forest.model.features import FeatureMatrix
from forest.model.tree import Trees

_MAX_MEAN_NODES = 160  # per tree: every node costs a bit for every sample
_MAX_VALUES_PER_TREE = 100  # every value of X costs a bit for every sample, however few the trees


def apply_trees(all_trees: Trees, X: FeatureMatrix, tree_indices: range) -> IntArray:
    """`Trees.apply`. For many small trees and few features, bit sets compute it in half the time."""
    n_trees, n_samples = len(tree_indices), X.n_samples
    if len(all_trees.feature) > _MAX_MEAN_NODES * all_trees.n_trees or X.columns.size > _MAX_VALUES_PER_TREE * n_trees:
        return all_trees.apply(X, tree_indices)
    trees, nodes = all_trees.select(tree_indices), all_trees.find_nodes(tree_indices)
    leaves = find_true(trees.is_leaf)
    leaves = leaves.take(trees.tree_index.take(leaves).argsort(kind="stable"))
    leaf_trees = trees.tree_index.take(leaves)
    first_leaf = leaf_trees.searchsorted(np.arange(n_trees))
    leaf_ranks = np.arange(len(leaves)) - first_leaf.take(leaf_trees)
    samples = route_samples(trees, dict(enumerate(X.columns)), n_samples, X).take(leaves, axis=0).T.copy()

    # The rank in its tree of each sample's leaf, from the highest bit down.
    ranks = np.zeros((n_trees, n_samples), np.min_scalar_type(leaf_ranks.max()))
    for bit in reversed(range(int(leaf_ranks.max()).bit_length())):
        has_bit = np.bitwise_or.reduceat(samples * (leaf_ranks >> bit & 1).astype(np.uint64), first_leaf, axis=1)
        ranks += ranks
        ranks += unpack_bits(has_bit.T, n_samples)
    return nodes.take(leaves).take(ranks + first_leaf[:, None])


def unpack_bits(bit_sets: UInt64Array, bit_count: int) -> np.ndarray:
    """(n_sets, n_words) to (n_sets, bit_count), of 0 and 1."""
    return np.unpackbits(bit_sets.astype("<u8", order="C").view(np.uint8), axis=1, count=bit_count, bitorder="little")


def route_samples(trees: Trees, columns: Mapping[int, FloatArray], n_samples: int, X: FeatureMatrix) -> UInt64Array:
    """The samples that reach each node: (n_nodes, n_words). They go both ways at a feature that `columns` lacks."""
    all_samples = _pack_bits(np.ones(n_samples, bool))
    reached = np.tile(all_samples, (len(trees.feature), 1))

    internal = find_true(~trees.is_leaf)
    internal = internal[trees.feature[internal].argsort(kind=FASTEST_SORT)]
    starts = trees.feature[internal].searchsorted(np.arange(X.n_features + 1))
    for feature, values in columns.items():
        nodes = internal[starts[feature] : starts[feature + 1]]
        if len(nodes) == 0:
            continue
        # `smallest[k]` is the set of the k samples with the smallest values. Missing values sort last.
        order, threshold = values.argsort(kind=FASTEST_SORT), trees.threshold[nodes]
        smallest = _accumulate_sets(order)
        goes_left = smallest.take(values[order].searchsorted(threshold, side="right"), axis=0)
        if X.is_categorical[feature]:
            goes_left ^= smallest.take(values[order].searchsorted(threshold, side="left"), axis=0)
        if (is_missing := np.isnan(values)).any():
            goes_left[trees.missing_go_to_left[nodes]] |= _pack_bits(is_missing)
        left = trees.children_left[nodes]
        reached[left], reached[left + 1] = goes_left, goes_left ^ all_samples
    return trees.propagate_down(reached, np.bitwise_and)


def _pack_bits(mask: BoolArray) -> UInt64Array:
    """(bit_count,) to (n_words,)"""
    return np.packbits(np.append(mask, np.zeros(-len(mask) % 64, bool)), bitorder="little").view("<u8")


def _accumulate_sets(members: IntArray) -> UInt64Array:
    """The set of the first k of the distinct `members`, for each k from 0: (len(members) + 1, n_words)."""
    words = np.zeros((-(-len(members) // 64), len(members) + 1), np.uint64)
    words[members // 64, np.arange(1, len(members) + 1)] = np.uint64(1) << (members % 64).astype(np.uint64)
    return words.cumsum(axis=1, out=words).T.copy()  # accumulating is fastest along the last axis
