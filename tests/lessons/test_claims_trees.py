"""Verifies the claims of the lessons about a single tree."""

import numpy as np
import pytest

from tests.lessons.claims import verify_claims


@verify_claims("one-tree", "Root, branch, leaf")
def test_dilemma_depth_2_fits_exactly(text, before, after):
    text.assert_contains("A depth of two gives four leaves")
    text.assert_answer(after.settings["depth"])
    assert (before.leaf_count, after.leaf_count, after.with_settings(depth=9).leaf_count) == (2, 4, 4)
    assert {leaf["impurity"] for leaf in after.get_leaves()} == {0}


@verify_claims("one-tree", "Features and thresholds")
def test_job_offer_splits_on_salary_then_commute(text, before, after):
    text.assert_contains("is the salary at most 50,000?")
    text.assert_contains("With a threshold of 60 minutes, the tree gets every offer right")
    text.assert_answer("Commute at most 60 minutes")
    assert before.root["rule"] == "salary ≤ 50,000?"
    assert [leaf["impurity"] > 0 for leaf in before.get_leaves()] == [False, True]
    assert after.root["children"][1]["rule"] == "commute (minutes) ≤ 60?"
    assert after.training_accuracy == 1
    # The feedback on the two wrong choices.
    data = after.context.dataset
    (salary, commute), is_accepted = data.matrix.T, data.target.values == data.classes.index("accept")
    assert all(0 < is_accepted[(salary > 50_000) & side].mean() < 1 for side in (salary <= 80_000, salary > 80_000))
    assert is_accepted[commute > 30].any()


@verify_claims("one-tree", "Follow a new case")
def test_long_commute_sample_predicts_decline(text, before, after):
    text.assert_contains("pays 80,000 and is 80 minutes away")
    text.assert_answer("Decline")
    assert after.settings["spot"] == "80000,80"
    (leaf,) = [leaf for leaf in after.get_leaves() if leaf["path"] == after.fetch_json("flowchart")["query_path"]]
    assert (leaf["path"], after.fetch_json("forest")["classes"][leaf["y_pred"]]) == ("rnn", "decline")


@verify_claims("choosing-a-cut", "How mixed is a group?")
def test_gini_is_zero_in_all_leaves(text, before, after):
    text.assert_contains(f"7 offers against 11, has {before.root['impurity']:.3f}")
    text.assert_contains("every leaf has reached 0")
    text.assert_answer(1 - 0.5**2 - 0.5**2)
    assert before.root["class_counts"] == [7, 11]
    assert before.root["impurity"] == pytest.approx(1 - (7 / 18) ** 2 - (11 / 18) ** 2)
    assert {leaf["impurity"] for leaf in after.get_leaves()} == {0}


@verify_claims("choosing-a-cut", "Try every threshold")
def test_entropy_selects_same_root_split(text, before, after):
    text.assert_contains("The gains change, but the same split wins: salary at 50,000")
    text.assert_answer("The same")
    assert before.has_panel("cut")
    gini_root, root = (playground.with_settings(panels="flowchart").root for playground in (before, after))
    assert gini_root["rule"] == root["rule"] == "salary ≤ 50,000?"
    remaining = sum(side["sample_count"] / root["sample_count"] * side["impurity"] for side in root["children"])
    assert root["gain"] == pytest.approx(root["impurity"] - remaining)
    assert root["gain"] > 1.5 * gini_root["gain"]


@verify_claims("choosing-a-cut", "Guess the character")
def test_characters_depth_4_fits_exactly(text, before, after):
    text.assert_contains("until training accuracy is {}", after.training_accuracy)
    text.assert_contains("Four. Each split halves the field")
    text.assert_answer(after.settings["depth"])
    assert [16 * before.with_settings(depth=depth).training_accuracy for depth in (1, 2, 3, 4)] == [2, 4, 8, 16]
    assert [node["gain"] for node in (after.root, *after.root["children"])] == pytest.approx([1, 1, 1])


@verify_claims("choosing-a-cut", "A perfect, useless tree")
def test_name_feature_overfits(text, before, after):
    text.assert_contains("scores {} by listing the villains", before.training_accuracy)
    text.assert_contains("wear a mask and carry no lantern")
    text.assert_answer("A hero")
    *villain_leaves, last_leaf = before.get_leaves()
    assert [leaf["class_counts"] for leaf in villain_leaves] == [[0, 1]] * 4
    assert last_leaf["path"] == after.settings["node"]
    assert before.fetch_json("forest")["classes"][last_leaf["y_pred"]] == "hero"
    _, _, mask, lantern, _, role = before.context.data.source.table.columns
    assert list(role.values == 1) == list((mask.values == 1) & (lantern.values == 0))


@verify_claims("choosing-a-cut", "One split at a time")
def test_greedy_splits_miss_xor(text, before, after):
    text.assert_contains("It nibbles at the edges")
    text.assert_answer("No")
    assert after.fetch_json("step")["split"] == 3
    greedy_tree = after.with_settings(max_leaves=4).context.forest
    leaf_sizes = np.bincount(greedy_tree.apply(greedy_tree.X).ravel())
    assert leaf_sizes.max() > 0.7 * leaf_sizes.sum()
    assert greedy_tree.training_score < 0.65
    assert before.fetch_json("manual", splits="r_1_0")["scores"]["training"] < 0.56
    assert before.fetch_json("manual", splits="r_1_0,ry_2_0,rn_2_0")["scores"]["training"] > 0.95


@verify_claims("pruning", "How many leaves?")
def test_test_error_is_u_shaped_in_leaf_count(text, before, after):
    text.assert_contains("Training error falls to zero, but test error makes a U")
    text.assert_answer("Falls, then rises")
    sweep = after.fetch_sweep()
    training_errors, test_errors = list(sweep["training"].values()), list(sweep["test"].values())
    assert max(np.diff(training_errors)) <= training_errors[-1] == 0
    assert min(test_errors) + 0.05 < min(test_errors[0], test_errors[-1])
    assert before.with_settings(max_leaves=6).test_accuracy > max(before.test_accuracy, after.test_accuracy) + 0.05


@verify_claims("pruning", "A price for each leaf")
def test_cost_complexity_pruning_raises_test_accuracy(text, before, after):
    text.assert_contains("Four leaves remain")
    text.assert_contains("falls from {} to {}", before.training_accuracy, after.training_accuracy)
    text.assert_contains("rises from {} to {}", before.test_accuracy, after.test_accuracy)
    text.assert_answer("Test")
    assert after.leaf_count == 4 < before.leaf_count / 10
    assert after.with_settings(ccp_alpha=0.5).leaf_count == 1
