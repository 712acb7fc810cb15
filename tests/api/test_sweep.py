"""Sweeps, against forests that are fitted afresh at each value."""

from collections import defaultdict

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import validation_curve
from sklearn.tree import DecisionTreeRegressor

from benchmarks.synthetic_csv import make_csv
from forest.api.dispatcher import Dispatcher
from forest.data.conversion import make_feature_matrix
from forest.training.budget import CostBudget
from forest.training.evaluation import split_fold
from forest.training.forest_cache import fit_uncached
from forest.training.sweeps.decomposition import decompose_error
from tests.support.api import create_context, decode_image, dispatcher, fetch_json

PARAMETERS = ["trees", "depth", "features", "max_leaves", "ccp_alpha", "min_leaf", "sample"]
ONE_TREE = {"trees": 1, "bootstrap": 0, "random_feature": 0}


def fetch_sweep(content=b"", **settings):
    """The first page, and for each quantity and value, the results of all runs."""
    first, results = fetch_json("sweep", content, **settings), defaultdict(lambda: defaultdict(list))
    for page in [first, *(fetch_json("sweep", content, page=i, **settings) for i in range(1, first["page_count"]))]:
        for name, column in page["results"].items():
            for value, result in zip(page["values"], column, strict=True):
                results[name][value].append(result)
    return first, results


def compute_errors(settings, training_set, test_set):
    forest = fit_uncached(create_context(**settings).settings, training_set, CostBudget())

    def compute_error(predictions, y):
        rows = ~np.isnan(predictions[:, 0])
        if training_set.classes:
            return np.mean(predictions[rows].round(10).argmax(axis=1) != y[rows])
        return np.mean((predictions[rows, 0] - y[rows]) ** 2)

    return [
        compute_error(forest.predict(make_feature_matrix(training_set)), training_set.target.values),
        compute_error(forest.oob_predictions, training_set.target.values),
        compute_error(forest.predict(make_feature_matrix(test_set)), test_set.target.values),
    ]


@pytest.mark.parametrize("parameter", PARAMETERS)
@pytest.mark.parametrize(
    ("changes", "varied"),
    [
        ({"dataset": "blobs", "points": 60, "flip": 10, "vote": "majority"}, "samples"),
        ({"dataset": "hills", "points": 50, "max_leaves": 9, "ccp_alpha": 0.002}, "samples"),
        ({"dataset": "penguins"}, "folds"),
        ({"dataset": "penguins", "class_weight": "balanced"}, "folds"),
        ({"dataset": "penguins", "label": 6, "max_leaves": 20}, "folds"),
        ({"dataset": "iris", "test_size": 30}, "seeds"),
    ],
    ids=["blobs", "pruned hills", "penguins", "weighted penguins", "pruned body mass", "iris with test set"],
)
def test_errors_match_separate_fits(parameter, changes, varied):
    settings = {"trees": 5, **changes}
    first, results = fetch_sweep(sweep=parameter, **settings)
    values, context = list(results["test"]), create_context(**settings)
    assert (first["varied"], first["range"], values) == (varied, [values[0], values[-1]], sorted(values))
    assert {len(runs) for runs in results["test"].values()} == {first["fit_count"]} == {5}

    for run, value in [(0, values[0]), (0, values[-1]), (3, values[len(values) // 2])]:
        if varied == "folds":
            sets, seed = split_fold(context.dataset, run), 0
        else:
            is_resampled = varied == "samples" and run > 0
            sets, seed = (context.data.resample(run) if is_resampled else context.dataset, context.data.test_set), run
        expected = compute_errors({**settings, parameter: value, "forest_seed": seed}, *sets)
        assert [results[name][value][run] for name in ("training", "oob", "test")] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("parameter", "sklearn_name"),
    [("depth", "max_depth"), ("max_leaves", "max_leaf_nodes"), ("ccp_alpha",) * 2, ("min_leaf", "min_samples_leaf")],
)
def test_one_tree_matches_validation_curve_and_is_u_shaped(parameter, sklearn_name):
    # One feature leaves no ties between splits, and float32 holds these values exactly.
    random = np.random.default_rng(0)
    x = random.permutation(4096)[:200] / 512
    y = np.sin(x) + random.normal(0, 0.5, 200)
    content = "\n".join(["x,y", *(f"{a},{b}" for a, b in zip(x, y, strict=True))]).encode()
    settings = {"dataset": "file", "label": 2, "columns": 1, "depth": 24, **ONE_TREE}
    _, results = fetch_sweep(content, sweep=parameter, **settings)

    dataset = dispatcher.create_context({name: str(value) for name, value in settings.items()}, content).dataset
    folds = [[np.flatnonzero(np.isin(x, rows.matrix)) for rows in split_fold(dataset, fold)] for fold in range(5)]
    training, test = validation_curve(
        DecisionTreeRegressor(max_depth=24),
        x[:, None],
        y,
        param_name=sklearn_name,
        param_range=list(results["test"]),
        cv=folds,
        scoring="neg_mean_squared_error",
    )
    assert list(results["training"].values()) == pytest.approx(-training)
    assert list(results["test"].values()) == pytest.approx(-test)
    assert {error for runs in results["oob"].values() for error in runs} == {None}
    errors = np.mean(list(results["test"].values()), axis=1)
    assert 1.1 * errors.min() < min(errors[0], errors[-1])


def test_sweep_turns_on_the_switch_that_its_setting_needs():
    for parameter, switch in [("features", "random_feature"), ("sample", "bootstrap")]:
        settings = {"sweep": parameter, "trees": 3}
        assert fetch_json("sweep", **settings, **{switch: 0}) == fetch_json("sweep", **settings)


def test_deterministic_tree_with_test_set_runs_once():
    assert fetch_json("sweep", dataset="iris", test_size=30, sweep="depth", **ONE_TREE)["fit_count"] == 1


def test_range_extends_to_value_beyond_slider():
    assert [fetch_json("sweep", trees=trees)["range"] for trees in (5, 500)] == [[1, 200], [1, 500]]


@pytest.mark.parametrize(
    ("query", "content", "message"),
    [
        ({"page": "6"}, b"", "page must be from 0 to 5"),
        ({"measure": "bias"}, b"", "needs a generated regression"),
        ({"measure": "bias", "dataset": "iris", "label": "1"}, b"", "needs a generated regression"),
        ({"dataset": "file"}, make_csv(4, 2), "at least 5 rows"),
    ],
    ids=["page", "classes", "table", "rows"],
)
def test_impossible_sweep_is_rejected(query, content, message):
    status, body = dispatcher.dispatch("sweep", query, content)
    assert (status, message in body.decode()) == (400, True)


@pytest.mark.parametrize("query", [{"sweep": "depth"}, {"sweep": "ccp_alpha"}, {"sweep": "depth", "measure": "bias"}])
def test_every_value_counts_toward_limit(query):
    limited, query = Dispatcher(max_cost=1e6), {"dataset": "xsinx", "page": "1", **query}
    assert limited.dispatch("forest", query).status == 200
    assert b"the work allowed" in limited.dispatch("sweep", query).body


def test_decomposition_is_unbiased():
    """Each prediction is a bias of 2, plus variance 1 that its sample shares, plus variance 3 of its own."""
    random, point_count = np.random.default_rng(0), 200_000
    first, second = 2 + random.normal(size=(2, 1, point_count)) + random.normal(0, 3**0.5, (2, 3, point_count))
    result = decompose_error(first, second, np.zeros(point_count), n_trees=2)
    expected = {"bias_squared": 4, "variance": 2.5, "tree_variance": 4, "covariance": 1, "formula": 2.5}
    assert result._asdict() == pytest.approx(expected, abs=0.04)


def test_friedman_matches_sklearn_reference_table():
    # Measured with scikit-learn 1.9 on 30 samples: bias squared, the forest's and one tree's variance, and rho.
    reference = {
        1: (9.1, 0.81, 20.5, 0.02),
        3: (5.3, 0.89, 15.6, 0.04),
        5: (4.4, 1.01, 13.1, 0.06),
        10: (4.1, 1.34, 11.0, 0.11),
    }
    for features, (bias_squared, variance, tree_variance, correlation) in reference.items():
        settings = {"dataset": "friedman", "sweep": "features", "measure": "bias"}
        pages = [fetch_json("sweep", page=10 * run + features - 1, **settings) for run in range(15)]
        assert {(*page["values"], page["bayes_error"], page["fit_count"]) for page in pages} == {(features, 1, 30)}
        means = {name: np.mean([page["results"][name] for page in pages]) for name in pages[0]["results"]}
        # From seed to seed these vary by 6.5%, 5%, 2.3% and 0.009 (one standard deviation), and so does the reference.
        assert means["bias_squared"] == pytest.approx(bias_squared, rel=0.2)
        assert means["variance"] == pytest.approx(variance, rel=0.12)
        assert means["tree_variance"] == pytest.approx(tree_variance, rel=0.07)
        assert means["covariance"] / means["tree_variance"] == pytest.approx(correlation, abs=0.015)


def test_friedman_matches_sklearn_on_same_samples():
    settings = {"dataset": "friedman", "trees": 20, "random_feature": 0}
    data = create_context(**settings).data
    X = data.test_set.matrix[:500]
    y_mean = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + 10 * X[:, 3] + 5 * X[:, 4]
    samples = [data.resample(index) for index in range(1, 31)]
    forests = [
        RandomForestRegressor(20, max_depth=12, random_state=seed).fit(sample.matrix, sample.target.values)
        for seed, sample in enumerate(samples)
    ]
    per_tree = np.array([[tree.predict(X) for tree in forest] for forest in forests])
    variance = per_tree.mean(axis=1).var(axis=0, ddof=1).mean()
    expected = {
        "bias_squared": np.mean((per_tree.mean(axis=(0, 1)) - y_mean) ** 2) - variance / 30,
        "variance": variance,
        "tree_variance": per_tree.var(axis=0, ddof=1).mean(),
    }
    pages = [fetch_json("sweep", sweep="features", measure="bias", page=10 * run + 9, **settings) for run in range(15)]
    assert {name: np.mean([page["results"][name] for page in pages]) for name in expected} == pytest.approx(
        expected, rel=0.05
    )


def test_decomposition_adds_up_to_test_error_and_follows_formula():
    settings = {"dataset": "xsinx", "points": 50, "noise": 0.6, "sweep": "trees"}
    first, results = fetch_sweep(measure="bias", **settings)
    means = {name: np.mean(list(column.values()), axis=1) for name, column in results.items()}
    assert means["variance"] == pytest.approx(means["formula"], rel=0.03)
    test_error = np.mean(fetch_sweep(**settings)[1]["test"][200])
    assert means["bias_squared"][-1] + means["variance"][-1] + first["bayes_error"] == pytest.approx(
        test_error, rel=0.1
    )


def test_forest_of_one_tree_has_a_trees_variance_and_a_correlation():
    _, results = fetch_sweep(dataset="xsinx", measure="bias", sweep="depth", trees=1)
    means = {name: np.mean(list(column.values()), axis=1) for name, column in results.items()}
    assert means["variance"][2:] == pytest.approx(means["tree_variance"][2:], rel=0.15)
    assert 0.2 < means["covariance"][-1] / means["tree_variance"][-1] < 0.6


@pytest.mark.parametrize("dataset", ["blobs", "hills"])
def test_refit_outline_lies_where_background_changes_color(dataset):
    refit = fetch_json("refit", dataset=dataset, trees=5, grid=60)
    for model in (refit["tree"], refit["forest"]):
        image, is_outline = decode_image(model["image"]), decode_image(model["outline"])[..., 3] > 0
        if dataset == "blobs":
            assert np.array_equal(is_outline, (image == (30, 38, 48, 190)).all(axis=-1))
        else:
            is_high = image[..., 0] > 99
            changes = (is_high[:-1, 1:] != is_high[:-1, :-1]) | (is_high[:-1, 1:] != is_high[1:, 1:])
            assert np.array_equal(is_outline[:-1, 1:], changes)
        assert is_outline.sum() > 60
