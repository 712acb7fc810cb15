"""Properties of any forest, checked on seeded random tables with ties, categories and missing values."""

from dataclasses import replace

import numpy as np
import pytest

from forest import RandomForestClassifier, RandomForestRegressor
from forest.model import bit_sets, ensemble, fitting
from forest.model.bootstrap import make_tree_keys
from forest.model.ensemble import fit_forest
from forest.model.features import FeatureMatrix
from forest.model.forest_params import ForestParams
from forest.model.importance import compute_impurity_importance, compute_permutation_importance
from forest.model.inspection import Node, repeat_split_search
from forest.model.rasterizer import SliceGrid, rasterize_forest
from forest.model.rng import PERMUTATION_STREAM, draw_integers, make_key, split_keys
from forest.model.tasks import ClassificationTask, RegressionTask

every_seed = pytest.mark.parametrize("seed", range(24))


def fit_random_forest(seed, **changes):
    rng = np.random.default_rng(seed)
    rows, columns = int(rng.choice([12, 60, 300])), int(rng.integers(2, 6))
    categorical = (rng.random(columns) < 0.4) & (seed % 3 == 0)
    X = np.where(categorical, rng.integers(0, 4, (rows, columns)), rng.normal(size=(rows, columns)).round(1))
    X[rng.random(X.shape) < 0.15 * (seed % 2)] = np.nan
    classes = int(rng.integers(2, 10))
    task = (
        RegressionTask(rng.normal(size=rows))
        if seed % 4 == 3
        else ClassificationTask(rng.integers(0, classes, rows), classes)
    )
    params = ForestParams(
        9, int(rng.integers(1, columns + 1)), rows, 6, min_samples_leaf=int(rng.choice([1, 1, 3])), seed=seed
    )
    params = replace(params, criterion=str(rng.choice(["gini", "entropy"])), **changes)
    return fit_forest(FeatureMatrix(X, categorical), task, params)


def compute_weighted_impurity(forest, rows, weights):
    """The reference implementation."""
    y, weights = forest.task.y[rows], weights[rows]
    if isinstance(forest.task, RegressionTask):
        return (weights * (y - np.average(y, weights=weights)) ** 2).sum()
    fractions = np.bincount(y, weights) / weights.sum()
    fractions = fractions[fractions > 0]
    impurity = (
        1 - (fractions**2).sum() if forest.params.criterion == "gini" else -(fractions * np.log2(fractions)).sum()
    )
    return impurity * weights.sum()


def iterate_splits(forest, rows):
    for column, categorical in zip(forest.X.columns[:, rows], forest.X.is_categorical, strict=True):
        missing = np.isnan(column)
        sides = [column == value if categorical else column <= value for value in np.unique(column[~missing])]
        for left in [missing, *sides, *(side | missing for side in sides)]:
            if min(left.sum(), (~left).sum()) >= forest.params.min_samples_leaf:
                yield rows[left], rows[~left]


@every_seed
def test_every_node_takes_best_split(seed):
    columns = fit_random_forest(seed).X.n_features
    forest = fit_random_forest(seed, n_trees=1, max_depth=4, max_features=columns)
    trees, weights = forest.get_tree(0), forest.get_sample_counts(0)
    for nodes in list(trees.apply_by_depth(forest.X))[:4]:
        for node in np.unique(nodes):
            rows = np.flatnonzero((nodes[0] == node) & (weights > 0))
            before = compute_weighted_impurity(forest, rows, weights)
            after = [
                compute_weighted_impurity(forest, a, weights) + compute_weighted_impurity(forest, b, weights)
                for a, b in iterate_splits(forest, rows)
            ]
            assert trees.weighted_n_node_samples[node] == weights[rows].sum()
            assert trees.impurity[node] * trees.weighted_n_node_samples[node] == pytest.approx(before, abs=1e-9)
            assert trees.is_leaf[node] == (not after or before < 1e-12)
            best_gain = before - min(after, default=before)
            assert trees.gain[node] * trees.weighted_n_node_samples[node] == pytest.approx(best_gain, abs=1e-6)


@every_seed
def test_bit_sets_reach_the_same_leaves(seed, monkeypatch):
    forest = fit_random_forest(seed)
    trees = forest.batches[0].trees
    expected = trees.apply(forest.X)
    monkeypatch.setattr(bit_sets, "_MAX_MEAN_NODES", np.inf)
    monkeypatch.setattr(bit_sets, "_MAX_VALUES_PER_TREE", np.inf)
    for first in (0, trees.n_trees // 2):
        assert np.array_equal(bit_sets.apply_trees(trees, forest.X, range(first, trees.n_trees)), expected[first:])


@every_seed
def test_grid_equals_prediction_even_on_thresholds(seed):
    forest = fit_random_forest(seed)
    trees, features = forest.batches[0].trees, forest.X
    xs, ys = (
        np.unique([-1, 0, 1, 2, 3, *trees.threshold[(trees.feature == axis) & np.isfinite(trees.threshold)]])
        for axis in (1, 0)
    )
    slice_grid = SliceGrid(1, xs, 0, ys, FeatureMatrix(features.columns.T[3:4], features.is_categorical))
    points = np.tile(features.columns[:, 3], (len(xs) * len(ys), 1))
    points[:, 1], points[:, 0] = np.tile(xs, len(ys)), ys.repeat(len(xs))
    grid = FeatureMatrix(points, features.is_categorical)
    tolerance = 1e-12 if isinstance(forest.task, RegressionTask) else 0

    rasterized = rasterize_forest(forest, slice_grid)
    difference = rasterized.expand(rasterized.values).reshape(-1, len(points)).T - forest.predict(grid)
    assert np.abs(difference).max() <= tolerance
    rasterized = rasterize_forest(forest, slice_grid, range(2, 5), per_tree=True)
    tree_predictions = rasterized.expand(rasterized.values)[:, 1].reshape(-1, len(points)).T
    assert np.abs(tree_predictions - forest.predict(grid, range(3, 4))).max() <= tolerance


@every_seed
def test_more_trees_leave_earlier_trees_unchanged(seed, monkeypatch):
    few = fit_random_forest(seed, n_trees=4)
    monkeypatch.setattr(fitting, "_BATCH_SIZE", 40)  # nor does it matter which trees share a batch
    monkeypatch.setattr(ensemble, "_PREDICTED_PAIRS", 40)
    many = fit_random_forest(seed)
    assert len(many.batches) > 1
    first_four = many.predict_per_tree(few.X, range(4))
    assert np.array_equal(first_four, few.predict_per_tree(few.X))


@every_seed
def test_more_depth_leaves_upper_levels_unchanged(seed):
    shallow, deep = (fit_random_forest(seed, max_depth=depth).batches[0].trees for depth in (3, 4))
    upper = shallow.level_starts[-2]
    assert np.array_equal(shallow.threshold[:upper], deep.threshold[:upper], equal_nan=True)
    assert np.array_equal(shallow.feature[:upper], deep.feature[:upper])
    assert np.array_equal(shallow.value, deep.value[: len(shallow.value)])


@every_seed
def test_oob_predictions_use_only_trees_that_missed_the_sample(seed):
    forest = fit_random_forest(seed)
    oob_mask = np.array([forest.get_sample_counts(tree) == 0 for tree in range(9)])
    tree_predictions = np.array([forest.predict(forest.X, range(tree, tree + 1)) for tree in range(9)])
    for row in range(forest.X.n_samples):
        expected = tree_predictions[oob_mask[:, row], row].mean(axis=0) if oob_mask[:, row].any() else np.nan
        assert np.allclose(forest.oob_predictions[row], expected, equal_nan=True)


@pytest.mark.parametrize("scale", [1e-8, 1e8, 2.0**-1000, 2.0**1000])
@pytest.mark.parametrize("estimator", [RandomForestClassifier, RandomForestRegressor])
def test_feature_scale_does_not_change_predictions(estimator, scale):
    rng = np.random.default_rng(0)
    X, X_test, y = rng.normal(size=(150, 4)), rng.normal(size=(200, 4)), rng.integers(0, 3, 150)
    assert np.array_equal(estimator().fit(X, y).predict(X_test), estimator().fit(X * scale, y).predict(X_test * scale))


@pytest.mark.parametrize("seed", range(8))
def test_permutation_importance_matches_reference(seed):
    forest = fit_random_forest(seed)
    features, task = forest.X, forest.task
    order = draw_integers(
        make_tree_keys(forest.params) ^ make_key(0, PERMUTATION_STREAM), features.n_samples, high=2**24
    )
    increase = np.zeros(features.n_features)
    for tree in range(forest.params.n_trees):
        rows = np.flatnonzero(forest.get_sample_counts(tree) == 0)

        def sum_loss(matrix, tree=tree, rows=rows):
            predictions = forest.predict(FeatureMatrix(matrix, features.is_categorical), range(tree, tree + 1))
            return task.compute_loss(task.get_y_pred(predictions), task.y[rows]).sum()

        for feature in range(features.n_features):
            shuffled = features.columns.T[rows]
            shuffled[:, feature] = shuffled[np.argsort(order[tree, rows], kind="stable"), feature]
            increase[feature] += sum_loss(shuffled) - sum_loss(features.columns.T[rows])
    scale = task.y.var() if isinstance(task, RegressionTask) else 1
    assert compute_permutation_importance(forest) == pytest.approx(increase / forest.oob_tree_counts.sum() / scale)


def test_features_are_sampled_uniformly_without_replacement():
    builder = replace(fit_random_forest(0).builder, X=FeatureMatrix(np.zeros((1, 5))), max_features=2)
    features = builder.sample_features(split_keys(make_key(0, "test"), 20_000)[0], lambda: first)
    first = next(features)
    order = np.array([first, *features])
    assert (np.sort(order, axis=0) == np.arange(5)[:, None]).all()
    for features in order:
        assert np.bincount(features) / 20_000 == pytest.approx([0.2] * 5, abs=0.012)


def test_repeated_search_lists_the_features_that_the_node_tried():
    rng = np.random.default_rng(0)
    forest = RandomForestRegressor(3, 5, max_features=4).fit(rng.normal(size=(300, 6)), rng.normal(size=300)).forest_
    sampled_counts = set()
    for index in range(3):
        root = Node(forest.get_tree(index))
        for node in (root.follow_path(path[1:]) for path in root.list_split_paths()):
            searches = repeat_split_search(forest, index, node)
            sampled = [search for search in searches if search.is_sampled]
            assert sorted(search.feature for search in searches) == list(range(6))
            assert max(sampled, key=lambda search: search.splits.proxy_improvement.max()).feature == node.feature
            sampled_counts.add(len(sampled))
    assert {3, 4} <= sampled_counts <= {2, 3, 4}


def test_rng_is_splitmix64():
    # The published first outputs for seed 0. Links give the same forest only while these hold.
    assert split_keys(np.zeros(1, np.uint64), 2)[0].tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@every_seed
def test_truncating_equals_fitting_smaller_forest(seed, monkeypatch):
    monkeypatch.setattr(fitting, "_BATCH_SIZE", 1000)
    fitted, superset = (
        fit_random_forest(seed, n_trees=1 + seed % 8, max_depth=1 + seed % 7),
        fit_random_forest(seed, max_depth=30),
    )
    truncated = superset.truncate(fitted.params.n_trees, fitted.params.max_depth)
    assert np.array_equal(truncated.oob_predictions, fitted.oob_predictions, equal_nan=True)
    assert np.array_equal(compute_impurity_importance(truncated), compute_impurity_importance(fitted))
    assert truncated.max_depth == fitted.max_depth


def test_progress_reports_every_tree_and_can_abort_fit(monkeypatch):
    monkeypatch.setattr(fitting, "_BATCH_SIZE", 40)
    forest, reports = fit_random_forest(0), []
    fit_forest(forest.X, forest.task, forest.params, reports.append)
    assert sum(report.n_trees for report in reports) == 9
    with pytest.raises(ZeroDivisionError):
        fit_forest(forest.X, forest.task, forest.params, lambda _: 1 / 0)
