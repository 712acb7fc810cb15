"""Impurity criteria: how mixed the labels of a node are, and so how good a split is.

The labels of a set of samples are summarized as *label sums*: a row of integer words that holds the class counts,
or the count and the sum of the targets. They are integers, so they add and subtract exactly, in any order and on
any machine. A count is a number of bootstrap draws or, with sample weights, their weight in fixed point.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from forest.model.arrays import FloatArray, IntArray, WordArray, find_true
from forest.model.frontier import Frontier, LeftChildren, SampleGroups
from forest.model.weights import WEIGHT_BITS

# A node whose targets have a standard deviation below this many fixed-point units gets a finer scale.
_MIN_RESOLUTION = 2.0**20


@dataclass(eq=False)
class NodeStatistics:
    """The fields of `Trees` that the criterion computes. A node is pure exactly when its impurity is 0."""

    weighted_n_node_samples: FloatArray
    impurity: FloatArray
    value: FloatArray


class SearchCriterion(Protocol):
    """What building a tree needs."""

    def group_samples(self, sample: IntArray, weights: np.ndarray) -> SampleGroups: ...

    def get_count(self, label_sums: WordArray) -> FloatArray: ...

    def score_splits(self, left: WordArray, right: WordArray, children: LeftChildren) -> FloatArray:
        """The *proxy improvement* of splits with these label sums, which orders one node's as their gain does."""

    def summarize_nodes(self, frontier: Frontier, groups: SampleGroups) -> NodeStatistics: ...

    def rescale_nodes(self, frontier: Frontier, groups: SampleGroups, statistics: NodeStatistics) -> None:
        """Recompute, in place, the label sums that are too coarse to compare a node's splits."""


class Criterion(SearchCriterion, Protocol):
    def compute_gain(self, left: WordArray, parent: WordArray, groups: SampleGroups) -> FloatArray:
        """The impurity decrease of each split of the one node whose label sums are `parent`."""


class Gini:
    """The probability that two samples drawn from a node differ in class: 1 - sum(p ** 2)."""

    def __init__(self, y: IntArray, n_classes: int, n_draws: int, weight_exponent: int | None = None) -> None:
        self.y = y
        self.n_classes = n_classes
        self.weight_exponent = weight_exponent
        # Several class counters are packed into a word, so that one addition updates them all.
        self.counter_dtype = np.min_scalar_type(n_draws if weight_exponent is None else 2**WEIGHT_BITS)
        n_bytes = n_classes * self.counter_dtype.itemsize
        self.word_dtype, self.n_words = np.uint32 if n_bytes <= 4 else np.uint64, -(-n_bytes // 8)

    def compute_terms(self, counts: np.ndarray) -> np.ndarray:
        """A child is scored by the sum of these over its classes."""
        terms: np.ndarray = np.square(counts)
        return terms

    def combine_terms(self, left: FloatArray, right: FloatArray, n_left: FloatArray, n_right: FloatArray) -> FloatArray:
        # left / n_left + right / n_right, with one division so that equal splits tie.
        improvement = left * n_right
        improvement += right * n_left
        improvement /= n_left * n_right
        return improvement

    def compute_impurity(self, fractions: FloatArray) -> FloatArray:
        return 1.0 - _sum_classes(fractions**2)

    def assign_groups(self, sample: IntArray, weights: np.ndarray) -> tuple[IntArray, np.ndarray, int]:
        """Each sample's group, each group's count, and the `label_shift` that gives a group's label."""
        label = self.y.take(sample)
        if self.weight_exponent is None:
            label_shift = int(weights.max()).bit_length()
            return label << label_shift | weights, np.tile(np.arange(2**label_shift), self.n_classes), label_shift
        # Number each label's distinct weights from 0.
        counts, count_index = np.unique(np.ldexp(weights, self.weight_exponent), return_inverse=True)
        pairs, pair_index = np.unique(label.astype(np.int64) * len(counts) + count_index, return_inverse=True)
        pair_label = (pairs // len(counts)).astype(np.intp)
        index_in_label = np.arange(len(pairs)) - pair_label.searchsorted(pair_label)
        label_shift = int(index_in_label.max()).bit_length()
        pair_group, group_counts = pair_label << label_shift | index_in_label, np.zeros(self.n_classes << label_shift)
        group_counts[pair_group] = counts[pairs % len(counts)]
        return pair_group.take(pair_index), group_counts, label_shift

    def group_samples(self, sample: IntArray, weights: np.ndarray) -> SampleGroups:
        group, counts, label_shift = self.assign_groups(sample, weights)
        label_sums, used = np.zeros((len(counts), self.n_words), self.word_dtype), find_true(counts > 0)
        label_sums.view(self.counter_dtype)[used, used >> label_shift] = counts.take(used)
        return SampleGroups(group, label_sums, label_shift)

    def unpack_counts(self, label_sums: WordArray) -> FloatArray:
        """(n_classes, len(label_sums))"""
        return label_sums.view(self.counter_dtype).T[: self.n_classes].astype(np.float64, order="C")

    def get_count(self, label_sums: WordArray) -> FloatArray:
        return _sum_classes(self.unpack_counts(label_sums))

    def score_splits(self, left: WordArray, right: WordArray, children: LeftChildren) -> FloatArray:
        left_counts, right_counts = self.unpack_counts(left), self.unpack_counts(right)
        left_terms = _sum_classes(self.compute_terms(left_counts))
        right_terms = _sum_classes(self.compute_terms(right_counts))
        return self.combine_terms(left_terms, right_terms, _sum_classes(left_counts), _sum_classes(right_counts))

    def compute_gain(self, left: WordArray, parent: WordArray, groups: SampleGroups) -> FloatArray:
        before, after_left, after_right = map(self._compute_weighted_impurity, (parent, left, parent - left))
        return np.maximum(before - after_left - after_right, 0.0) / self.get_count(parent)

    def summarize_nodes(self, frontier: Frontier, groups: SampleGroups) -> NodeStatistics:
        return self.summarize_counts(self.unpack_counts(frontier.label_sums))

    def summarize_counts(self, counts: FloatArray) -> NodeStatistics:
        """`counts` is (n_classes, n_nodes)."""
        count = _sum_classes(counts)
        fractions, weight = counts / count, _convert_to_weight(count, self.weight_exponent)
        return NodeStatistics(weight, self.compute_impurity(fractions), np.ascontiguousarray(fractions.T))

    def rescale_nodes(self, frontier: Frontier, groups: SampleGroups, statistics: NodeStatistics) -> None:
        """Class counts are exact."""

    def _compute_weighted_impurity(self, label_sums: WordArray) -> FloatArray:
        counts = self.unpack_counts(label_sums)
        return self.compute_impurity(counts / _sum_classes(counts)) * _sum_classes(counts)


class Entropy(Gini):
    """The bits needed to encode a sample's class: -sum(p * log2(p))."""

    def __init__(self, y: IntArray, n_classes: int, n_draws: int, weight_exponent: int | None = None) -> None:
        super().__init__(y, n_classes, n_draws, weight_exponent)
        self._table = _compute_n_log_n(np.arange(n_draws + 1.0)) if weight_exponent is None else None

    def compute_terms(self, counts: np.ndarray) -> np.ndarray:
        return _compute_n_log_n(counts) if self._table is None else self._table.take(counts.astype(np.intp, copy=False))

    def combine_terms(self, left: FloatArray, right: FloatArray, n_left: FloatArray, n_right: FloatArray) -> FloatArray:
        improvement: FloatArray = (left - self.compute_terms(n_left)) + (right - self.compute_terms(n_right))
        return improvement

    def compute_impurity(self, fractions: FloatArray) -> FloatArray:
        return _sum_classes(fractions * np.log2(1 / np.where(fractions > 0, fractions, 1.0)))


class SquaredError:
    """The variance of a node's targets."""

    def __init__(self, y: FloatArray, n_draws: int, weight_exponent: int | None = None) -> None:
        self.y = y
        self.weight_exponent = weight_exponent
        # Centered, so that a large common offset costs no precision; then scaled as far as the sums allow.
        self.centered = y - np.median(y)
        self.target_bits = 62 - (n_draws.bit_length() if weight_exponent is None else WEIGHT_BITS)
        self.exponent = self.target_bits - int(np.frexp(np.abs(self.centered).max())[1])

    def group_samples(self, sample: IntArray, weights: np.ndarray) -> SampleGroups:
        counts = (weights if self.weight_exponent is None else np.ldexp(weights, self.weight_exponent)).astype(np.int64)
        target_sums = self._multiply_targets(counts, np.ldexp(self.centered, self.exponent).take(sample))
        label_sums = np.column_stack([counts, target_sums]).view(np.uint64)
        return SampleGroups(np.arange(len(sample)), label_sums, 0, np.full(len(sample), self.exponent))

    def get_count(self, label_sums: WordArray) -> FloatArray:
        return label_sums[:, 0].astype(np.float64)

    def score_splits(self, left: WordArray, right: WordArray, children: LeftChildren | None = None) -> FloatArray:
        n_left, sum_left = left.view(np.int64).T.astype(np.float64, order="C")
        n_right, sum_right = right.view(np.int64).T.astype(np.float64, order="C")
        improvement: FloatArray = (sum_left * n_right - sum_right * n_left) ** 2 / (n_left * n_right)
        return improvement

    def compute_gain(self, left: WordArray, parent: WordArray, groups: SampleGroups) -> FloatArray:
        assert groups.exponent is not None
        improvement = self.score_splits(left, parent - left)
        return np.ldexp(improvement / float(parent[0, 0]) ** 2, -2 * int(groups.exponent[0]))

    def summarize_nodes(self, frontier: Frontier, groups: SampleGroups) -> NodeStatistics:
        node, weight, target = frontier.node, frontier.label_sums[:, 0].astype(np.float64), self.y.take(frontier.sample)
        # Measured from one of the node's own targets, equal targets give their exact mean and zero variance.
        origin = np.empty(len(weight))
        origin[node] = target
        offset = target - origin.take(node)
        unit = 1.0 if self.weight_exponent is None else 2.0**-WEIGHT_BITS  # so that weighted squares cannot overflow
        weighted_offset = offset * unit * groups.label_sums[:, 0].take(frontier.group)
        mean = np.bincount(node, weighted_offset) / (weight * unit)
        variance = np.bincount(node, weighted_offset * offset) / (weight * unit) - mean**2
        return NodeStatistics(_convert_to_weight(weight, self.weight_exponent), variance, (origin + mean)[:, None])

    def rescale_nodes(self, frontier: Frontier, groups: SampleGroups, statistics: NodeStatistics) -> None:
        """One huge target or weight makes the common scale too coarse for the others, so their nodes get their own."""
        std = np.sqrt(np.maximum(statistics.impurity, 0))
        resolution, target_bits = np.ldexp(std, self.exponent), np.full(len(std), self.target_bits, np.int32)
        if self.weight_exponent is not None:
            weight = frontier.label_sums[:, 0].astype(np.float64)
            resolution, target_bits = resolution * weight / frontier.n_node_samples, 62 - np.frexp(weight)[1]
        is_coarse = (std > 0) & (resolution < _MIN_RESOLUTION)
        if not is_coarse.any():
            return
        entries = find_true(frontier.broadcast(is_coarse))
        node, group = frontier.node.take(entries), frontier.group.take(entries)
        centered = self.y.take(frontier.sample.take(entries)) - statistics.value[node, 0]
        max_deviation = np.zeros(len(std))
        np.maximum.at(max_deviation, node, np.abs(centered))
        assert groups.exponent is not None
        groups.exponent[group] = exponent = (target_bits - np.frexp(max_deviation)[1]).take(node)
        group_sums, node_sums = groups.label_sums.view(np.int64), frontier.label_sums.view(np.int64)
        group_sums[group, 1] = self._multiply_targets(group_sums[group, 0], np.ldexp(centered, exponent))
        node_sums[is_coarse, 1] = 0
        np.add.at(node_sums[:, 1], node, group_sums[group, 1])

    def _multiply_targets(self, counts: np.ndarray, targets: FloatArray) -> np.ndarray:
        """As integers. A weight in fixed point leaves few bits to the target, so there the product is rounded."""
        is_weighted = self.weight_exponent is not None
        products: np.ndarray = np.round(counts * targets if is_weighted else targets).astype(np.int64)
        return products if is_weighted else counts * products


def _convert_to_weight(count: FloatArray, weight_exponent: int | None) -> FloatArray:
    return count if weight_exponent is None else np.ldexp(count, -weight_exponent)


def _compute_n_log_n(n: FloatArray) -> FloatArray:
    """Machines differ in a logarithm's last digit. Scaled and rounded, they agree."""
    return n * np.round(np.log2(np.maximum(n, 1)) * 2.0**28)


def _sum_classes(values: FloatArray) -> FloatArray:
    """The sum over axis 0, in a fixed order, so that every machine rounds alike."""
    total: FloatArray = values[0]
    for index in range(1, len(values)):  # iterating over an array ends with an exception, which is slow
        total = total + values[index]
    return total
