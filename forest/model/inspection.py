"""Looking inside a fitted forest: single nodes, the search behind a split, and the samples behind a prediction."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forest.model.arrays import BoolArray, FloatArray
from forest.model.bootstrap import draw_bootstrap, make_tree_keys
from forest.model.builder import derive_child_keys
from forest.model.ensemble import Forest
from forest.model.features import FeatureMatrix
from forest.model.splitter import NO_SPLIT, Splits
from forest.model.tasks import ClassificationTask, RegressionTask
from forest.model.tree import Trees


@dataclass(frozen=True, eq=False)
class Node:
    """A node of a single tree; by default its root.

    `path` is r for the root, then y for each left (yes) branch and n for each right (no) branch. Unlike `index`,
    it identifies the same node when the depth or the number of trees changes.
    """

    tree: Trees
    index: int = 0
    path: str = "r"
    parent: "Node | None" = None

    @property
    def is_leaf(self) -> bool:
        return bool(self.tree.is_leaf[self.index])

    @property
    def feature(self) -> int:
        return int(self.tree.feature[self.index])

    @property
    def threshold(self) -> float:
        return float(self.tree.threshold[self.index])

    @property
    def is_right_child(self) -> bool:
        return self.path[-1] == "n"

    def get_child(self, right: bool) -> "Node":
        return Node(self.tree, int(self.tree.children_left[self.index]) + right, self.path + "yn"[right], self)

    def follow_path(self, branches: str) -> "Node":
        """The node that these branches lead to, or the leaf at which the tree ends before it."""
        return self if self.is_leaf or not branches else self.get_child(branches[0] == "n").follow_path(branches[1:])

    def list_split_paths(self) -> list[str]:
        """The paths of this node and its descendants, less the leaves."""
        if self.is_leaf:
            return []
        return [self.path, *self.get_child(False).list_split_paths(), *self.get_child(True).list_split_paths()]

    def route_right(self, X: FeatureMatrix) -> BoolArray:
        samples = np.arange(X.n_samples)
        return self.tree.route_right(X, np.full_like(samples, self.index), samples)

    def find_leaf(self, query: FeatureMatrix) -> "Node":
        return self if self.is_leaf else self.get_child(bool(self.route_right(query)[0])).find_leaf(query)

    def get_sample_mask(self, X: FeatureMatrix) -> BoolArray:
        """Which samples reach this node."""
        if self.parent is None:
            return np.ones(X.n_samples, bool)
        mask: BoolArray = self.parent.get_sample_mask(X) & (self.parent.route_right(X) == self.is_right_child)
        return mask


class SplitSearch(NamedTuple):
    """Every valid split of one node on one feature."""

    feature: int
    splits: Splits
    gains: FloatArray
    is_sampled: bool  # whether the node tried this feature

    @property
    def best_index(self) -> int | None:
        return int(self.splits.proxy_improvement.argmax()) if len(self.gains) else None


def repeat_split_search(forest: Forest, tree_index: int, node: Node) -> list[SplitSearch]:
    """A node's search on every feature: first those that it sampled, in that order."""
    rng_key = make_tree_keys(forest.params)[[tree_index]]
    for branch in node.path[1:]:
        rng_key = derive_child_keys(rng_key)[:, int(branch == "n")]
    weights = forest.get_sample_weights(tree_index) * node.get_sample_mask(forest.X)
    splitter, frontier = forest.builder.initialize_roots(weights[None])
    criterion, groups = forest.builder.criterion, splitter.groups
    criterion.rescale_nodes(frontier, groups, criterion.summarize_nodes(frontier, groups))

    def search_feature(feature: int, is_sampled: bool) -> SplitSearch:
        splits = splitter.find_all_splits(frontier, np.array([feature]))
        return SplitSearch(
            feature, splits, criterion.compute_gain(splits.left_sums, frontier.label_sums, groups), is_sampled
        )

    def get_improvement(search: SplitSearch) -> float:
        return float(search.splits.proxy_improvement.max(initial=NO_SPLIT))

    sampled: dict[int, SplitSearch] = {}
    features = forest.builder.sample_features(rng_key, lambda: np.array([best.feature]))
    for n_tried, (feature,) in enumerate(map(np.ndarray.tolist, features), 1):
        sampled[feature] = search_feature(feature, True)
        best: SplitSearch = max(sampled.values(), key=get_improvement)
        if n_tried >= forest.params.max_features and len(best.gains):
            break
    others = (feature for feature in range(forest.X.n_features) if feature not in sampled)
    return [*sampled.values(), *(search_feature(feature, False) for feature in others)]


def label_nodes(forest: Forest) -> Forest:
    """The same trees, each voting for the index of its leaf. Rasterized, one tree's votes outline its leaves."""
    task, batches = RegressionTask(forest.task.y.astype(np.float64)), []
    for batch in forest.batches:
        trees = replace(batch.trees, value=np.arange(len(batch.trees.value), dtype=np.float64)[:, None])
        batches.append(replace(batch, task=task, trees=trees))
    return replace(forest, task=task, batches=batches)


def compute_neighbor_weights(forest: Forest, query: FeatureMatrix) -> FloatArray:
    """Each training sample's weight in the prediction for `query`, which is the weighted mean of their labels.

    A tree divides its vote among the samples in the query's leaf, in proportion to their bootstrap counts
    and weights.
    """
    task, total = forest.task, np.zeros(forest.X.n_samples)
    for batch in forest.batches:
        leaf = batch.trees.apply(query)  # (n_trees, 1)
        weights = forest.builder.weigh_samples(draw_bootstrap(forest.params, len(total), batch.rng_keys))
        weights *= batch.trees.apply(forest.X) == leaf
        if isinstance(task, ClassificationTask) and task.hard_voting:  # only a leaf's majority class counts
            weights *= task.y == task.get_y_pred(batch.trees.value[leaf])
        total += (weights / weights.sum(axis=1, keepdims=True)).sum(axis=0)
    return total / forest.params.n_trees
