"""Building trees: many at once, one level at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from forest.model import rng
from forest.model.arrays import IntArray, UInt64Array, find_true
from forest.model.criterion import Criterion, SearchCriterion
from forest.model.features import FeatureMatrix, FeatureRanks
from forest.model.frontier import Frontier
from forest.model.incremental import select_search_criterion
from forest.model.levels import Levels
from forest.model.splitter import NO_SPLIT, Splits, Splitter
from forest.model.tree import SplitRules, Trees
from forest.model.weights import SampleWeights


class FitProgress(NamedTuple):
    """The work done since the previous report."""

    n_trees: int = 0
    # Samples searched beyond max_features, because their node's features had no valid split. Only the data,
    # not its size, determines how many these are.
    n_retried_samples: int = 0


ProgressCallback = Callable[[FitProgress], None]


@dataclass(frozen=True, eq=False)
class TreeBuilder:
    X: FeatureMatrix
    ranks: FeatureRanks
    criterion: Criterion
    max_features: int
    max_depth: int | None
    min_samples_split: int
    min_samples_leaf: int
    min_leaf_count: float  # the smallest weight of a leaf, as label sums count it
    weights: SampleWeights | None

    def build(
        self, sample_counts: IntArray, rng_keys: UInt64Array, on_progress: ProgressCallback
    ) -> tuple[Trees, IntArray]:
        """One tree per key. `sample_counts` (n_trees, n_samples) says how often each tree drew each sample.

        Also returns the node that each sample has reached: its leaf, or the root if it was not drawn.
        """
        criterion = select_search_criterion(self.criterion)
        splitter, frontier = self.initialize_roots(self.weigh_samples(sample_counts), criterion)
        min_samples = max(self.min_samples_split, 2 * self.min_samples_leaf)
        levels = Levels(len(rng_keys))
        for depth in count():
            statistics = criterion.summarize_nodes(frontier, splitter.groups)
            levels.add_statistics(statistics)
            is_splittable = (statistics.impurity > 0) & (frontier.n_node_samples >= min_samples)
            nodes = find_true(is_splittable)
            if depth == self.max_depth or len(nodes) == 0:
                break

            on_progress(FitProgress())  # lets the caller abort
            criterion.rescale_nodes(frontier, splitter.groups, statistics)
            parents = frontier.select_nodes(is_splittable)
            splits = self._find_splits(splitter, parents, rng_keys.take(nodes), on_progress)
            has_split = splits.proxy_improvement > NO_SPLIT
            if not has_split.all():  # samples that no feature separates
                if not has_split.any():
                    break
                parents, nodes = parents.select_nodes(has_split), nodes[has_split]
                splits = splits.take(find_true(has_split))

            rules = SplitRules(splits.feature, splits.threshold, splits.missing_go_to_left)
            levels.add_leaf_samples(frontier, nodes)
            levels.add_splits(nodes, rules)
            goes_right = rules.evaluate_rules(self.X, parents.broadcast, parents.sample)
            frontier = parents.split_nodes(goes_right, splits.left_sums, splits.n_left)
            rng_keys = derive_child_keys(rng_keys.take(nodes)).T.ravel()  # all left, then all right
        levels.add_leaf_samples(frontier, split_nodes=np.empty(0, np.intp))
        trees = levels.concatenate()
        return trees, levels.locate_samples(trees, self.X.n_samples)

    def weigh_samples(self, sample_counts: IntArray) -> np.ndarray:
        """Each sample's bootstrap count times its weight: (n_trees, n_samples)."""
        return sample_counts if self.weights is None else self.weights.apply(sample_counts)

    def initialize_roots(
        self, weights: np.ndarray, criterion: SearchCriterion | None = None
    ) -> tuple[Splitter, Frontier]:
        """One node for each row of `weights`, as `weigh_samples` gives them, with the samples of positive weight."""
        criterion = criterion or self.criterion
        flat_index = find_true(weights.ravel() > 0)
        start = flat_index.searchsorted(np.arange(len(weights) + 1) * self.X.n_samples)
        n_node_samples = start[1:] - start[:-1]
        sample = flat_index - (np.arange(len(weights)) * self.X.n_samples).repeat(n_node_samples)
        groups = criterion.group_samples(sample, weights.take(flat_index))
        entry_sums = groups.label_sums.take(groups.group, axis=0)
        label_sums = np.add.reduceat(entry_sums, start[:-1], dtype=entry_sums.dtype)
        splitter = Splitter(self.X, self.ranks, criterion, groups, self.min_samples_leaf, self.min_leaf_count)
        return splitter, Frontier(label_sums, n_node_samples, sample, groups.group.astype(np.uint32))

    def sample_features(self, rng_keys: UInt64Array, get_best_feature: Callable[[], IntArray]) -> Iterator[IntArray]:
        """The features in the order that each node tries them: one (n_nodes,) array at a time.

        Each draw after the first excludes the node's best feature so far. Once that has changed, a draw can repeat
        an earlier one. Shared links depend on this order.
        """
        n_features = self.X.n_features
        if self.max_features == n_features:  # deterministic, so that ties do not depend on the seed either
            yield from (np.full(len(rng_keys), feature) for feature in range(n_features))
            return
        yield (rng_keys % np.uint64(n_features)).astype(np.intp)
        for other in rng.draw_permutation(~rng_keys, n_features - 1).T:
            yield other + (other >= get_best_feature())

    def _find_splits(
        self, splitter: Splitter, frontier: Frontier, rng_keys: UInt64Array, on_progress: ProgressCallback
    ) -> Splits:
        """Each node's best split among its sampled features. The feature tried first wins a tie."""
        features = self.sample_features(rng_keys, lambda: best.feature)
        best: Splits = splitter.find_best_splits(frontier, next(features))[1]
        for _ in range(1, self.max_features):
            best.put(*splitter.find_best_splits(frontier, next(features), best.proxy_improvement))

        # A node whose features had no valid split samples another.
        active = np.arange(len(rng_keys))
        for _ in range(self.max_features, self.X.n_features):
            has_no_split = best.proxy_improvement.take(active) == NO_SPLIT
            if not has_no_split.any():
                break
            active, frontier = active[has_no_split], frontier.select_nodes(has_no_split)
            on_progress(FitProgress(n_retried_samples=len(frontier.sample)))
            better, splits = splitter.find_best_splits(frontier, next(features).take(active), NO_SPLIT)
            best.put(active.take(better), splits)
        return best


def derive_child_keys(rng_keys: UInt64Array) -> UInt64Array:
    """A node's key depends only on its tree and its path: (n_nodes, 2), left then right."""
    return rng.split_keys(rng_keys, 2)
