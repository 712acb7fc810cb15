"""The sums with which a learner can check a prediction."""

import math

import pytest

from tests.support.api import fetch_json


@pytest.mark.parametrize(
    "settings",
    [
        {"dataset": "spiral", "depth": 5},
        {"dataset": "spiral", "depth": 5, "vote": "majority"},
        {"dataset": "characters", "label": 1, "depth": 2},
        {"trees": 2000, "depth": 2},
        {"dataset": "xsinx"},
    ],
)
def test_tree_predictions_add_up_to_the_forest_prediction(settings):
    spot = fetch_json("spot", point=5, **settings)
    point, all_trees = spot["point"], spot["tree_predictions"]
    oob_trees = [values for values, is_oob in zip(all_trees, point["oob_mask"], strict=True) if is_oob]
    for trees, total, prediction in (
        (all_trees, spot["total"], spot["prediction"]),
        (oob_trees, point["oob_total"], point["oob_prediction"]),
    ):
        sums = [math.fsum(column) for column in zip(*trees, strict=True)]
        assert (total["tree_count"], total["sums"]) == (len(trees), pytest.approx(sums))
        assert [value / len(trees) for value in sums] == pytest.approx(prediction)
        if settings.get("vote") == "majority":
            assert total["vote_counts"] == sums


def test_class_with_fewer_votes_can_have_the_larger_sum():
    point = fetch_json("spot", dataset="spiral", depth=5, point=25)["point"]
    assert (point["oob_total"]["vote_counts"], point["oob_y_pred"]) == ([11, 12], 0)
    assert point["oob_total"]["tied_classes"] == []


def test_tie_names_its_classes():
    point = fetch_json("spot", trees=6, point=3)["point"]
    assert (point["oob_prediction"], point["oob_total"]["tied_classes"]) == ([0.5, 0.5], [0, 1])
