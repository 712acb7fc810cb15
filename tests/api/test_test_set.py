import json

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import mean_squared_error

from forest import load_data
from forest.errors import InputError
from tests.support.api import create_context, fetch_json

PENGUINS = {"dataset": "penguins", "trees": 7}


def make_drawing(labels):
    x = [index / len(labels) for index in range(len(labels))]
    return json.dumps({"classes": ["a", "b", "c"], "frame": [0, 1, 0, 1], "x": x, "y": x, "label": labels}).encode()


@pytest.mark.parametrize("percent", [1, 20, 33, 90])
def test_split_is_stratified_and_keeps_every_row(percent):
    all_rows, data = create_context(**PENGUINS).dataset, create_context(**PENGUINS, test_size=percent).data
    test_rows = data.holdout.test_rows
    assert len(test_rows) == np.ceil(344 * percent / 100)
    assert sorted([*test_rows, *data.training_rows]) == list(range(344))
    np.testing.assert_array_equal(data.test_set.matrix, all_rows.matrix[test_rows])
    np.testing.assert_array_equal(data.projection.dataset.matrix, all_rows.matrix[data.training_rows])
    labels = all_rows.target.values.astype(int)
    assert np.bincount(labels[test_rows]) == pytest.approx(np.bincount(labels) * len(test_rows) / 344, abs=1)


def test_larger_test_set_contains_smaller_and_seed_changes_it():
    small, large, reseeded = (
        set(create_context(**PENGUINS, test_size=percent, seed=seed).data.holdout.test_rows)
        for percent, seed in [(10, 0), (30, 0), (30, 1)]
    )
    assert small < large != reseeded


@pytest.mark.parametrize(("label", "metric"), [(1, "accuracy"), (6, "r2")])
def test_test_score_matches_reference(make_reference, label, metric):
    settings = {**PENGUINS, "label": label, "test_size": 25}
    reference, response = make_reference(**settings), fetch_json("forest", **settings)
    test_set = reference.context.data.test_set
    predictions = reference.predict_per_tree(test_set.matrix).mean(axis=0)
    assert response[f"test_{metric}"] == pytest.approx(reference.compute_score(predictions, test_set.target.values))
    assert response[f"test_{metric}"] == reference.context.test_score
    assert (response["rows"], response["test_rows"]) == (len(reference.y), test_set.row_count)


def test_mean_squared_errors_match_sklearn(make_reference):
    settings = {**PENGUINS, "label": 6, "test_size": 25}
    reference, response = make_reference(**settings), fetch_json("forest", **settings)
    test_set, per_tree = reference.context.data.test_set, reference.predict_per_tree(reference.X)[..., 0]
    oob = np.ma.masked_array(per_tree, reference.sample_counts > 0).mean(axis=0)
    test_predictions = reference.predict_per_tree(test_set.matrix).mean(axis=0)
    assert response["mse"]["training"] == pytest.approx(mean_squared_error(reference.y, per_tree.mean(axis=0)))
    assert response["mse"]["oob"] == pytest.approx(mean_squared_error(reference.y[~oob.mask], oob.compressed()))
    assert response["mse"]["test"] == pytest.approx(mean_squared_error(test_set.target.values, test_predictions))
    assert fetch_json("forest", dataset="xsinx", bootstrap=0)["mse"]["oob"] is None


@pytest.mark.parametrize("test_size", [0, 40])
def test_baseline_matches_dummy_classifier(test_size):
    X, y, *_ = load_data(dataset="penguins", test_size=test_size)
    dummy, response = DummyClassifier().fit(X, y), fetch_json("forest", **PENGUINS, test_size=test_size)
    assert (response["baseline_accuracy"], response["baseline_class"]) == (dummy.score(X, y), dummy.predict(X)[0])


def test_generated_test_set_is_scored_only_on_request():
    default, requested = fetch_json("forest"), fetch_json("forest", test_size=20)
    assert "test_accuracy" not in default
    assert (requested["rows"], requested["test_rows"]) == (200, 2000)
    assert requested["test_accuracy"] == create_context().test_score == fetch_json("curve")["test"][-1]
    assert create_context(**PENGUINS).test_score is None


def test_row_numbers_do_not_depend_on_test_size():
    whole, split = (fetch_json("forest", dataset="iris", test_size=size) for size in (0, 30))
    assert (split["data"]["frame"], split["slice_row"]) == (whole["data"]["frame"], whole["slice_row"])
    for kind in ("marks", "test_marks"):
        marks = split["data"][kind]
        for row, x, y, label in list(zip(marks["row"], marks["x"], marks["y"], marks["label"], strict=True))[::9]:
            spot = fetch_json("spot", dataset="iris", test_size=30, point=row)
            assert spot["position"] == [x, y] == fetch_json("spot", dataset="iris", point=row)["position"]
            assert [spot["point"][key] for key in ("row", "y_true", "is_test")] == [row, label, kind == "test_marks"]
            assert fetch_json("form", dataset="iris", test_size=30, point=row) == fetch_json(
                "form", dataset="iris", point=row
            )
    training_rows = create_context(dataset="iris", test_size=30).data.training_rows + 1
    assert sorted(fetch_json("votes", dataset="iris", test_size=30)["rows"]) == training_rows.tolist()


def test_class_of_one_row_stays_in_training():
    response = fetch_json("forest", make_drawing([0] * 8 + [1] * 2 + [2]), dataset="drawn", test_size=90)
    assert sorted(response["data"]["marks"]["label"]) == [0, 1, 2]
    assert response["data"]["notes"] == ["Too rare to appear in the test set: “c”."]


def test_too_few_rows_give_no_test_set():
    response = fetch_json("forest", make_drawing([0, 1]), dataset="drawn", test_size=50)
    assert "test_accuracy" not in response
    assert response["data"]["notes"] == ["There are too few rows to hold out a test set."]


def test_load_data_returns_either_subset():
    training, test = (load_data(dataset="iris", test_size=20, subset=subset) for subset in ("train", "test"))
    assert sorted([*training.X.tolist(), *test.X.tolist()]) == sorted(load_data(dataset="iris").X.tolist())
    assert np.bincount(test.y).tolist() == [10, 10, 10]
    with pytest.raises(InputError, match="test_size=0"):
        load_data(dataset="iris", subset="test")
