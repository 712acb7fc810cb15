"""Verifies the claims of the lessons on out-of-bag scores, overfitting, bias and variance, and imbalance."""

import numpy as np
import pytest

from forest.model.rng import subsample_indices
from tests.lessons.claims import verify_claims


@verify_claims("out-of-bag", "Ask the trees that never saw it")
def test_outlier_is_misclassified_out_of_bag(text, before, after):
    text.assert_contains("training accuracy is {} and out-of-bag accuracy is lower", before.training_accuracy)
    text.assert_answer("The whole forest")
    query_point = after.fetch_json("spot")
    assert query_point["y_pred"] == query_point["point"]["y_true"] != query_point["point"]["oob_y_pred"]
    assert np.mean(query_point["point"]["oob_mask"]) < 0.5
    assert before.oob_accuracy < before.training_accuracy


@verify_claims("out-of-bag", "Three honest scores")
def test_oob_test_and_cross_validation_scores_agree(text, before, after):
    def get_score_range(playground):
        fold_scores = [playground.fetch_json("fold", page=page)["score"] for page in range(5)]
        return np.ptp([playground.oob_accuracy, playground.test_accuracy, np.mean(fold_scores)])

    text.assert_contains("within 2 percentage points")
    text.assert_contains("vary by a few points")
    text.assert_answer("The out-of-bag accuracy")
    assert get_score_range(before) < 0.02
    assert all(get_score_range(before.with_settings(seed=before.settings["seed"] + n)) < 0.05 for n in (1, 2, 3))


@verify_claims("out-of-bag", "When it lies")
def test_duplicate_rows_inflate_oob_score(text, before, after):
    text.assert_contains("soars to {}, while test accuracy falls to {}", after.oob_accuracy, after.test_accuracy)
    text.assert_answer("Out-of-bag")
    assert after.oob_accuracy > before.oob_accuracy + 0.08
    assert after.test_accuracy < before.test_accuracy - 0.02


@verify_claims("overfitting", "Deep trees, steady forest")
def test_depth_increases_spiral_accuracy(text, before, after):
    text.assert_contains("It goes from {} to {}", before.test_accuracy, after.test_accuracy)
    text.assert_answer("Rises")
    curve = after.fetch_json("curve")["test"]
    assert curve[-1] > curve[0] + 0.1


@verify_claims("overfitting", "Can there be too many trees?")
def test_accuracy_plateaus_with_more_trees(text, before, after):
    text.assert_contains("It levels off just under the Bayes limit")
    text.assert_contains("One added tree often scores a little worse")
    text.assert_answer("Rises, then levels off")
    curve = after.fetch_json("curve")
    assert before.test_accuracy + 0.01 < after.test_accuracy < curve["bayes_accuracy"] < after.test_accuracy + 0.02
    assert np.ptp([score for trees, score in zip(curve["stages"], curve["test"], strict=True) if trees > 20]) < 0.015
    changes = np.diff(before.fetch_json("curve", trees=20)["test"])
    assert np.count_nonzero(changes < 0) >= 5
    assert changes.min() > -0.02


@verify_claims("overfitting", "Wrong labels")
def test_more_trees_do_not_offset_label_noise(text, before, after):
    text.assert_contains("About 20% of these points")
    text.assert_contains("rises from {} and stalls at {}", before.test_accuracy, after.test_accuracy)
    text.assert_contains("more than 5 percentage points short")
    text.assert_answer("Some of it")
    clean = after.with_settings(flip=0)
    error_mask = after.context.dataset.target.values != clean.context.dataset.target.values
    assert error_mask.mean() == pytest.approx(0.2, abs=0.045)
    assert after.test_accuracy < clean.test_accuracy - 0.05
    assert after.test_accuracy == pytest.approx(after.with_settings(trees=60).test_accuracy, abs=0.015)
    assert after.oob_accuracy < after.test_accuracy


@verify_claims("overfitting", "Stop the trees early")
def test_early_stopping_reduces_overfitting(text, before, after):
    text.assert_contains("rises from {} to {}", before.test_accuracy, after.test_accuracy)
    text.assert_contains("(min_samples_split) at 40")
    text.assert_answer("Training")
    for stopped in (after, before.with_settings(min_split=40)):
        assert stopped.training_accuracy < before.training_accuracy - 0.1
        assert stopped.test_accuracy > before.test_accuracy + 0.05


@verify_claims("bias-and-variance", "Train it again")
def test_tree_varies_more_than_forest_between_samples(text, before, after):
    text.assert_contains("Both follow the wave on average")
    text.assert_answer("One deep tree")
    refits = [after.fetch_json("refit", page=page) for page in range(20)]
    tree, forest = (np.array([refit[model]["y_pred"] for refit in refits]) for model in ("tree", "forest"))
    assert tree.var(axis=0).mean() > 1.5 * forest.var(axis=0).mean()
    test_set = after.context.data.test_set
    x = test_set.matrix[subsample_indices(test_set.row_count, tree.shape[1]), 0]
    assert all(np.corrcoef(y_pred.mean(axis=0), x * np.sin(x))[0, 1] > 0.98 for y_pred in (tree, forest))


@verify_claims("bias-and-variance", "The trade-off")
def test_depth_trades_bias_for_variance(text, before, after):
    text.assert_contains("A deep one has almost none, but its variance grows. Their sum is lowest in between")
    text.assert_answer("Bias")
    sweep = after.fetch_sweep()
    bias, variance = sweep["bias_squared"], sweep["variance"]
    assert bias[1] > 2 * (variance[1] + after.fetch_json("sweep")["bayes_error"])
    assert abs(bias[24]) < 0.1 < 4 * variance[1] < variance[24]
    assert min(bias, key=lambda depth: bias[depth] + variance[depth]) == after.settings["depth"]


@verify_claims("bias-and-variance", "What averaging cures")
def test_averaging_lowers_variance_and_not_bias(text, before, after):
    text.assert_contains("Variance drops from about 15 to below 1, and the bias line stays flat")
    text.assert_answer("Variance")
    sweep = after.fetch_sweep()
    assert round(sweep["variance"][1]) == 15 > 1 > sweep["variance"][200]
    assert np.ptp(list(sweep["bias_squared"].values())) < 0.02 * sweep["bias_squared"][1]


@verify_claims("bias-and-variance", "The floor")
def test_fewer_features_lower_correlation_and_raise_bias(text, before, after):
    text.assert_contains("the correlation falls, and the floor with it. The price is more bias")
    text.assert_answer("Fewer features per split")
    sweep = after.fetch_sweep()
    floor, tree_variance, bias = sweep["covariance"], sweep["tree_variance"], sweep["bias_squared"]
    assert floor[1] / tree_variance[1] < floor[5] / tree_variance[5] < floor[10] / tree_variance[10]
    assert floor[1] < floor[5] < floor[10]
    assert bias[1] > bias[5] > bias[10]


@verify_claims("imbalance", "The score to beat")
def test_forest_does_not_beat_majority_baseline(text, before, after):
    baseline = after.get_score("baseline_accuracy")
    text.assert_contains(
        "The lazy model's {} is the baseline. The forest's out-of-bag {}", baseline, after.oob_accuracy
    )
    text.assert_answer(baseline)
    assert after.oob_accuracy < baseline


@verify_claims("imbalance", "Which mistakes?")
def test_rare_class_has_low_recall(text, before, after):
    text.assert_contains(f"Recall for orange is {after.confusion['recall'][1]:.0%}")
    text.assert_answer("Fewer than 10")
    assert np.sum(after.confusion["counts"], axis=1).tolist() == [1900, 100]
    assert after.confusion["counts"][1][1] < 10


@verify_claims("imbalance", "Class weights")
def test_balanced_weights_trade_accuracy_for_recall(text, before, after):
    text.assert_contains(f"Recall leaps to {after.confusion['recall'][1]:.0%}")
    text.assert_contains("accuracy falls to {}", after.oob_accuracy)
    text.assert_contains(f"is only {after.confusion['precision'][1]:.0%}")
    text.assert_answer("Recall for orange")
    assert before.confusion["precision"][1] is None
    assert after.oob_accuracy < before.oob_accuracy
