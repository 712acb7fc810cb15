"""The nodes that a build reports for its samples must agree with a traversal of its trees."""

import numpy as np
import pytest

from forest.model.bootstrap import draw_bootstrap, make_tree_keys
from forest.model.features import FeatureMatrix
from forest.model.fitting import make_builder
from forest.model.forest_params import ForestParams
from forest.model.tasks import ClassificationTask, RegressionTask


@pytest.mark.parametrize("max_depth", [1, 3, None])
@pytest.mark.parametrize("n_classes", [None, 2, 26])
def test_build_returns_leaf_of_drawn_samples_and_root_of_others(n_classes, max_depth):
    rng = np.random.default_rng(0)
    values = rng.integers(0, 4, (300, 3)).astype(float)  # duplicate rows leave impure nodes with no valid split
    values[rng.random(values.shape) < 0.1] = np.nan
    X = FeatureMatrix(values, np.array([True, False, False]))
    task = (
        ClassificationTask(rng.integers(0, n_classes, 300), n_classes) if n_classes else RegressionTask(rng.random(300))
    )
    params = ForestParams(5, 1, 300, max_depth)
    keys = make_tree_keys(params)
    sample_counts = draw_bootstrap(params, 300, keys)

    trees, reached = make_builder(X, task, params).build(sample_counts, keys, lambda _: None)

    leaves = trees.apply(X)
    np.testing.assert_array_equal(reached, np.where(sample_counts > 0, leaves, np.arange(5)[:, None]))
    np.testing.assert_array_equal(trees.apply_from(X, reached), leaves)
