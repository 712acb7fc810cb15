"""Gini impurity and entropy at a cost that does not depend on the number of classes.

Both score a child by a sum of one term per class: count ** 2, or count * log(count). Moving one sample from the
right child to the left changes only its own class's term. So prefix sums of those changes give every split's sums.
The terms are integers, so a split has exactly the score that its class counts would give.
"""

from dataclasses import dataclass

import numpy as np

from forest.model.arrays import BoolArray, FloatArray, IntArray, WordArray, find_true
from forest.model.criterion import Gini, NodeStatistics, SearchCriterion
from forest.model.frontier import Frontier, LeftChildren, SampleGroups, compute_prefix_sums

# Up to this many classes, adding their packed counts is faster.
_MAX_PACKED_CLASSES = 9


def select_search_criterion(criterion: SearchCriterion) -> SearchCriterion:
    """`criterion`, or an equivalent that is faster for its number of classes."""
    if isinstance(criterion, Gini) and criterion.n_classes > _MAX_PACKED_CLASSES:
        return IncrementalCriterion(criterion)
    return criterion


@dataclass(frozen=True, eq=False)
class IncrementalCriterion:
    """Its label sums are a single word: the count of all classes together."""

    base: Gini

    def group_samples(self, sample: IntArray, weights: np.ndarray) -> SampleGroups:
        group, counts, label_shift = self.base.assign_groups(sample, weights)
        return SampleGroups(group, counts.astype(np.uint64)[:, None], label_shift)

    def get_count(self, label_sums: WordArray) -> FloatArray:
        return label_sums[:, 0].view(np.int64).astype(np.float64)

    def summarize_nodes(self, frontier: Frontier, groups: SampleGroups) -> NodeStatistics:
        n_classes, n_nodes = self.base.n_classes, len(frontier.n_node_samples)
        cell = self.base.y.take(frontier.sample) * n_nodes + frontier.node
        counts = np.bincount(cell, self.get_count(groups.label_sums.take(frontier.group, axis=0)), n_classes * n_nodes)
        return self.base.summarize_counts(counts.astype(np.float64, copy=False).reshape(n_classes, n_nodes))

    def rescale_nodes(self, frontier: Frontier, groups: SampleGroups, statistics: NodeStatistics) -> None:
        """Class counts are exact."""

    def score_splits(self, left: WordArray, right: WordArray, children: LeftChildren) -> FloatArray:
        left_terms, right_terms = self._sum_terms(children)
        return self.base.combine_terms(left_terms, right_terms, self.get_count(left), self.get_count(right))

    def _sum_terms(self, children: LeftChildren) -> tuple[FloatArray, FloatArray]:
        """The sums of the class terms in each left child and in its sibling."""
        samples = children.samples
        # Ordered by class, the samples of one class in one node are adjacent. They form a *cell*.
        position, starts_cell = samples.sort_by_label()
        counts = samples.label_sums[:, 0].view(np.int64).take(position)
        counts_before = compute_prefix_sums(counts)
        cell_start = find_true(starts_cell)
        cell, cell_node = _number_segments(starts_cell), samples.get_node(position.take(cell_start))
        cell_bounds = counts_before.take(np.append(cell_start, len(position)))
        cell_total, cell_missing = np.diff(cell_bounds), np.zeros(len(cell_start), np.int64)

        # The count of each sample's class in the left child, just before that sample joins it.
        if children.start is None:
            left_count = counts_before[:-1] - cell_bounds.take(cell)
        else:  # the count restarts with each category
            starts_range = np.zeros(len(position), bool)
            starts_range[children.start] = True
            starts_segment = starts_cell | np.diff(_number_segments(starts_range).take(position), prepend=0).astype(
                bool
            )
            segment_origin = counts_before.take(find_true(starts_segment))
            left_count = counts_before[:-1] - segment_origin.take(_number_segments(starts_segment))
        if children.missing_start is not None:
            is_missing = position >= children.missing_start.take(cell_node).take(cell)
            cell_missing = np.add.reduceat(counts * is_missing, cell_start)
            left_count += cell_missing.take(cell)
            left_count[is_missing] = 0  # no range holds these, but they must not exceed their cell's total
        right_count = cell_total.take(cell) - left_count

        # Weighted terms overflow 64 bits, so each node scales its own.
        node_scale = cell_scale = scale = None
        if self.base.weight_exponent is not None:
            node_terms = self.base.compute_terms(np.bincount(cell_node, cell_total))
            node_scale = np.ldexp(1.0, 61 - np.frexp(node_terms)[1])
            cell_scale = node_scale.take(cell_node)
            scale = cell_scale.take(cell)

        def sum_child_terms(cell_counts: np.ndarray, before: np.ndarray, after: np.ndarray) -> FloatArray:
            """From the child's counts before any sample has moved, and before and after each move."""
            initial = np.zeros(len(samples.node_start), np.int64)
            np.add.at(initial, cell_node, self._compute_terms(cell_counts, cell_scale))
            change = np.empty(len(position), np.int64)
            change[position] = self._compute_terms(after, scale) - self._compute_terms(before, scale)
            sums = children.sum_ranges(compute_prefix_sums(change), initial)
            terms: FloatArray = sums.astype(np.float64) if node_scale is None else sums / children.broadcast(node_scale)
            return terms

        return (
            sum_child_terms(cell_missing, left_count, left_count + counts),
            sum_child_terms(cell_total - cell_missing, right_count, right_count - counts),
        )

    def _compute_terms(self, counts: np.ndarray, scale: FloatArray | None) -> np.ndarray:
        terms = self.base.compute_terms(counts) if scale is None else self.base.compute_terms(counts * 1.0) * scale
        return terms.astype(np.int64, copy=False)


def _number_segments(is_start: BoolArray) -> IntArray:
    """The index of each element's segment."""
    index = is_start.astype(np.intp)
    index[0] = 0
    return index.cumsum(out=index)
