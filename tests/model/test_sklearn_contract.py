"""The estimators keep scikit-learn's contract."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import ensemble, exceptions, pipeline, preprocessing, tree
from sklearn.utils.estimator_checks import check_estimator

from forest import RandomForestClassifier, RandomForestRegressor

# docs/python.md lists these.
INTENDED_DIFFERENCES = {
    "check_supervised_y_2d": "y of shape (n_samples, 1) is accepted without a warning",
}
# scikit-learn's own forests fail these too: repeating a sample changes every bootstrap sample.
BOOTSTRAP_DIFFERENCES = {f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")}
RNG = np.random.default_rng(0)
X = RNG.normal(size=(200, 3)).astype(np.float32).astype(float)
Y = X[:, 0] + X[:, 1] * X[:, 2]


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit", "ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [RandomForestClassifier, RandomForestRegressor])
@pytest.mark.parametrize("bootstrap", [True, False])
def test_check_estimator_fails_only_intended_checks(estimator, bootstrap):
    results = check_estimator(estimator(n_estimators=8, bootstrap=bootstrap), on_fail=None)
    failures = {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    assert failures.keys() == INTENDED_DIFFERENCES.keys() | (BOOTSTRAP_DIFFERENCES if bootstrap else set()), failures
    assert sum(result["status"] == "passed" for result in results) > 40


def test_unfitted_estimator_raises_not_fitted_error():
    with pytest.raises(exceptions.NotFittedError):
        RandomForestRegressor().apply(X)
    assert not hasattr(RandomForestRegressor(), "feature_names_in_")


@pytest.mark.parametrize("container", [sparse.csr_matrix, sparse.coo_array])
def test_sparse_input_gives_same_forest_as_dense(container):
    dense = np.where(X > 0.5, X, 0)
    expected = RandomForestRegressor().fit(dense, Y).predict(dense[:50])
    assert np.array_equal(RandomForestRegressor().fit(container(dense), Y).predict(container(dense[:50])), expected)


def test_pipeline_with_sparse_one_hot_encoder():
    colors, y = [["red"], ["green"], ["blue"]] * 10, [0, 1, 0] * 10
    model = pipeline.make_pipeline(preprocessing.OneHotEncoder(), RandomForestClassifier()).fit(colors, y)
    assert model.predict([["green"], ["blue"]]).tolist() == [1, 0]


def test_apply_partitions_samples_as_sklearn_does():
    limits = {"max_depth": 4, "min_samples_leaf": 10}
    leaves = RandomForestRegressor(2, bootstrap=False, max_features=None, **limits).fit(X, Y).apply(X)
    expected = tree.DecisionTreeRegressor(**limits).fit(X, Y).apply(X)
    assert leaves.shape == (200, 2)
    assert np.array_equal(leaves[:, 1, None] == leaves[:, 1], expected[:, None] == expected)


def test_apply_indexes_each_tree_separately():
    model = RandomForestRegressor(n_estimators=400).fit(X, Y)
    values = [model.forest_.get_tree(index).value[leaf, 0] for index, leaf in enumerate(model.apply(X[:5]).T)]
    assert np.mean(values, axis=0) == pytest.approx(model.predict(X[:5]))


def test_oob_attributes_give_oob_score():
    classifier, regressor = RandomForestClassifier().fit(X, Y > 0), RandomForestRegressor().fit(X, Y)
    assert np.mean(classifier.oob_decision_function_.argmax(axis=1) == (Y > 0)) == classifier.oob_score_
    assert 1 - np.mean((regressor.oob_prediction_ - Y) ** 2) / Y.var() == pytest.approx(regressor.oob_score_)
    single_tree = RandomForestRegressor(n_estimators=1).fit(X, Y)
    assert np.count_nonzero(~np.isnan(single_tree.oob_prediction_)) == single_tree.oob_scored_ < 200


def test_feature_names_in_follows_last_fit():
    model = RandomForestRegressor(2).fit(pd.DataFrame(X, columns=list("abc")), Y)
    assert model.feature_names_in_.tolist() == ["a", "b", "c"]
    assert not hasattr(model.fit(X, Y), "feature_names_in_")


def test_random_state_may_be_a_generator():
    first, second = (RandomForestRegressor(3, random_state=np.random.RandomState(1)).fit(X, Y) for _ in range(2))
    assert np.array_equal(first.predict(X), second.predict(X))


@pytest.mark.parametrize("outliers", [[1e16], [-1e140], [1e100, 1e50, 1e16]])
def test_huge_targets_do_not_blur_the_others(outliers):
    x = np.linspace(0, 1, 400)[:, None]
    y = np.sin(6 * x[:, 0])
    y[: len(outliers)] = outliers
    parameters = {"n_estimators": 1, "bootstrap": False, "max_depth": 9}
    error, expected = (
        np.abs(model(**parameters).fit(x, y).predict(x) - y)[10:].mean()
        for model in (RandomForestRegressor, ensemble.RandomForestRegressor)
    )
    assert error < 0.05
    assert error <= 1.01 * expected
