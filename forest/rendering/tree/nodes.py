"""The nodes of a tree in words and numbers."""

from collections.abc import Container, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from msgspec import UNSET, Struct, UnsetType

from forest.data.table import Dataset
from forest.model.arrays import IntArray, find_true
from forest.model.features import FeatureMatrix
from forest.model.inspection import Node
from forest.model.tasks import argmax_class
from forest.model.tree import MISSING_THRESHOLD, Trees
from forest.rendering.labels import RuleFormatter


class NodeSummary(Struct):
    sample_count: float  # a row counts as often as the bootstrap drew it
    weight: float  # the same, times any class weights
    impurity: float
    value: list[float]  # each class's fraction of the weight, or the mean target
    class_counts: list[float] | None


class TreeNode(NodeSummary):
    path: str
    y_pred: float
    leaf_count: int
    rule: str | UnsetType = UNSET
    gain: float | UnsetType = UNSET
    branch: str | UnsetType = UNSET  # the answer to the parent's rule that leads here
    missing_branch: str | UnsetType = UNSET
    children: "list[TreeNode] | UnsetType" = UNSET  # "yes" then "no", if the node is expanded

    def iterate_subtree(self) -> Iterator["TreeNode"]:
        """Depth first."""
        yield self
        for child in self.children or ():
            yield from child.iterate_subtree()


@dataclass(eq=False)
class TreeDescriber:
    """Describes nodes on demand, because a diagram shows few of a large tree's."""

    tree: Trees
    dataset: Dataset
    X: FeatureMatrix
    # How often the tree drew each row of `dataset`. None if it was fitted on other rows.
    sample_counts: IntArray | None
    query: FeatureMatrix | None = None
    _rows: dict[str, IntArray] = field(default_factory=dict)
    _descriptions: dict[str, TreeNode] = field(default_factory=dict)
    _formatters: dict[int, RuleFormatter] = field(default_factory=dict)

    def describe(self, node: Node, expanded_paths: Container[str] = ()) -> TreeNode:
        if node.path not in self._descriptions:
            self._descriptions[node.path] = self._describe_alone(node)
        description = copy(self._descriptions[node.path])
        if not node.is_leaf and node.path in expanded_paths:
            children = [self.describe(node.get_child(right), expanded_paths) for right in (False, True)]
            description.children = sorted(children, key=lambda child: child.branch == "no")
        return description

    def get_rows(self, node: Node) -> IntArray:
        """The drawn rows that reach `node`."""
        if node.parent is None:
            return np.arange(0) if self.sample_counts is None else find_true(self.sample_counts > 0)
        if node.path not in self._rows:
            rows = self.get_rows(node.parent)
            goes_right = self.tree.route_right(self.X, np.full_like(rows, node.parent.index), rows)
            self._rows[node.path] = rows[goes_right == node.is_right_child]
        return self._rows[node.path]

    def get_formatter(self, feature: int) -> RuleFormatter:
        if feature not in self._formatters:
            query_value = np.nan if self.query is None else self.query.columns[feature, 0]
            self._formatters[feature] = RuleFormatter(self.dataset.features[feature], query_value)
        return self._formatters[feature]

    def get_branch_labels(self, node: Node) -> tuple[str, str]:
        return self.get_formatter(node.feature).get_branch_labels(node.threshold)

    @cached_property
    def _leaf_counts(self) -> IntArray:
        counts, tree = self.tree.is_leaf.astype(np.intp), self.tree
        for start, stop in reversed(list(pairwise(tree.level_starts[1:]))):
            np.add.at(counts, tree.parent[start:stop], counts[start:stop].copy())
        return counts

    def _describe_alone(self, node: Node) -> TreeNode:
        tree, index, classes = self.tree, node.index, self.dataset.classes
        value, counts = tree.value[index], self._count_samples(node)
        description = TreeNode(
            path=node.path,
            sample_count=round(float(counts.sum()), 6),
            weight=round(float(tree.weighted_n_node_samples[index]), 6),
            impurity=float(tree.impurity[index]),
            value=value.tolist(),
            y_pred=int(argmax_class(value[None])[0]) if classes else float(value[0]),
            class_counts=counts.tolist() if classes else None,
            leaf_count=int(self._leaf_counts[index]),
        )
        if node.parent:
            description.branch = self.get_branch_labels(node.parent)[node.is_right_child]
        if not node.is_leaf:
            formatter = self.get_formatter(node.feature)
            description.rule, description.gain = formatter.format_rule(node.threshold), float(tree.gain[index])
            if node.threshold != MISSING_THRESHOLD and formatter.has_missing:
                description.missing_branch = self.get_branch_labels(node)[not tree.missing_go_to_left[index]]
        return description

    def _count_samples(self, node: Node) -> np.ndarray:
        """Per class; one count for a regression. Where the rows are known, class weights do not enter them."""
        classes = self.dataset.classes
        if self.sample_counts is None:
            total = self.tree.weighted_n_node_samples[[node.index]]
            return np.round(total * self.tree.value[node.index] if classes else total, 9)
        rows = self.get_rows(node)
        labels = self.dataset.target.values[rows].astype(np.intp) if classes else np.zeros_like(rows)
        return np.bincount(labels, self.sample_counts[rows], len(classes) if classes else 1)
