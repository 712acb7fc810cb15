"""Scoring splits one sample at a time must choose the splits that class counts choose."""

import numpy as np
import pytest

from forest.model import incremental
from forest.model.ensemble import fit_forest
from forest.model.features import FeatureMatrix
from forest.model.forest_params import ForestParams
from forest.model.tasks import ClassificationTask


@pytest.mark.parametrize("seed", range(36))
def test_incremental_and_packed_criteria_build_same_trees(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    n_samples, n_classes = int(rng.choice([30, 300, 1500])), int(rng.choice([2, 9, 26, 300]))
    is_categorical = (rng.random(4) < 0.5) & (seed % 3 == 0)
    numbers = rng.normal(size=(n_samples, 4)).round(int(rng.choice([0, 2])))
    X = np.where(is_categorical, rng.integers(0, 5, numbers.shape), numbers)
    y = (3 * X[:, 0] + rng.integers(0, n_classes // 3 + 2, n_samples)).astype(np.intp) % n_classes
    X[rng.random(X.shape) < 0.15 * (seed % 2)] = np.nan
    criterion = str(rng.choice(["gini", "entropy"]))
    # Small integer weights keep the Gini sums exact on both paths, so even ties agree.
    weights = rng.integers(1, 6, n_samples) * 1.0 if criterion == "gini" and seed % 4 < 2 else None
    task = ClassificationTask(y, n_classes, sample_weight=weights)
    params = ForestParams(3, 2, n_samples, 7, min_samples_leaf=int(rng.choice([1, 1, 4])), criterion=criterion)

    def build_trees(max_packed_classes):
        monkeypatch.setattr(incremental, "_MAX_PACKED_CLASSES", max_packed_classes)
        return list(map(fit_forest(FeatureMatrix(X, is_categorical), task, params).get_tree, range(3)))

    for actual, expected in zip(build_trees(0), build_trees(1000), strict=True):
        for name in ("feature", "threshold", "missing_go_to_left", "weighted_n_node_samples", "impurity", "value"):
            np.testing.assert_array_equal(getattr(actual, name), getattr(expected, name))
