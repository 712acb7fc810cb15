"""Decision trees as parallel arrays with one element per node, and their traversal from root to leaf."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise

import numpy as np

from forest.model.arrays import BoolArray, Broadcast, FloatArray, IntArray, find_true
from forest.model.features import FeatureMatrix

# No value is at or below this threshold, so it separates the missing values from all others.
MISSING_THRESHOLD = -np.inf


@dataclass(frozen=True, eq=False)
class SplitRules:
    """A sample goes left if its number is <= threshold, or if its category code is == threshold.

    A leaf's threshold is NaN, which sends no sample right.
    """

    feature: IntArray
    threshold: FloatArray
    missing_go_to_left: BoolArray

    def route_right(self, X: FeatureMatrix, node: IntArray, sample: IntArray) -> BoolArray:
        """Whether each sample goes right at its node."""
        return self.evaluate_rules(X, lambda values: values.take(node), sample)

    def evaluate_rules(self, X: FeatureMatrix, broadcast: Broadcast, sample: IntArray) -> BoolArray:
        """`route_right`, for samples whose nodes `broadcast` gives."""
        value = X.columns.take(X.get_flat_indices(self.feature, broadcast, sample))
        threshold = broadcast(self.threshold)
        goes_right: BoolArray = value > threshold
        if X.has_categories:
            goes_right |= (value < threshold) & broadcast(X.is_categorical.take(self.feature))
        if X.has_missing:
            goes_right |= np.isnan(value) & broadcast(~self.missing_go_to_left)
        return goes_right


@dataclass(frozen=True, eq=False)
class Trees(SplitRules):
    """The nodes of one or more trees in breadth-first order: all the roots, then each deeper level."""

    level_starts: list[int]  # the first node at each depth, and then the number of nodes
    weighted_n_node_samples: FloatArray  # a sample counts as often as the bootstrap drew it, times its weight
    impurity: FloatArray
    value: FloatArray  # (n_nodes, n_outputs): the fraction of each class, or the mean target

    @property
    def n_trees(self) -> int:
        return self.level_starts[1]

    @property
    def max_depth(self) -> int:
        return len(self.level_starts) - 2

    @cached_property
    def is_leaf(self) -> BoolArray:
        return np.isnan(self.threshold)

    @cached_property
    def children_left(self) -> IntArray:
        """Each node's left child; the right child has the next index. A leaf points to itself."""
        children = np.arange(len(self.is_leaf))
        children[find_true(~self.is_leaf)] = np.arange(self.n_trees, len(children), 2)
        return children

    @cached_property
    def parent(self) -> IntArray:
        """Each node's parent. A root points to itself."""
        return np.concatenate([np.arange(self.n_trees), find_true(~self.is_leaf).repeat(2)])

    def propagate_down(self, values: np.ndarray, combine: np.ufunc) -> np.ndarray:
        """Combine each node's values, in place, with those of all its ancestors."""
        for start, stop in pairwise(self.level_starts[1:]):
            level = values[start:stop]
            combine(level, values.take(self.parent[start:stop], axis=0), out=level)
        return values

    @cached_property
    def tree_index(self) -> IntArray:
        """The tree that each node belongs to."""
        index = np.zeros_like(self.children_left)
        index[: self.n_trees] = np.arange(self.n_trees)
        return self.propagate_down(index, np.add)

    @property
    def index_in_tree(self) -> IntArray:
        """Each node's index among the nodes of its own tree."""
        order = self.tree_index.argsort(kind="stable")
        index = np.empty_like(order)
        index[order] = np.arange(len(order))
        return index - index.take(self.tree_index)  # tree t's root is node t

    @cached_property
    def gain(self) -> FloatArray:
        """The impurity decrease of each node's split; 0 at a leaf."""
        before = self.impurity * self.weighted_n_node_samples
        after = before.take(self.children_left) + before.take(self.children_left + 1, mode="clip")
        return np.where(self.is_leaf, 0.0, np.maximum(before - after, 0.0) / self.weighted_n_node_samples)

    def select(self, tree_indices: range, max_depth: int | None = None) -> "Trees":
        """Some of the trees, truncated at `max_depth`: exactly what building with that limit would give."""
        starts = self.level_starts[: (max_depth or self.max_depth) + 2]
        if len(tree_indices) == self.n_trees and starts == self.level_starts:
            return self
        nodes = self.find_nodes(tree_indices, stop=starts[-1])
        return self._take_nodes(nodes, new_leaves=slice(nodes.searchsorted(starts[-2]), None))

    def find_nodes(self, tree_indices: range, stop: int | None = None) -> IntArray:
        """The nodes of some of the trees, below the index `stop`."""
        tree_index = self.tree_index[:stop]
        return find_true((tree_index >= tree_indices.start) & (tree_index < tree_indices.stop))

    def keep_splits(self, is_kept: BoolArray) -> "Trees":
        """The trees in which every other node is a leaf, without the descendants of those nodes."""
        is_reached = is_kept.take(self.parent)
        is_reached[: self.n_trees] = True
        nodes = find_true(self.propagate_down(is_reached, np.logical_and))
        return self._take_nodes(nodes, new_leaves=find_true(~is_kept.take(nodes)))

    def apply(self, X: FeatureMatrix, tree_indices: range | None = None) -> IntArray:
        """The leaf that each sample reaches in each tree: (n_trees, n_samples)."""
        node, sample = _start_at_roots(tree_indices or range(self.n_trees), X.n_samples)
        return self.descend_to_leaves(X, node, sample).reshape(-1, X.n_samples)

    def apply_from(self, X: FeatureMatrix, nodes: IntArray) -> IntArray:
        """`apply`, for samples that have already reached `nodes` (n_trees, n_samples)."""
        leaves = nodes.flatten()
        active = find_true(~self.is_leaf.take(leaves))
        sample = active - active // X.n_samples * X.n_samples  # faster than %
        leaves[active] = self.descend_to_leaves(X, leaves.take(active), sample)
        return leaves.reshape(nodes.shape)

    def apply_by_depth(self, X: FeatureMatrix) -> Iterator[IntArray]:
        """The node that each sample has reached at depth 0, 1, 2, ...: each (n_trees, n_samples)."""
        node, sample = _start_at_roots(range(self.n_trees), X.n_samples)
        yield node.reshape(self.n_trees, -1)
        for _ in range(self.max_depth):
            node = self.descend_one_level(X, node, sample)
            yield node.reshape(self.n_trees, -1)

    def descend_one_level(self, X: FeatureMatrix, node: IntArray, sample: IntArray) -> IntArray:
        """A sample at a leaf stays there."""
        return self.children_left.take(node) + self.route_right(X, node, sample)

    def descend_to_leaves(self, X: FeatureMatrix, node: IntArray, sample: IntArray) -> IntArray:
        # Filtering out finished samples costs about as much as one level, so it is done every fourth level.
        for _ in range(4):
            node = self.descend_one_level(X, node, sample)
        active = find_true(~self.is_leaf.take(node))
        if len(active):
            node[active] = self.descend_to_leaves(X, node.take(active), sample.take(active))
        return node

    def _take_nodes(self, nodes: IntArray, new_leaves: IntArray | slice) -> "Trees":
        """`new_leaves` indexes `nodes`."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "level_starts"}
        level_starts = sorted(set(nodes.searchsorted(self.level_starts).tolist()))
        trees = Trees(level_starts=level_starts, **{name: array.take(nodes, axis=0) for name, array in arrays.items()})
        trees.feature[new_leaves], trees.threshold[new_leaves], trees.missing_go_to_left[new_leaves] = 0, np.nan, True
        return trees


def _start_at_roots(tree_indices: range, n_samples: int) -> tuple[IntArray, IntArray]:
    """Every sample at the root of every tree: node and sample, each (n_trees * n_samples,)."""
    roots = np.arange(tree_indices.start, tree_indices.stop)
    return roots.repeat(n_samples), np.tile(np.arange(n_samples), len(roots))
