import json
from collections import Counter

import numpy as np
import pytest
from sklearn import metrics

from tests.support.api import fetch_json


def predict_row_set(reference, row_set):
    """The rows' features, true labels and predictions."""
    if row_set == "test":
        test_set = reference.context.data.test_set
        X, y = test_set.matrix, test_set.target.values
        return X, y, reference.get_y_pred(reference.predict_per_tree(X).mean(axis=0))
    votes = reference.sample_counts == 0 if row_set == "oob" else np.ones_like(reference.sample_counts)
    rows = np.flatnonzero(votes.any(axis=0))
    sums = (reference.predict_per_tree(reference.X) * votes[..., None]).sum(axis=0)
    return reference.X[rows], reference.y[rows], reference.get_y_pred(sums[rows] / votes.sum(axis=0)[rows, None])


@pytest.mark.parametrize("row_set", ["oob", "test", "training"])
@pytest.mark.parametrize(
    "data", [{"dataset": "blobs", "noise": 0.6}, {"dataset": "penguins", "test_size": 30}], ids=str
)
def test_matrix_matches_sklearn(make_reference, data, row_set):
    settings = {**data, "trees": 4, "depth": 2}
    reference, response = make_reference(**settings), fetch_json("confusion", **settings, scored_on=row_set)
    _, y_true, y_pred = predict_row_set(reference, row_set)
    matrix = response["matrix"]
    assert (response["measured_on"], response["row_count"]) == (row_set, len(y_true))
    assert matrix["counts"] == metrics.confusion_matrix(y_true, y_pred).tolist()
    assert matrix["recall"] == pytest.approx(metrics.recall_score(y_true, y_pred, average=None))
    assert matrix["precision"] == pytest.approx(metrics.precision_score(y_true, y_pred, average=None))
    assert matrix["baseline_accuracy"] == np.mean(y_true == Counter(sorted(reference.y)).most_common(1)[0][0])


@pytest.mark.parametrize("row_set", ["oob", "test"])
def test_cell_lists_its_points(make_reference, row_set):
    reference = make_reference(trees=4)
    X, y_true, y_pred = predict_row_set(reference, row_set)
    markers = fetch_json("confusion", trees=4, scored_on=row_set, cell="1,2")["matrix"]["cell_markers"]
    assert np.column_stack([markers["x"], markers["y"]]).tolist() == X[(y_true == 0) & (y_pred == 1)].tolist() != []
    assert fetch_json("confusion", trees=4, cell="1,3")["matrix"]["cell_markers"] is None


def test_cell_counts_rows_that_share_a_marker():
    matrix = fetch_json("confusion", dataset="mushrooms", trees=3, depth=2, cell="2,1")["matrix"]
    assert sum(matrix["cell_markers"]["count"]) == matrix["counts"][1][0] > len(matrix["cell_markers"]["count"])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "oob"),
        ({"bootstrap": 0}, "test"),
        ({"dataset": "iris", "test_size": 20}, "test"),
        ({"dataset": "iris", "scored_on": "test"}, "oob"),
        ({"dataset": "iris", "bootstrap": 0, "scored_on": "oob"}, "training"),
    ],
)
def test_rows_fall_back_to_those_that_exist(settings, expected):
    assert fetch_json("confusion", trees=3, **settings)["measured_on"] == expected


def test_class_without_rows_has_no_rates():
    drawing = {"classes": ["a", "b", "c"], "frame": [0, 1, 0, 1], "x": [0, 1], "y": [0, 1], "label": [0, 2]}
    matrix = fetch_json("confusion", json.dumps(drawing).encode(), dataset="drawn", bootstrap=0)["matrix"]
    assert matrix["recall"] == matrix["precision"] == [1, None, 1]


def test_regression_errors_match_sklearn(make_reference):
    reference, errors = (
        make_reference(dataset="xsinx", trees=4),
        fetch_json("confusion", dataset="xsinx", trees=4)["errors"],
    )
    _, y_true, y_pred = predict_row_set(reference, "oob")
    assert errors["y_pred"] == pytest.approx(y_pred)
    assert errors["mse"] == pytest.approx(metrics.mean_squared_error(y_true, y_pred))
    assert errors["baseline_mse"] == pytest.approx(np.mean((y_true - reference.y.mean()) ** 2))
