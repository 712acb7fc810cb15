"""Without randomness a tree is unique, so it must equal scikit-learn's."""

import numpy as np
import pytest
from sklearn import datasets, ensemble, model_selection, tree

from forest import RandomForestClassifier, RandomForestRegressor

DETERMINISTIC_TREE = {"n_estimators": 1, "bootstrap": False, "max_features": None}


def make_dataset(seed, n_samples=400, n_features=4, n_classes=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_samples, n_features)).astype(np.float32).astype(float)  # scikit-learn works in float32
    signal = X[:, 0] + X[:, 1] * X[:, -1] + rng.normal(scale=0.7, size=n_samples)
    return X, np.digitize(signal, np.quantile(signal, np.linspace(0, 1, n_classes + 1)[1:-1])), signal


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("n_classes", [2, 3, 11])
@pytest.mark.parametrize(
    "limits",
    [
        {"max_depth": 3},
        {"max_depth": None, "min_samples_leaf": 40},
        {"max_depth": None, "min_samples_leaf": 0.12},
        {"max_depth": 3, "min_samples_split": 0.3},
    ],
)
def test_classification_tree_matches(criterion, n_classes, limits):
    X, y, _ = make_dataset(n_classes, n_features=3, n_classes=n_classes)
    model = RandomForestClassifier(criterion=criterion, **DETERMINISTIC_TREE, **limits).fit(X, y)
    reference = tree.DecisionTreeClassifier(criterion=criterion, random_state=0, **limits).fit(X, y)
    assert model.predict_proba(X) == pytest.approx(reference.predict_proba(X))
    assert model.feature_importances_ == pytest.approx(reference.feature_importances_)


@pytest.mark.parametrize("offset", [0, 1e12])
def test_regression_tree_matches_with_any_target_offset(offset):
    X, _, y = make_dataset(1)
    y = np.round(y * 64) / 64  # exact even beside the offset
    X_test = make_dataset(2)[0]
    model = RandomForestRegressor(max_depth=5, min_samples_leaf=8, **DETERMINISTIC_TREE).fit(X, y + offset)
    reference = tree.DecisionTreeRegressor(max_depth=5, min_samples_leaf=8, random_state=0).fit(X, y)
    assert model.predict(X_test) - offset == pytest.approx(reference.predict(X_test), abs=1e-9 + offset * 2e-16)
    assert model.feature_importances_ == pytest.approx(reference.feature_importances_)


def test_missing_values_are_routed_alike():
    X, y, _ = make_dataset(3)
    X[np.random.default_rng(0).random(X.shape) < 0.1 + 0.2 * (y == 0)[:, None]] = np.nan
    model = RandomForestClassifier(max_depth=3, **DETERMINISTIC_TREE).fit(X, y)
    reference = tree.DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y)
    assert model.predict_proba(X) == pytest.approx(reference.predict_proba(X))


def test_bootstrap_counts_act_as_sample_weights():
    X, y, _ = make_dataset(4)
    model = RandomForestClassifier(n_estimators=1, max_depth=3, min_samples_leaf=15, max_features=None).fit(X, y)
    weights = model.forest_.get_sample_counts(0)
    reference = tree.DecisionTreeClassifier(max_depth=3, min_samples_leaf=15).fit(X, y, sample_weight=weights)
    assert model.predict_proba(X) == pytest.approx(reference.predict_proba(X))


@pytest.mark.parametrize("load", [datasets.load_wine, datasets.load_breast_cancer, datasets.load_digits])
def test_forest_scores_and_importances_are_similar(load):
    X, y = load(return_X_y=True)
    model = RandomForestClassifier().fit(X, y)
    reference = ensemble.RandomForestClassifier(60, max_depth=12, oob_score=True, random_state=0).fit(X, y)
    assert model.oob_score_ == pytest.approx(reference.oob_score_, abs=0.02)
    assert np.corrcoef(model.feature_importances_, reference.feature_importances_)[0, 1] > 0.8


def test_grid_search_tunes_our_forest():
    X, y = datasets.load_iris(return_X_y=True)
    search = model_selection.GridSearchCV(RandomForestClassifier(n_estimators=1), {"max_depth": [1, 4]})
    assert search.fit(X, y).best_params_ == {"max_depth": 4}
