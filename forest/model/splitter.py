"""The exact best split of every node, on one feature each.

With the samples sorted by node and value, prefix sums of their labels give both sides of any split by subtraction.
"""

from dataclasses import dataclass

import numpy as np

from forest.model.arrays import BoolArray, FloatArray, IntArray, WordArray, find_true
from forest.model.criterion import SearchCriterion
from forest.model.features import FeatureMatrix, FeatureRanks
from forest.model.frontier import Frontier, LeftChildren, SampleGroups, SortedSamples
from forest.model.tree import MISSING_THRESHOLD

NO_SPLIT = -np.inf


@dataclass(eq=False)
class Splits:
    """One split per element. Where `proxy_improvement` is NO_SPLIT, the other fields are undefined."""

    proxy_improvement: FloatArray
    feature: IntArray
    threshold: FloatArray
    missing_go_to_left: BoolArray
    left_sums: WordArray
    n_left: IntArray

    def take(self, indices: IntArray) -> "Splits":
        return Splits(*(values.take(indices, axis=0) for values in vars(self).values()))

    def put(self, indices: IntArray, other: "Splits") -> None:
        for name, values in vars(other).items():
            getattr(self, name)[indices] = values


@dataclass(eq=False)
class _Candidates:
    """Candidate splits, sorted by node and rank. Each lies at the end of a run of equal values."""

    children: LeftChildren
    left_sums: WordArray
    proxy_improvement: FloatArray
    missing_start: IntArray | None = None  # of each node; None if X has no missing values
    adds_missing: BoolArray | None = None  # whether the left child holds the missing values as well as its range


@dataclass(eq=False)
class Splitter:
    X: FeatureMatrix
    ranks: FeatureRanks
    criterion: SearchCriterion
    groups: SampleGroups
    min_samples_leaf: int
    min_leaf_count: float

    def find_best_splits(
        self, frontier: Frontier, feature: IntArray, to_exceed: FloatArray | float | None = None
    ) -> tuple[IntArray, Splits]:
        """Each node's best split on its element of `feature`. The lowest threshold wins a tie.

        Returns the nodes whose proxy improvement is above `to_exceed`, or all nodes, and their splits.
        """
        # The best split never separates two samples of one class (Fayyad and Irani, 1992), unless it has to
        # satisfy a minimum leaf size or to isolate a category.
        exhaustive = self.min_samples_leaf > 1 or self.min_leaf_count > 0 or self.X.has_categories
        candidates = self._find_candidates(frontier, feature, exhaustive)
        first, improvement = candidates.children.node_bounds[:-1], candidates.proxy_improvement
        maximum = np.maximum.reduceat(improvement, first)
        nodes = np.arange(len(first)) if to_exceed is None else find_true(maximum > to_exceed)
        tied = find_true(improvement == candidates.children.broadcast(maximum))
        lowest = tied.take(tied.searchsorted(first.take(nodes)))
        return nodes, self._make_splits(frontier, candidates, lowest, nodes, feature)

    def find_all_splits(self, frontier: Frontier, feature: IntArray) -> Splits:
        """Every valid split, for showing the search."""
        candidates = self._find_candidates(frontier, feature, exhaustive=True)
        valid = find_true(candidates.proxy_improvement > NO_SPLIT)
        node = candidates.children.broadcast(np.arange(len(feature))).take(valid)
        return self._make_splits(frontier, candidates, valid, node, feature)

    def _find_candidates(self, frontier: Frontier, feature: IntArray, exhaustive: bool) -> _Candidates:
        ranks = self.ranks.columns.take(self.X.get_flat_indices(feature, frontier.broadcast, frontier.sample))
        samples = SortedSamples(frontier, ranks, self.ranks.missing_rank, self.groups)
        stop = samples.find_run_stops(exhaustive)  # (n_candidates,)
        children = LeftChildren(samples, stop.searchsorted(samples.node_bounds, side="right"), None, stop)

        # The left child is the range [start, stop): all values up to a threshold, or one category.
        missing_start = None
        if self.X.has_categories or self.X.has_missing:
            start = children.broadcast(samples.node_start)
            if self.X.has_categories:
                run_start = np.concatenate([[0], stop[:-1]])
                start = np.where(children.broadcast(self.X.is_categorical.take(feature)), run_start, start)
            if self.X.has_missing:
                # Missing values sort last in their node. One candidate sends only them left.
                missing_start = samples.find_rank(self.ranks.missing_rank)  # (n_nodes,)
                first_missing = children.broadcast(missing_start)
                start = np.where(stop > first_missing, first_missing, start)
            children.start = start

        candidates = self._score_splits(frontier, children)
        if children.start is None:  # only each node's last candidate has an empty child
            candidates.proxy_improvement[children.node_bounds[1:] - 1] = NO_SPLIT
        if missing_start is not None:
            self._assign_missing(candidates, frontier, feature, missing_start)
        return candidates

    def _score_splits(self, frontier: Frontier, children: LeftChildren) -> _Candidates:
        left_sums = children.sum_children(children.samples.sums_before)
        right_sums = children.broadcast(frontier.label_sums)
        right_sums -= left_sums
        with np.errstate(invalid="ignore"):  # an empty child divides 0 by 0, and is rejected afterwards
            improvement = self.criterion.score_splits(left_sums, right_sums, children)
        if self.min_samples_leaf > 1 or children.start is not None:
            n_left = children.count_samples()
            n_smaller = np.minimum(n_left, children.broadcast(frontier.n_node_samples) - n_left)
            improvement[find_true(n_smaller < self.min_samples_leaf)] = NO_SPLIT
        if self.min_leaf_count:
            smaller_count = np.minimum(*map(self.criterion.get_count, (left_sums, right_sums)))
            improvement[smaller_count < self.min_leaf_count] = NO_SPLIT
        return _Candidates(children, left_sums, improvement)

    def _assign_missing(
        self, candidates: _Candidates, frontier: Frontier, feature: IntArray, missing_start: IntArray
    ) -> None:
        """Move each node's missing values to the left child where that scores better."""
        children, improvement = candidates.children, candidates.proxy_improvement
        has_missing = children.broadcast(missing_start < children.samples.node_stop)
        index = find_true(has_missing & (children.stop <= children.broadcast(missing_start)))
        candidates.missing_start, candidates.adds_missing = missing_start, np.zeros(len(improvement), bool)
        if len(index) == 0:
            return
        children = children.add_missing(index, missing_start)
        # A threshold at the largest value duplicates the split that isolates the missing values.
        is_numeric = children.broadcast(~self.X.is_categorical.take(feature))
        improvement[index[is_numeric & (children.stop == children.broadcast(missing_start))]] = NO_SPLIT

        with_missing = self._score_splits(frontier, children)
        better = find_true(with_missing.proxy_improvement > improvement.take(index))
        index = index.take(better)
        candidates.adds_missing[index] = True
        candidates.left_sums[index] = with_missing.left_sums.take(better, axis=0)
        improvement[index] = with_missing.proxy_improvement.take(better)

    def _make_splits(
        self, frontier: Frontier, candidates: _Candidates, selected: IntArray, node: IntArray, feature: IntArray
    ) -> Splits:
        """Convert the selected candidates' ranges to thresholds. `node` is of each of them; `feature` is (n_nodes,)."""
        children, samples, feature = candidates.children, candidates.children.samples, feature.take(node)
        start = samples.node_start.take(node) if children.start is None else children.start.take(selected)
        stop = children.stop.take(selected)
        value = self.ranks.get_values(feature, samples.get_rank(stop - 1))
        threshold = compute_midpoint(value, self.ranks.get_values(feature, samples.get_rank(stop)))
        if self.X.has_categories:
            threshold = np.where(self.X.is_categorical.take(feature), value, threshold)

        n_left = samples.count_samples(start, stop)
        # A value that is missing only at prediction time goes to the larger child.
        missing_go_to_left = 2 * n_left > frontier.n_node_samples.take(node)
        if candidates.missing_start is not None and candidates.adds_missing is not None:
            adds_missing, isolates_missing = candidates.adds_missing.take(selected), np.isnan(value)
            threshold[isolates_missing] = MISSING_THRESHOLD
            n_missing = samples.count_samples(candidates.missing_start, samples.node_stop).take(node)
            missing_go_to_left = np.where(n_missing > 0, adds_missing | isolates_missing, missing_go_to_left)
            n_left += n_missing * adds_missing
        improvement = candidates.proxy_improvement.take(selected)
        left_sums = candidates.left_sums.take(selected, axis=0)
        return Splits(improvement, feature, threshold, missing_go_to_left, left_sums, n_left)


def compute_midpoint(low: FloatArray, high: FloatArray) -> FloatArray:
    """A threshold with low <= threshold < high, even for huge or adjacent floats."""
    middle = low * 0.5 + high * 0.5
    return np.where(middle < high, middle, low)
