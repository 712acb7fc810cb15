"""Pruned trees must equal scikit-learn's, and a pruned forest the forest fitted with the same parameters."""

import heapq
from dataclasses import replace

import numpy as np
import pytest
from sklearn import tree

from forest import RandomForestClassifier, RandomForestRegressor
from forest.model.ensemble import fit_forest
from forest.model.staged import score_test_stages, score_training_stages
from tests.model.test_against_sklearn import DETERMINISTIC_TREE, make_dataset

LIMITS = [
    {"max_leaf_nodes": 2},
    {"max_leaf_nodes": 7},
    {"max_leaf_nodes": 16},
    {"max_leaf_nodes": 10**30, "max_depth": 3},
    {"max_leaf_nodes": 11, "max_depth": 4},
    {"ccp_alpha": 0.011},
    {"ccp_alpha": 0.011, "max_depth": 3},
    {"ccp_alpha": 9.0},
    {"ccp_alpha": 0.013, "max_leaf_nodes": 12},
    {"ccp_alpha": 0.013, "max_leaf_nodes": 12, "max_depth": 4},
]


def fit_pair(criterion, seed, **limits):
    """Our tree and scikit-learn's. A minimum leaf size avoids the ties that the two would break differently."""
    X, y, signal = make_dataset(seed, n_samples=800)
    limits = {"max_depth": None, "min_samples_leaf": 25, "criterion": criterion} | limits
    is_regression = criterion == "squared_error"
    y = signal if is_regression else y
    model = (RandomForestRegressor if is_regression else RandomForestClassifier)(**DETERMINISTIC_TREE, **limits)
    limits["max_leaf_nodes"] = min(limits["max_leaf_nodes"], len(y)) if "max_leaf_nodes" in limits else None
    reference = (tree.DecisionTreeRegressor if is_regression else tree.DecisionTreeClassifier)(random_state=0, **limits)
    return model.fit(X, y), reference.fit(X, y), X, y


def count_leaves(forest):
    return [int(forest.get_tree(index).is_leaf.sum()) for index in range(forest.params.n_trees)]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("limits", LIMITS, ids=str)
def test_pruned_tree_matches_sklearn(criterion, limits):
    model, reference, X, _ = fit_pair(criterion, 1, **limits)
    method = "predict" if criterion == "squared_error" else "predict_proba"
    assert count_leaves(model.forest_) == [reference.get_n_leaves()]
    assert getattr(model, method)(X) == pytest.approx(getattr(reference, method)(X))
    assert model.feature_importances_ == pytest.approx(reference.feature_importances_)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("limits", [{}, {"max_leaf_nodes": 9}], ids=str)
def test_effective_alphas_match_sklearn(criterion, limits):
    model, reference, X, y = fit_pair(criterion, 2, **limits)
    alphas = model.forest_.compute_effective_alphas()
    assert alphas == pytest.approx(reference.cost_complexity_pruning_path(X, y).ccp_alphas)


def test_each_effective_alpha_removes_a_split():
    X, _, y = make_dataset(3, n_samples=60)
    forest = RandomForestRegressor(n_estimators=4).fit(X, y).forest_
    leaf_counts = [sum(count_leaves(forest.prune(ccp_alpha=alpha))) for alpha in forest.compute_effective_alphas()]
    assert (np.diff(leaf_counts) < 0).all()
    assert leaf_counts[-1] == 4


@pytest.mark.parametrize("max_leaf_nodes", [2, 5, 13, 40, 90, 1000])
def test_best_first_order_matches_a_priority_queue(max_leaf_nodes):
    X, _, y = make_dataset(4, n_samples=200)
    forest = RandomForestRegressor(n_estimators=12, max_depth=None).fit(X, y).forest_
    pruned = forest.prune(max_leaf_nodes)
    for index in range(12):
        full = forest.get_tree(index)
        priority = -full.gain * full.weighted_n_node_samples
        queue, expected = [(priority[0], 0)], []
        while queue and len(expected) < max_leaf_nodes - 1:
            expected.append(heapq.heappop(queue)[1])
            for child in full.children_left[expected[-1]] + np.arange(2):
                if not full.is_leaf[child]:
                    heapq.heappush(queue, (priority[child], child))
        actual = pruned.get_tree(index)
        assert actual.threshold[~actual.is_leaf].tolist() == full.threshold[sorted(expected)].tolist()


@pytest.mark.parametrize(("max_leaf_nodes", "ccp_alpha"), [(9, 0.0), (None, 0.01), (14, 0.01)])
def test_truncating_and_pruning_equal_fitting(max_leaf_nodes, ccp_alpha):
    X, y, _ = make_dataset(5)
    forest = RandomForestClassifier(n_estimators=9, ccp_alpha=0.05).fit(X, y).forest_.prune(max_leaf_nodes, ccp_alpha)
    depths = np.arange(1, 8)
    training_scores, oob_scores = score_training_stages(forest, depths, by_depth=True)
    assert score_test_stages(forest, forest.X, forest.task.y, depths, by_depth=True) == training_scores
    for depth, training_score, oob_score in zip(depths.tolist(), training_scores, oob_scores, strict=False):
        fitted = fit_forest(forest.X, forest.task, replace(forest.params, max_depth=depth))
        assert (training_score, oob_score) == (fitted.training_score, fitted.oob_score)
        fitted = fit_forest(forest.X, forest.task, replace(fitted.params, n_trees=5))
        assert np.array_equal(forest.truncate(5, depth).sums.oob_votes, fitted.sums.oob_votes)


@pytest.mark.parametrize(
    "parameters",
    [{"max_leaf_nodes": 1}, {"max_leaf_nodes": 2.5}, {"ccp_alpha": -0.1}, {"ccp_alpha": np.nan}, {"ccp_alpha": "0"}],
)
def test_invalid_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        RandomForestClassifier(**parameters).fit([[0], [1]], [0, 1])
