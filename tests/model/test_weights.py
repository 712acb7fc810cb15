"""Sample and class weights enter the impurity and the leaves, and leave the bootstrap alone."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import ensemble, metrics

from forest import RandomForestClassifier, RandomForestRegressor, load_data
from forest.model.ensemble import fit_forest
from forest.model.inspection import Node, compute_neighbor_weights, repeat_split_search
from tests.model.test_against_sklearn import DETERMINISTIC_TREE, make_dataset

WEIGHTS = np.random.default_rng(0).exponential(size=400) * (np.arange(400) % 9 > 0)
LIMITS = {"max_depth": 4, "min_samples_leaf": 20, "random_state": 0, **DETERMINISTIC_TREE}


def make_skewed_dataset(n_classes):
    X, _, signal = make_dataset(n_classes)
    return X, np.digitize(signal, np.quantile(signal, np.linspace(0, 1, n_classes + 1)[1:-1] ** 0.4))


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("n_classes", [2, 3, 11])
@pytest.mark.parametrize("class_weight", [None, "balanced", "balanced_subsample", {0: 0.3, 1: 7}], ids=str)
@pytest.mark.parametrize("sample_weight", [None, WEIGHTS], ids=["unweighted", "weighted"])
def test_classifier_matches_sklearn(criterion, n_classes, class_weight, sample_weight):
    X, y = make_skewed_dataset(n_classes)
    parameters = {"criterion": criterion, "class_weight": class_weight, **LIMITS}
    model = RandomForestClassifier(**parameters).fit(X, y, sample_weight)
    reference = ensemble.RandomForestClassifier(**parameters).fit(X, y, sample_weight)
    assert model.predict_proba(X[WEIGHTS > 0]) == pytest.approx(reference.predict_proba(X[WEIGHTS > 0]))
    assert model.feature_importances_ == pytest.approx(reference.feature_importances_)


@pytest.mark.parametrize(
    "limits", [{}, {"max_leaf_nodes": 6}, {"ccp_alpha": 0.05}, {"min_weight_fraction_leaf": 0.13}], ids=str
)
@pytest.mark.parametrize("scale", [1, 1e-100, 1e100])
def test_regressor_matches_sklearn_at_any_weight_scale(limits, scale):
    X, _, y = make_dataset(1)
    model = RandomForestRegressor(**LIMITS, **limits).fit(X, y, WEIGHTS * scale)
    reference = ensemble.RandomForestRegressor(**LIMITS, **limits).fit(X, y, WEIGHTS)
    assert model.predict(X) == pytest.approx(reference.predict(X))
    assert model.feature_importances_ == pytest.approx(reference.feature_importances_)
    assert model.score(X, y, WEIGHTS[::-1]) == pytest.approx(reference.score(X, y, WEIGHTS[::-1]))


@pytest.mark.parametrize("target_scale", [1, 1e140])
def test_huge_weight_does_not_blur_the_other_samples(target_scale):
    X = np.linspace(0, 1, 400)[:, None]
    y, weights = np.sin(6 * X[:, 0]) * target_scale, np.where(np.arange(400) == 0, 1e11, 1)
    model = RandomForestRegressor(max_depth=None, **DETERMINISTIC_TREE).fit(X, y, weights)
    assert np.array_equal(model.predict(X), y)


@pytest.mark.parametrize("n_classes", [2, 30])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_min_weight_fraction_leaf_matches_sklearn(n_classes, class_weight):
    X, y = make_skewed_dataset(n_classes)
    parameters = LIMITS | {"min_weight_fraction_leaf": 0.17, "class_weight": class_weight, "max_depth": 2}
    model, reference = RandomForestClassifier(**parameters), ensemble.RandomForestClassifier(**parameters)
    assert model.fit(X, y).predict_proba(X) == pytest.approx(reference.fit(X, y).predict_proba(X))


def test_classifier_score_is_weighted():
    X, y = make_skewed_dataset(3)
    model = RandomForestClassifier(max_depth=2).fit(X, y)
    assert model.score(X, y, WEIGHTS) == pytest.approx(
        metrics.accuracy_score(y, model.predict(X), sample_weight=WEIGHTS)
    )


def test_zero_weight_removes_sample_and_all_trees_predict_it():
    X, _, y = make_dataset(2)
    kept = WEIGHTS > 0
    model, expected = RandomForestRegressor().fit(X, y, kept), RandomForestRegressor().fit(X[kept], y[kept])
    assert np.array_equal(model.oob_prediction_[kept], expected.oob_prediction_)
    assert np.array_equal(model.oob_prediction_[~kept], expected.predict(X[~kept]))


@pytest.mark.parametrize("class_weight", ["balanced", "balanced_subsample"])
def test_rare_class_oob_recall_estimates_test_recall(class_weight):
    X, y, *_ = load_data(dataset="imbalanced", points=3000)
    X_test, y_test, *_ = load_data(dataset="imbalanced", points=10_000, seed=1)
    plain = RandomForestClassifier(max_depth=4).fit(X, y)
    model = RandomForestClassifier(max_depth=4, class_weight=class_weight).fit(X, y)
    assert np.array_equal(model.forest_.oob_tree_counts, plain.forest_.oob_tree_counts)
    plain_recall, oob_recall = (m.oob_decision_function_[y == 1].argmax(axis=1).mean() for m in (plain, model))
    assert oob_recall == pytest.approx(model.predict(X_test[y_test == 1]).mean(), abs=0.08)
    assert oob_recall > plain_recall + 0.3


def test_balanced_subsample_balances_each_root():
    forest = RandomForestClassifier(5, class_weight="balanced_subsample").fit(*make_skewed_dataset(3)).forest_
    for tree in map(forest.get_tree, range(5)):
        assert tree.value[0] == pytest.approx([1 / 3] * 3)
        assert tree.weighted_n_node_samples[0] == pytest.approx(400)


@pytest.mark.parametrize("n_classes", [0, 2, 11])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_inspection_and_truncation_follow_the_weights(n_classes, criterion):
    if n_classes:
        X, y = make_skewed_dataset(n_classes)
        model = RandomForestClassifier(9, 4, None, criterion=criterion, class_weight="balanced_subsample")
    else:
        (X, _, y), model = make_dataset(1), RandomForestRegressor(9, 4, None)
    forest = model.fit(X, y, WEIGHTS).forest_
    query = forest.X.select_samples(slice(1))
    neighbor_mean = compute_neighbor_weights(forest, query) @ forest.task.encode_targets()
    assert neighbor_mean == pytest.approx(forest.predict(query)[0], abs=1e-9)
    node = Node(forest.get_tree(3)).follow_path("n")
    best_gain = max(search.gains.max() for search in repeat_split_search(forest, 3, node))
    assert best_gain == pytest.approx(node.tree.gain[node.index])
    fitted = fit_forest(forest.X, forest.task, replace(forest.params, n_trees=2, max_depth=3))
    assert np.array_equal(forest.truncate(2, 3).predict(forest.X), fitted.predict(forest.X))


@pytest.mark.parametrize(
    ("class_weight", "sample_weight", "message"),
    [
        (None, [1, -1], "sample_weight must lie between"),
        (None, [1, np.nan], "sample_weight must lie between"),
        (None, [1, 1, 1], r"sample_weight must have shape \(2,\)"),
        (None, ["a", "b"], "sample_weight must contain only numbers"),
        ("even", None, "class_weight must be"),
        ({"cat": -1}, None, "class_weight must lie between"),
        ({"Cat": 2}, None, "class_weight has the key 'Cat'"),
        ({"cat": 0}, [1, 0], "must not be zero everywhere"),
    ],
)
def test_invalid_weights_are_named(class_weight, sample_weight, message):
    with pytest.raises(ValueError, match=message):
        RandomForestClassifier(class_weight=class_weight).fit([[0], [1]], ["cat", "dog"], sample_weight)
