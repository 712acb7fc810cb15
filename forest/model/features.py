"""The feature matrix X, laid out for fast lookups."""

import numpy as np

from forest.model.arrays import BoolArray, Broadcast, FloatArray, IntArray


class FeatureMatrix:
    """Numbers, category codes and NaN for missing values, stored column by column."""

    def __init__(self, values: FloatArray, is_categorical: BoolArray | None = None) -> None:
        self.n_samples, self.n_features = values.shape
        self.columns = np.ascontiguousarray(values.T)  # (n_features, n_samples)
        self.is_categorical = np.zeros(self.n_features, bool) if is_categorical is None else is_categorical
        self.has_categories = bool(self.is_categorical.any())
        self.has_missing = bool(np.isnan(self.columns).any())

    def get_flat_indices(self, feature: IntArray, broadcast: Broadcast, sample: IntArray) -> IntArray:
        """The index in `columns` of each sample's value of its node's feature. `feature` is (n_nodes,)."""
        flat_indices: IntArray = broadcast(feature * self.n_samples)
        flat_indices += sample
        return flat_indices

    def select_samples(self, samples: IntArray | slice) -> "FeatureMatrix":
        return FeatureMatrix(self.columns[:, samples].T, self.is_categorical)


class FeatureRanks:
    """Each value's rank among the distinct values of its column.

    A split only compares values, so the split search needs nothing but ranks. That is also why scaling a
    feature does not change a tree.
    """

    def __init__(self, X: FeatureMatrix) -> None:
        distinct = [np.unique(column, return_inverse=True) for column in X.columns]
        self.missing_rank = max(len(values) for values, _ in distinct)  # above every other rank
        self.columns = np.array([ranks for _, ranks in distinct], dtype=np.uint32)  # (n_features, n_samples)
        self.columns[np.isnan(X.columns)] = self.missing_rank
        self._values = np.full((X.n_features, self.missing_rank + 1), np.nan)  # (n_features, n_ranks)
        for feature, (values, _) in enumerate(distinct):
            self._values[feature, : len(values)] = values

    def get_values(self, feature: IntArray, rank: np.ndarray) -> FloatArray:
        return self._values.take(feature * (self.missing_rank + 1) + rank.astype(np.intp))
