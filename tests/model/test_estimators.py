"""Inputs that other forests get wrong, and inputs that must be rejected."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons

from forest import RandomForestClassifier, RandomForestRegressor
from forest.model.tree import MISSING_THRESHOLD

MOONS = make_moons(200, noise=0.3, random_state=0)


def fit_one_tree(X, y, **parameters):
    return RandomForestClassifier(n_estimators=1, bootstrap=False, **parameters).fit(X, y)


def get_root_threshold(model):
    return model.forest_.get_tree(0).threshold[0]


def test_single_tree_scores_only_its_oob_samples():
    models = [RandomForestClassifier(n_estimators=1, random_state=seed).fit(*MOONS) for seed in range(30)]
    assert np.mean([model.oob_scored_ for model in models]) == pytest.approx(74, abs=3)
    assert np.mean([model.oob_score_ for model in models]) == pytest.approx(0.84, abs=0.04)


def test_no_oob_score_without_bootstrap():
    model = RandomForestClassifier(bootstrap=False).fit(*MOONS)
    assert (model.oob_score_, model.oob_scored_, model.permutation_importances_) == (None, 0, None)


def test_random_labels_give_chance_oob_score():
    rng = np.random.default_rng(0)
    model = RandomForestClassifier().fit(rng.random((2000, 2)), rng.integers(0, 2, 2000))
    assert model.oob_score_ == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("low", "high"), [(1e308, 1.7e308), (-1.7e308, 1.7e308), (1.0, np.nextafter(1, 2)), (5e-324, 1e-323)]
)
def test_threshold_lies_between_extreme_values(low, high):
    model = fit_one_tree([[low], [high]], ["a", "b"])
    assert low <= get_root_threshold(model) < high
    assert model.predict([[high], [low]]).tolist() == ["b", "a"]


def test_value_equal_to_threshold_goes_left():
    model = fit_one_tree([[0, 0], [2, 0]], ["a", "b"])
    assert model.predict([[1, 0]]).tolist() == ["a"]
    assert model.predict_grid([1.0001, 1], [0]).tolist() == [[[0, 1], [1, 0]]]


@pytest.mark.parametrize("seed", range(10))
def test_constant_feature_is_resampled(seed):
    X, y = [[0, 0, 5, 5], [0, 1, 5, 5]], ["a", "b"]
    assert fit_one_tree(X, y, max_features=1, random_state=seed).score(X, y) == 1


def test_rare_class_keeps_its_probability_column():
    X, y = np.arange(21)[:, None], [0] * 10 + [1] + [2] * 10
    for seed in range(10):
        probabilities = RandomForestClassifier(n_estimators=2, random_state=seed).fit(X, y).predict_proba(X + 0.1)
        assert probabilities.shape == (21, 3)
        assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-12)


def test_tiny_max_samples_draws_one_sample():
    forest = RandomForestClassifier(max_samples=0.1).fit([[0], [1], [2], [3]], [0, 0, 1, 1]).forest_
    assert {forest.get_sample_counts(index).sum() for index in range(60)} == {1}


def test_tie_goes_to_first_class():
    model = fit_one_tree([[0, 0], [0, 0]], ["b", "a"])
    assert model.predict_proba([[0, 0]]).tolist() == [[0.5, 0.5]]
    assert model.predict([[0, 0]]).tolist() == ["a"]


def test_trees_are_identical_without_randomness():
    X = np.column_stack([MOONS[0], MOONS[0]])
    model = RandomForestClassifier(bootstrap=False, max_features=None, max_depth=None).fit(X, MOONS[1])
    assert set(model.predict_proba(np.random.default_rng(0).normal(size=(500, 4))).ravel()) == {0, 1}


def test_seed_determines_forest():
    def predict_with(seed):
        return RandomForestClassifier(random_state=seed).fit(*MOONS).predict_proba(MOONS[0]).tolist()

    assert predict_with(1) == predict_with(1) != predict_with(2)
    assert predict_with(None) != predict_with(None)


def test_hard_voting_counts_whole_trees():
    model = RandomForestClassifier(n_estimators=4, max_depth=2, voting="hard").fit(*MOONS)
    assert {0.0, 1.0} < set(model.predict_proba(MOONS[0]).ravel()) <= {0, 0.25, 0.5, 0.75, 1}


def test_split_can_isolate_missing_values():
    X, y = [[1], [2], [np.nan], [None]], list("aabb")
    model = fit_one_tree(X, y)
    assert model.predict([*X, [1e9]]).tolist() == [*y, "a"]
    assert get_root_threshold(model) == MISSING_THRESHOLD


def test_value_missing_only_at_prediction_goes_to_larger_child():
    assert fit_one_tree([[1], [2], [3]], list("abb")).predict([[np.nan]]).tolist() == ["b"]


@pytest.mark.parametrize("dtype", [object, "category", "string"])
def test_data_frame_categories_and_missing_values(dtype):
    odor = pd.Series(["none", "foul", "fishy", None] * 5, dtype=dtype)
    frame = pd.DataFrame({"odor": odor, "rings": pd.array([1, 1, None, 1, 1] * 4, dtype="Int64")})
    model = fit_one_tree(frame, pd.Series(["eat", "no", "no", "no"] * 5), max_features=None)
    new = pd.DataFrame({"rings": [1, 1, 1], "odor": ["none", "never seen", None]})
    assert model.predict(new).tolist() == ["eat", "no", "no"]
    assert model.feature_importances_.tolist() == [1, 0]


def test_fit_imports_no_optional_library():
    code = "import forest, sys; forest.RandomForestRegressor().fit([[0], [1]], [0, 1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"pandas", "flask", "sklearn"}.isdisjoint(modules.split())


@pytest.mark.parametrize(("X", "y"), [([[1, 2]], ["a"]), ([[1, 2], [3, 4]], ["a", "a"])])
def test_single_sample_or_class_has_probability_one(X, y):
    model = RandomForestClassifier().fit(X, y)
    assert model.predict_grid([0, 9], [0]).tolist() == [[[1.0], [1.0]]]


def test_regression_keeps_small_targets_beside_huge_ones():
    X, y = np.arange(4.0)[:, None], [0.1, 0.2, 0.3, 1e12]
    model = RandomForestRegressor(n_estimators=1, bootstrap=False).fit(X, y)
    assert model.predict(X + 0.1).tolist() == y


def test_fitted_model_survives_pickling():
    model = RandomForestClassifier().fit(*MOONS)
    X_test = MOONS[0] + 0.1
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X_test), model.predict_proba(X_test))


@pytest.mark.parametrize(
    ("parameters", "X", "y", "message"),
    [
        ({}, [], [], "Reshape your data"),
        ({}, [1, 2], [0, 1], "n_samples, n_features"),
        ({}, [[1], [2]], [0], "one label per sample"),
        ({}, [[1], [np.inf]], [0, 1], "infinity"),
        ({}, [[1], [2]], ["a", None], "missing at index 1"),
        ({}, [[1], [2]], [0.5, 1.5], "RandomForestRegressor"),
        ({"n_estimators": 0}, *MOONS, "n_estimators"),
        ({"max_depth": 2.5}, *MOONS, "max_depth"),
        ({"max_features": "most"}, *MOONS, "max_features"),
        ({"min_samples_split": 1}, *MOONS, "min_samples_split"),
        ({"min_samples_leaf": 1.5}, *MOONS, "min_samples_leaf"),
        ({"max_samples": 0.5, "bootstrap": False}, *MOONS, "bootstrap"),
        ({"criterion": "squared_error"}, *MOONS, "criterion"),
        ({"voting": "loud"}, *MOONS, "voting"),
    ],
)
def test_invalid_input_raises_named_error(parameters, X, y, message):
    with pytest.raises(ValueError, match=message):
        RandomForestClassifier(**parameters).fit(X, y)


def test_predict_requires_fit_with_same_features():
    with pytest.raises(AttributeError, match="fit"):
        RandomForestClassifier().predict([[0]])
    with pytest.raises(ValueError, match="3 features"):
        RandomForestClassifier().fit(*MOONS).predict([[0, 0, 0]])
