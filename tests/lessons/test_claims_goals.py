"""Verifies that each built-in goal can be met, and only by the idea that its step teaches."""

import itertools
import json

import pytest

from tests.lessons.claims import SOLUTIONS, STEPS, Playground, verify_claims

GOAL_STEPS = [name for name, step in STEPS.items() if step.get("goal")]


def evaluate_goal(name, **changes):
    step = STEPS[name]
    return Playground(step["staging"]["scene"] | changes).fetch_json("goal", check=json.dumps(step["goal"]))


def assert_never_met(title, **value_lists):
    """No combination of these values meets the challenge's goal, though all of them are unlocked."""
    for values in itertools.product(*value_lists.values()):
        result = evaluate_goal(("challenges", title), **dict(zip(value_lists, values, strict=True)))
        assert (result["is_met"], result["changed_settings"]) == (False, []), values


@pytest.mark.parametrize("name", GOAL_STEPS, ids=str)
def test_goal_is_unmet_in_scene_and_met_by_solution(name):
    assert not evaluate_goal(name)["is_met"]
    assert evaluate_goal(name, **SOLUTIONS[name])["is_met"]


@pytest.mark.parametrize("name", GOAL_STEPS, ids=str)
@pytest.mark.parametrize("change", [{"seed": 1}, {"forest_seed": 17}, {"noise": 0}, {"points": 10}], ids=str)
def test_changing_seed_or_data_does_not_meet_goal(name, change):
    result = evaluate_goal(name, **SOLUTIONS[name] | change)
    assert (result["is_met"], result["changed_settings"]) == (False, list(change))


@verify_claims("one-tree", "Your turn")
def test_one_manual_split_does_not_meet_goal(text, before, after):
    text.assert_contains("compares it with one of the same size by CART")
    manual = before.fetch_json("manual", **SOLUTIONS["one-tree", "Your turn"])
    assert manual["scores"]["leaf_count"] == manual["cart_scores"]["leaf_count"]
    assert not evaluate_goal(("one-tree", "Your turn"), splits=before.fetch_json("manual")["greedy_entry"])["is_met"]


@verify_claims("challenges", "Beat the greedy tree")
def test_greedy_splits_do_not_meet_xor_goal(text, before, after):
    manual = before.fetch_json("manual", **SOLUTIONS["challenges", "Beat the greedy tree"])
    text.assert_contains("CART gets {} with four leaves", manual["cart_scores"]["test"])
    entries = []
    for _ in range(3):
        entries.append(before.fetch_json("manual", splits=",".join(entries))["greedy_entry"])
    assert_never_met("Beat the greedy tree", splits=[",".join(entries), "r_1_0,ry_2_0,rn_2_0,ryy_1_-0.5"])


@verify_claims("challenges", "Small enough to explain")
def test_depth_limit_does_not_meet_small_tree_goal(text, before, after):
    text.assert_contains("worse in training and better on the test set")
    solution = before.with_settings(**SOLUTIONS["challenges", "Small enough to explain"])
    assert solution.training_accuracy < before.training_accuracy == 1
    assert solution.test_accuracy > before.test_accuracy + 0.1
    assert evaluate_goal(("challenges", "Small enough to explain"), ccp_alpha=0.01)["is_met"]
    assert_never_met("Small enough to explain", depth=range(1, 25))


@verify_claims("challenges", "A forest on a budget")
def test_only_bagging_meets_five_tree_goal(text, before, after):
    text.assert_contains("Bagging deep trees wins")
    title, depths = "A forest on a budget", (8, 12, 14, 16, 20, 24)
    assert_never_met(title, trees=range(1, 6), depth=depths, bootstrap=(0, 1), random_feature=[1])
    assert_never_met(title, depth=depths, bootstrap=[0], random_feature=[0])
    assert_never_met(title, trees=[1], depth=depths, random_feature=[0])
    assert_never_met(title, trees=[60])


@verify_claims("challenges", "Needles in a haystack")
def test_few_trees_or_few_features_do_not_meet_oob_goal(text, before, after):
    text.assert_contains("The test line confirms")
    title = "Needles in a haystack"
    solution = before.with_settings(**SOLUTIONS["challenges", title])
    assert solution.test_accuracy > before.test_accuracy + 0.08
    assert solution.test_accuracy == pytest.approx(solution.oob_accuracy, abs=0.035)
    assert_never_met(title, trees=(1, 2, 3, 5, 15), features=(3, 10), depth=(6, 24))
    assert_never_met(title, trees=[150], features=[3], depth=[24])
    assert_never_met(title, trees=[150], features=[10], depth=[6])


@verify_claims("challenges", "Catch the rare class")
def test_recall_goal_needs_weights_and_mixed_leaves(text, before, after):
    text.assert_contains("Your accuracy is now below the baseline")
    title = "Catch the rare class"
    solution = before.with_settings(**SOLUTIONS["challenges", title])
    assert solution.oob_accuracy < solution.get_score("baseline_accuracy")
    assert_never_met(title, depth=(1, 4, 12, 24))
    assert_never_met(title, class_weight=["balanced"], depth=(1, 12, 24))
