"""The levels of some trees, recorded as they are built and then concatenated."""

import numpy as np

from forest.model.arrays import IntArray
from forest.model.criterion import NodeStatistics
from forest.model.frontier import Frontier
from forest.model.tree import SplitRules, Trees


class Levels:
    """A level lists all its left children, then all its right ones. `Trees` has siblings adjacent instead."""

    def __init__(self, n_trees: int) -> None:
        self._starts = [0, n_trees]
        # Per level. A node is recorded by its index in `Trees`.
        self._nodes = [np.arange(n_trees)]
        self._statistics: list[NodeStatistics] = []
        self._splits: list[tuple[IntArray, SplitRules]] = []
        self._leaf_entries: list[tuple[IntArray, IntArray]] = []  # leaf and sample

    def add_statistics(self, statistics: NodeStatistics) -> None:
        """Of the last level's nodes."""
        self._statistics.append(statistics)

    def add_leaf_samples(self, frontier: Frontier, split_nodes: IntArray) -> None:
        """Record the samples of the last level's nodes other than `split_nodes`."""
        n_leaf_samples = frontier.n_node_samples.copy()
        n_leaf_samples[split_nodes] = 0
        sample = frontier.sample[frontier.broadcast(n_leaf_samples.astype(bool))]
        self._leaf_entries.append((self._nodes[-1].repeat(n_leaf_samples), sample))

    def add_splits(self, split_nodes: IntArray, rules: SplitRules) -> None:
        """Split these nodes of the last level. Their children become the last level."""
        parent, start = self._nodes[-1].take(split_nodes), self._starts[-1]
        self._splits.append((parent, rules))
        self._starts.append(start + 2 * len(parent))
        left = np.empty_like(parent)
        left[parent.argsort()] = np.arange(start, self._starts[-1], 2)
        self._nodes.append(np.concatenate([left, left + 1]))

    def concatenate(self) -> Trees:
        n_nodes, n_outputs = self._starts[-1], self._statistics[0].value.shape[1]
        feature, threshold, missing_left = np.zeros(n_nodes, np.intp), np.full(n_nodes, np.nan), np.ones(n_nodes, bool)
        for node, rules in self._splits:
            feature[node], threshold[node] = rules.feature, rules.threshold
            missing_left[node] = rules.missing_go_to_left
        weight, impurity, value = np.empty(n_nodes), np.empty(n_nodes), np.empty((n_nodes, n_outputs))
        for node, level in zip(self._nodes, self._statistics, strict=True):
            weight[node], impurity[node], value[node] = level.weighted_n_node_samples, level.impurity, level.value
        return Trees(feature, threshold, missing_left, self._starts, weight, impurity, value)

    def locate_samples(self, trees: Trees, n_samples: int) -> IntArray:
        """Each sample's leaf in each of `trees`, or the root if that tree did not draw it: (n_trees, n_samples)."""
        nodes = np.arange(trees.n_trees).repeat(n_samples)
        leaf, sample = map(np.concatenate, zip(*self._leaf_entries, strict=True))
        sample += (trees.tree_index * n_samples).take(leaf)
        nodes[sample] = leaf
        return nodes.reshape(-1, n_samples)
