"""Verifies the claims of the exercises, and of the lessons on the bootstrap, voting and diversity."""

import math
from collections import Counter

import numpy as np
import pytest

from forest.model.features import FeatureMatrix
from forest.training.budget import CostBudget
from forest.training.evaluation import score_forest
from tests.lessons.claims import verify_claims


def measure_boundary_length(playground):
    context = playground.context
    X = FeatureMatrix(context.make_grid(100, 100).list_points(), context.forest.X.is_categorical)
    y_pred = context.forest.predict(X).argmax(axis=1).reshape(100, 100)
    return np.count_nonzero(np.diff(y_pred, axis=0)) + np.count_nonzero(np.diff(y_pred, axis=1))


@verify_claims("exercises", "From one tree to sixty")
def test_more_trees_shorten_decision_boundary(text, before, after):
    text.assert_contains("climbs from {} to {}", before.test_accuracy, after.test_accuracy)
    text.assert_answer("Smoother")
    assert measure_boundary_length(after) < 0.7 * measure_boundary_length(before)


@verify_claims("exercises", "Two scores")
def test_test_accuracy_is_closer_to_oob_than_training(text, before, after):
    text.assert_contains("gives {}, near the out-of-bag {}", after.test_accuracy, after.oob_accuracy)
    text.assert_contains("The {} in training", after.training_accuracy)
    text.assert_answer("The out-of-bag accuracy")
    assert abs(after.test_accuracy - after.oob_accuracy) < 0.035 < 0.08 < after.training_accuracy - after.test_accuracy
    assert after.settings["mistakes"]


@verify_claims("exercises", "Bootstrap off")
def test_bootstrap_off_increases_confident_fraction(text, before, after):
    text.assert_contains("over 95% sure grows by more than 10 percentage points")
    text.assert_contains("slips from {} to {}", before.test_accuracy, after.test_accuracy)
    text.assert_answer("More confident, but no more accurate")
    assert after.settings["pin"] == "bootstrap=1"
    assert after.has_panel("comparison")
    assert after.confident_fraction > before.confident_fraction + 0.1


@verify_claims("exercises", "A hard shape")
def test_spiral_forest_outscores_every_tree(text, before, after):
    context = after.context
    text.assert_contains(f"{context.settings.depth} times in a row")
    text.assert_contains("It scores {} on the test set", before.test_accuracy)
    text.assert_contains("test accuracy reaches {}", after.test_accuracy)
    text.assert_answer(after.test_accuracy)
    assert after.test_accuracy > max(
        score_forest(context.forest, context.data.test_set, CostBudget(), range(t, t + 1)) for t in range(60)
    )


@verify_claims("bootstrap", "Nine marbles")
def test_bootstrap_sample_omits_and_repeats_rows(text, before, after):
    text.assert_contains("Some marbles come up twice or more")
    text.assert_answer("Hardly ever")
    samples = before.fetch_json("sample")["tree_draws"]
    assert all(len(set(draws)) < len(draws) == before.context.dataset.row_count == 9 for draws in samples)
    assert len({tuple(sorted(draws)) for draws in samples}) > 0.9 * len(samples)


@verify_claims("bootstrap", "How many are left out?")
def test_oob_fraction_is_37_percent(text, before, after):
    sample = after.fetch_json("sample")
    text.assert_contains("With 2,000 rows, {}", sample["expected_oob_fractions"][-1])
    text.assert_answer(sample["mean_oob_fractions"][-1])
    assert round(sample["mean_oob_fractions"][-1], 2) == round(1 / math.e, 2) == 0.37


@verify_claims("bootstrap", "A smaller sample")
def test_half_size_sample_omits_61_percent(text, before, after):
    full, half = (playground.fetch_json("sample") for playground in (before, after))
    text.assert_contains("about 37% of the rows")
    text.assert_contains("stops early, at {}", half["expected_oob_fractions"][-1])
    text.assert_answer(half["mean_oob_fractions"][-1])
    assert [round(sample["mean_oob_fractions"][-1], 2) for sample in (full, half)] == [0.37, 0.61]


@verify_claims("voting", "Three trees, ten cases")
def test_three_trees_outscore_average_tree_on_test_set(text, before, after):
    shared_errors = [case for case, tree_count in Counter(np.ravel(text.parse_table())).items() if tree_count >= 2]
    text.assert_answer(len(shared_errors))
    assert shared_errors == [2]
    diversity = after.diversity
    scores = diversity["tree_score"], diversity["forest_score"]
    text.assert_contains("scores {} on the test set, and the three together {}", *scores)
    assert (diversity["measured_on"], diversity["tree_count"]) == ("test", 3)
    assert scores[1] > scores[0] + 0.04


@verify_claims("voting", "A crowd of trees")
def test_more_trees_reduce_confidence_between_moons(text, before, after):
    text.assert_contains("rises from {} to {}", before.test_accuracy, after.test_accuracy)
    text.assert_answer("Less certain")
    assert max(before.fetch_json("spot")["prediction"]) == 1
    assert max(after.fetch_json("spot")["prediction"]) < 0.9


@verify_claims("voting", "Two ways to count")
def test_majority_vote_increases_confident_fraction(text, before, after):
    text.assert_contains("more than doubles, while the out-of-bag accuracy hardly moves")
    text.assert_answer("The majority")
    assert after.has_panel("comparison")
    assert after.confident_fraction > 2 * before.confident_fraction
    assert after.oob_accuracy == pytest.approx(before.oob_accuracy, abs=0.02)


@verify_claims("voting", "Two reasons to be pale")
def test_shallow_tree_has_no_confident_region(text, before, after):
    text.assert_contains("sure of nothing")
    text.assert_contains("has pure leaves, and is sure everywhere")
    text.assert_answer("Its leaves hold both classes")
    assert (before.confident_fraction, after.confident_fraction) == (0, 1)
    assert [min(leaf["class_counts"]) > 0 for leaf in before.get_leaves()] == [True, True]


@verify_claims("making-trees-differ", "Take away the bootstrap")
def test_bootstrap_off_increases_error_correlation(text, before, after):
    on, off = before.diversity, after.diversity
    text.assert_contains("tree improves from {} to {}", on["tree_score"], off["tree_score"])
    text.assert_contains("the forest falls from {} to {}", on["forest_score"], off["forest_score"])
    text.assert_answer("The average tree")
    assert off["correlation"] > on["correlation"] + 0.1


@verify_claims("making-trees-differ", "Random features")
def test_features_are_sampled_per_split(text, before, after):
    text.assert_contains("its sibling does use")
    text.assert_contains("but was not offered it")
    text.assert_answer("Not necessarily")
    assert [search["name"] for search in before.fetch_json("cut")["searches"]] == ["y"]
    assert [child["rule"][0] for child in before.root["children"]] == ["y", "x"]
    assert (after.settings["node"], after.fetch_json("cut")["best_unsampled"]["name"]) == ("ry", "x")


@verify_claims("making-trees-differ", "No randomness at all")
def test_no_randomness_gives_identical_trees(text, before, after):
    text.assert_contains("falls from {} to {}", before.test_accuracy, after.test_accuracy)
    text.assert_answer(len(set(after.fetch_json("gallery")["images"])))
    assert len(set(before.fetch_json("gallery")["images"])) > 10
    assert after.test_accuracy == after.with_settings(trees=1).test_accuracy


@verify_claims("making-trees-differ", "Bagging or a forest?")
def test_feature_sampling_weakens_trees_but_not_forest(text, before, after):
    text.assert_contains("the errors are less alike, and the forest loses nothing")
    text.assert_answer("The average tree")
    bagging, forest = before.diversity, after.diversity
    assert forest["tree_score"] < bagging["tree_score"] - 0.01
    assert forest["correlation"] < bagging["correlation"] - 0.05
    assert forest["forest_score"] >= bagging["forest_score"]


@verify_claims("making-trees-differ", "How many features per split?")
def test_bagging_outscores_forest_with_noise_features(text, before, after):
    text.assert_contains("goes from {} to {}", before.oob_accuracy, after.oob_accuracy)
    text.assert_answer("Close to 10, which is bagging")
    errors = after.fetch_sweep()["test"]
    assert min(errors, key=errors.get) >= 8
    assert errors[1] > errors[3] > errors[10] + 0.03


@verify_claims("making-trees-differ", "When fewer is better")
def test_feature_sampling_helps_with_informative_features(text, before, after):
    text.assert_contains("Bagging, at the right, is the worst, if only by a few birds")
    text.assert_answer("Falls")
    sweep = after.fetch_sweep()
    for errors in (sweep["oob"], sweep["test"]):
        assert max(errors, key=errors.get) == max(errors) == 7
        assert 3 < (errors[7] - errors[2]) * after.context.dataset.row_count < 8
    assert after.oob_accuracy > before.oob_accuracy
