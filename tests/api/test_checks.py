"""The measures, goals and predicted numbers that lessons check."""

import msgspec
import numpy as np
import pytest
from sklearn import metrics

from forest.api.measures import compute_measure
from forest.checks import Condition, Goal, Guess, Measure, NumberQuestion
from forest.data.conversion import make_feature_matrix
from tests.support.api import create_context, fetch_json

OOB_ACCURACY = Measure("accuracy", "oob")


def fetch_goal(conditions, scene=None, **settings):
    goal = Goal(conditions, scene or {}, ["trees", "depth"])
    return fetch_json("goal", check=msgspec.json.encode(goal).decode(), **settings)


def predict_test_set(context):
    test_set, forest = context.data.test_set, context.forest
    return test_set.target.values, forest.task.get_y_pred(forest.predict(make_feature_matrix(test_set)))


def test_class_measures_match_sklearn():
    context = create_context(dataset="penguins", test_size=40, depth=1, trees=5, forest_seed=2)
    y_true, y_pred = predict_test_set(context)
    recalls, name = metrics.recall_score(y_true, y_pred, average=None), context.dataset.classes[0]
    assert len(set(recalls)) > 1
    for measure, expected in {
        Measure("accuracy", "test"): metrics.accuracy_score(y_true, y_pred),
        Measure("recall", "test", name): recalls[0],
        Measure("precision", "test", name): metrics.precision_score(y_true == 0, y_pred == 0),
        Measure("lowest_recall", "test"): min(recalls),
    }.items():
        assert compute_measure(context, measure) == pytest.approx(expected)


def test_regression_measures_match_sklearn():
    context = create_context(dataset="xsinx", depth=3)
    rows = predict_test_set(context)
    assert compute_measure(context, Measure("mse", "test")) == pytest.approx(metrics.mean_squared_error(*rows))
    assert compute_measure(context, Measure("r2", "test")) == pytest.approx(metrics.r2_score(*rows))


def test_measures_match_the_page():
    context, scores = create_context(trees=30, depth=5), fetch_json("forest", trees=30, depth=5, grid=4)
    for rows in ("training", "oob"):
        assert compute_measure(context, Measure("accuracy", rows)) == scores[f"{rows}_accuracy"]
    leaf_count = sum(np.count_nonzero(context.forest.get_tree(index).is_leaf) for index in range(30))
    assert [compute_measure(context, Measure(size)) for size in ("trees", "depth", "leaves")] == [30, 5, leaf_count]


def test_manual_measures_match_the_builder():
    settings = {"splits": "r_2_0.3,ry_1_-0.4"}
    context, scores = create_context(**settings), fetch_json("manual", grid=4, **settings)["scores"]
    measures = [Measure("leaves"), Measure("accuracy", "training"), Measure("accuracy", "test")]
    values = [compute_measure(context, msgspec.structs.replace(measure, is_manual=True)) for measure in measures]
    assert values == list(scores.values())
    assert values[0] == 3


def test_one_tree_cannot_win_oob_goal_on_a_third_of_the_rows():
    settings = {"trees": 1, "forest_seed": 17}
    threshold = fetch_json("forest", grid=4, **settings)["oob_accuracy"]
    result = fetch_goal([Condition(OOB_ACCURACY, ">=", threshold)], {"forest_seed": 17}, **settings)
    assert not result["is_met"]
    assert "every row" in result["conditions"][0]["value_text"]


@pytest.mark.parametrize(
    "change", [{"forest_seed": 17}, {"seed": 1}, {"noise": 0}, {"dataset": "xsinx"}, {"points": 99}, {"min_leaf": 2}]
)
def test_changed_locked_setting_fails_goal(change):
    conditions, scene = [Condition(OOB_ACCURACY, ">=", 0.5)], {"noise": 0.2}
    assert fetch_goal(conditions, scene, **scene, trees=40)["is_met"]
    result = fetch_goal(conditions, scene, **scene | change, trees=40)
    assert (result["is_met"], result["changed_settings"]) == (False, list(change))


def test_goal_needs_every_condition():
    result = fetch_goal([Condition(Measure("trees"), "=", 5), Condition(Measure("depth"), "<", 2)], trees=5, depth=2)
    assert [condition["is_met"] for condition in result["conditions"]] == [True, False]
    assert not result["is_met"]


def test_value_that_misses_threshold_is_not_rounded_onto_it():
    settings = {"points": 301, "depth": 1, "trees": 1}
    condition = Condition(Measure("accuracy", "training"), "=", 0)
    value = fetch_goal([condition], {"points": 301}, **settings)["conditions"][0]["value"]
    assert value != round(value, 3)
    condition = msgspec.structs.replace(condition, threshold=round(value, 3))
    assert fetch_goal([condition], {"points": 301}, **settings)["conditions"][0]["value_text"] == f"{value:.2%}"


@pytest.mark.parametrize(
    ("value", "verdict"), [(34.9, "too low"), (35, "correct"), (39, "correct"), (39.1, "too high")]
)
def test_tolerance_includes_its_ends(value, verdict):
    check = msgspec.json.encode(Guess(NumberQuestion(0.37, 0.02, True, {}), value)).decode()
    assert fetch_json("guess", check=check) == {"verdict": verdict, "answer_text": "37%", "tolerance_text": "2%"}
