"""Verifies the claims of the lessons on scale, regression, many features and the limits of a forest."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from tests.lessons.claims import verify_claims


@verify_claims("scale", "Axes of different sizes")
def test_forest_is_invariant_to_feature_scale(text, before, after):
    text.assert_contains("spans about 1,")
    text.assert_contains("about 10,000")
    text.assert_contains("accuracy reaches {}", after.oob_accuracy)
    text.assert_answer("No")
    assert np.ptp(after.context.dataset.matrix, axis=0) == pytest.approx([1, 10_000], rel=0.11)


@verify_claims("scale", "A model that measures distance")
def test_knn_is_sensitive_to_feature_scale(text, before, after):
    text.assert_contains("misses nearly every western point, and scores {}", after.get_baseline_score("knn"))
    text.assert_contains("it reaches {}", after.get_baseline_score("knn_scaled"))
    text.assert_answer("No")
    assert after.get_baseline_score("forest") > 0.995
    training_set, test_set = after.context.dataset, after.context.data.test_set
    west = test_set.matrix[:, 0] < 0
    knn = KNeighborsClassifier(5).fit(training_set.matrix, training_set.target.values)
    assert knn.score(test_set.matrix[west], test_set.target.values[west]) < 0.1


@verify_claims("regression", "A leaf is a mean")
def test_regression_leaves_predict_means(text, before, after):
    text.assert_contains("Four flat steps, each at the mean of its points")
    text.assert_contains(f"from {before.get_score('mse')['training']:.2f} to {after.get_score('mse')['training']:.2f}")
    text.assert_answer("Four flat steps")
    data = after.context.dataset
    predictions = after.context.forest.training_predictions[:, 0]
    steps = np.unique(predictions)
    assert len(steps) == 4
    assert [data.target.values[predictions == step].mean() for step in steps] == pytest.approx(steps)


@verify_claims("regression", "A curve with no formula")
def test_forest_outscores_linear_model_on_wave(text, before, after):
    line_score, forest_score = (after.get_baseline_score(name) for name in ("line", "forest"))
    text.assert_contains(f"the line gets {line_score:.3f}, and the forest {forest_score:.3f}")
    text.assert_answer(line_score)


@verify_claims("regression", "Past the last point")
def test_regression_is_constant_beyond_training_range(text, before, after):
    text.assert_answer("Goes flat")
    assert before.context.projection.x_column.values.max() <= 10 < 15 < after.context.bounds[1]
    assert len({after.fetch_json("probe", spot=f"{x},0")["prediction"][0] for x in (10, 12, 15, 20)}) == 1


@verify_claims("many-columns", "8,124 mushrooms")
def test_two_mushroom_features_leave_48_errors(text, before, after):
    text.assert_contains("by 22 categorical features")
    text.assert_contains("no guide to eating")
    text.assert_contains("only the odor, and makes 120 errors")
    text.assert_contains("Only 48. All are the dangerous kind")
    text.assert_answer("Fewer than half")
    context = after.context
    assert (context.dataset.row_count, len(context.data.source.table.columns) - 1) == (8124, 22)
    assert [column.name for column in context.dataset.features] == ["odor", "spore print color"]
    edible, poisonous = (context.dataset.classes.index(name) for name in ("edible", "poisonous"))
    for playground, error_count in ((before, 120), (after, 48)):
        counts = playground.confusion["counts"]
        assert (counts[poisonous][edible], counts[edible][poisonous]) == (error_count, 0)


@verify_claims("many-columns", "Each tree's share")
def test_trees_use_different_rows_and_features(text, before, after):
    text.assert_contains("the 21 features that vary. Each split is offered 4")
    text.assert_contains("one edible mushroom")
    text.assert_contains("they get {} right out-of-bag", after.oob_accuracy)
    text.assert_answer("Far more than 4")
    first, second = (after.fetch_json("usage", tree=tree) for tree in (1, 2))
    assert (len(after.with_settings(panels="cut").fetch_json("cut")["searches"]), len(first["names"])) == (4, 21)
    assert first["sample_counts"] != second["sample_counts"]
    assert np.flatnonzero(first["split_counts"]).tolist() != np.flatnonzero(second["split_counts"]).tolist()
    assert min(np.count_nonzero(tree["split_counts"]) for tree in (first, second)) > 8
    data = before.context.dataset
    assert data.classes[int(data.target.values[before.context.reference_row])] == "edible"


@verify_claims("many-columns", "A new mushroom")
def test_unseen_feature_combination_divides_votes(text, before, after):
    text.assert_contains("Every tree calls this mushroom edible. In the table, a foul odor always means poison")
    text.assert_contains("no mushroom like it")
    text.assert_answer("About half")
    data, sample = after.context.dataset, after.context.query_sample.columns[:, 0]
    (changed,) = np.flatnonzero(sample != before.context.query_sample.columns[:, 0])
    odor = data.features[changed]
    assert (odor.name, odor.categories[int(sample[changed])]) == ("odor", "foul")
    assert {data.classes[int(label)] for label in data.target.values[odor.values == sample[changed]]} == {"poisonous"}
    assert {data.classes[vote] for vote in before.fetch_json("spot")["tree_y_pred"]} == {"edible"}
    assert 0.35 < np.mean(after.fetch_json("spot")["tree_y_pred"]) < 0.65
    assert not (data.matrix == sample).all(axis=1).any()


@verify_claims("many-columns", "Which features matter?")
def test_odor_has_highest_importance(text, before, after):
    text.assert_contains("Odor leads on both measures, and cap color is not in the top ten")
    text.assert_answer("Odor")
    importance = after.fetch_json("importance")
    for measure in ("impurity", "permutation"):
        ranked = [importance["names"][column] for column in np.argsort(importance[measure])[::-1]]
        assert ranked[0] == "odor"
        assert ranked.index("cap color") >= 10


@verify_claims("limits", "Staircases")
def test_more_samples_increase_leaf_count(text, before, after):
    text.assert_contains("ten times the data")
    text.assert_contains("many more leaves")
    text.assert_answer("A finer staircase")
    assert before.settings["bayes"]
    assert before.fetch_json("bayes")["boundary"]
    assert after.context.dataset.row_count == 10 * before.context.dataset.row_count
    assert after.leaf_count > 2 * before.leaf_count


@verify_claims("limits", "Far from the data")
def test_forest_is_confident_far_from_data(text, before, after):
    text.assert_contains("Completely sure")
    text.assert_answer("Confident")
    query_point = after.fetch_json("spot")
    assert np.hypot(*(after.context.dataset.matrix - query_point["position"]).T).min() > 5
    assert max(query_point["prediction"]) == max(before.fetch_json("probe", spot="-1000,1000")["prediction"]) == 1


@verify_claims("limits", "Noise features")
def test_noise_features_earn_impurity_importance(text, before, after):
    text.assert_contains("falls from {} to {}", before.oob_accuracy, after.oob_accuracy)
    text.assert_answer("Impurity importance")
    importance = after.fetch_json("importance")
    assert len(importance["names"]) == 2 + 8
    assert min(importance["impurity"][2:]) > 0.04
    assert np.abs(importance["permutation"][2:]).max() < 0.01 < 0.03 < min(importance["permutation"][:2])


@verify_claims("limits", "The price of many trees")
def test_sixty_trees_exceed_1000_leaves(text, before, after):
    text.assert_contains("it has four leaves")
    text.assert_contains(f"The first tree alone has {after.leaf_count} leaves")
    text.assert_answer("Over a thousand")
    assert before.leaf_count == 4
    assert 1000 < sum(after.with_settings(tree=tree).leaf_count for tree in range(1, 61)) < 2000


@verify_claims("limits", "When to choose something else")
def test_knn_and_forest_ranking_depends_on_dataset(text, before, after):
    text.assert_contains("beats the forest on the diagonal, and loses to it on the quadrants")
    text.assert_answer("Sometimes lose")
    for knn in ("knn", "knn_scaled"):
        assert before.get_baseline_score(knn) > before.get_baseline_score("forest") + 0.01
        assert after.get_baseline_score(knn) < after.get_baseline_score("forest") - 0.01


@verify_claims("limits", "A close race")
def test_model_ranking_depends_on_fold(text, before, after):
    text.assert_contains("150 irises make five folds of 30")
    text.assert_contains("one tree beats the forest on one fold, and loses on another")
    text.assert_answer("No, it is too small")
    models = ("forest", "tree", "knn", "knn_scaled", "svm")
    scores = np.array([[after.fetch_json("fold", rival=m, page=page)["score"] for page in range(5)] for m in models])
    assert after.context.dataset.row_count == 150
    assert min(scores[0] - scores[1]) < 0 < max(scores[0] - scores[1])
    assert np.ptp(scores.mean(axis=0)) > 2 * np.ptp(scores.mean(axis=1))


@verify_claims("limits", "Correlated features")
def test_correlated_feature_replaces_most_important_feature(text, before, after):
    text.assert_contains("It stays at {}", after.oob_accuracy)
    text.assert_answer("Hardly changes")
    full, reduced = before.fetch_json("importance"), after.fetch_json("importance")
    assert full["names"] == [*reduced["names"], "petal width (cm)"]
    assert before.oob_accuracy == after.oob_accuracy
    assert full["permutation"][3] == pytest.approx(0.3, abs=0.03)
    for measure in ("impurity", "permutation"):
        assert (np.argmax(full[measure]), np.argmax(reduced[measure])) == (3, 2)
        assert reduced[measure][2] > full[measure][2] + 0.1
