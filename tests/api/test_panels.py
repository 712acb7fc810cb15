"""The panels' endpoints, against a slow reference implementation."""

import itertools

import numpy as np
import pytest
from sklearn import linear_model, neighbors, pipeline, preprocessing, tree

from forest import RandomForestClassifier
from forest.data.conversion import make_feature_matrix
from forest.model import fitting
from forest.training import baselines
from forest.training.evaluation import FOLD_COUNT, split_fold
from forest.training.forest_cache import fit_uncached
from tests.support.api import decode_image, fetch_json


def iterate_nodes(node):
    yield node
    for child in node.get("children", []):
        yield from iterate_nodes(child)


def compute_impurity(forest, settings, weights):
    if not forest.classes:
        return np.average((forest.y - np.average(forest.y, weights=weights)) ** 2, weights=weights)
    fractions = np.bincount(forest.y.astype(int), weights) / weights.sum()
    fractions = fractions[fractions > 0]
    return -(fractions * np.log2(fractions)).sum() if settings.get("criterion") else 1 - (fractions**2).sum()


def compute_gain(forest, settings, weights, yes):
    sides = [weights * yes, weights * ~yes]
    after = sum(side.sum() * compute_impurity(forest, settings, side) for side in sides if side.any()) / weights.sum()
    return compute_impurity(forest, settings, weights) - after


def get_node_mask(forest, tree, path):
    return np.array([forest.find_node(tree, row)[1].startswith(path) for row in forest.X])


@pytest.mark.parametrize("parameter", ["trees", "depth"])
def test_curve_matches_reference(make_reference, settings, parameter, monkeypatch):
    monkeypatch.setattr(fitting, "_BATCH_SIZE", 200)  # several batches
    settings |= {"forest_seed": 77}
    forest, curve = make_reference(**settings), fetch_json("curve", curve=parameter, **settings)
    test_set = forest.context.data.test_set
    assert (curve["test"] is None) == (test_set is None)
    for index, stage in list(enumerate(curve["stages"]))[::2]:
        trees, depth = (stage, 99) if parameter == "trees" else (7, stage)
        tree_predictions = forest.predict_per_tree(forest.X, depth)[:trees]
        assert curve["training"][index] == pytest.approx(forest.compute_score(tree_predictions.mean(axis=0), forest.y))
        assert curve["oob"][index] == pytest.approx(forest.compute_oob_score(tree_predictions))
        if test_set and index == 2:
            mean = forest.predict_per_tree(test_set.matrix, depth)[:trees].mean(axis=0)
            assert curve["test"][index] == pytest.approx(forest.compute_score(mean, test_set.target.values))


def test_long_curve_matches_smaller_forests():
    curve = fetch_json("curve", trees=500)
    for index in (0, 20, -1):
        assert curve["oob"][index] == fetch_json("forest", trees=curve["stages"][index], grid=1)["oob_accuracy"]


def test_cross_validation_tests_each_row_once(make_reference):
    dataset, tested = make_reference().context.dataset, []
    for fold in range(5):
        training, test_set = split_fold(dataset, fold)
        model = RandomForestClassifier().fit(training.matrix, training.target.values)
        assert fetch_json("fold", page=fold)["score"] == model.score(test_set.matrix, test_set.target.values)
        assert set(training.matrix[:, 0]).isdisjoint(test_set.matrix[:, 0])
        tested += test_set.matrix.tolist()
    assert sorted(tested) == sorted(dataset.matrix.tolist())


@pytest.mark.parametrize("vote", ["average", "majority"])
def test_point_votes_match_reference(make_reference, settings, vote):
    forest, spot = make_reference(vote=vote, **settings), fetch_json("spot", point=20, vote=vote, **settings)
    tree_predictions = forest.predict_per_tree(forest.X[19:20])[:, 0]
    if forest.classes and vote == "majority":
        tree_predictions = np.eye(len(forest.classes))[forest.get_y_pred(tree_predictions)]
    assert spot["tree_y_pred"] == pytest.approx(forest.get_y_pred(tree_predictions))
    assert spot["prediction"] == pytest.approx(tree_predictions.mean(axis=0))
    oob_mask = forest.sample_counts[:, 19] == 0
    assert spot["point"]["oob_mask"] == oob_mask.tolist()
    assert spot["point"]["oob_prediction"] == (
        pytest.approx(tree_predictions[oob_mask].mean(axis=0)) if oob_mask.any() else None
    )


@pytest.mark.parametrize("changes", [{}, {"vote": "majority"}, {"dataset": "hills"}])
def test_neighbor_weights_sum_to_prediction(changes):
    settings = {"dataset": "blobs", "depth": 3, "spot": "0.1,-0.2"} | changes
    spot, labels = fetch_json("spot", **settings), np.array(fetch_json("forest", **settings)["data"]["marks"]["label"])
    total = (
        [labels @ spot["marker_weights"]]
        if "dataset" in changes
        else np.bincount(labels.astype(int), spot["marker_weights"])
    )
    assert total == pytest.approx(spot["prediction"])
    assert fetch_json("probe", **settings)["prediction"] == spot["prediction"]


def test_custom_sample_with_missing_value_and_unknown_category(make_reference):
    settings = {"dataset": "penguins", "trees": 9}
    expected = make_reference(**settings).predict_per_tree([[7, 45, np.nan, 200, 4000, 0, 2008]]).mean(axis=0)[0]
    assert fetch_json("spot", case="7,45,,200,4000,0,2008", **settings)["prediction"] == pytest.approx(expected)


def test_gallery_images_equal_single_tree_images_less_split_lines():
    gallery = fetch_json("gallery", trees=2000, page=999, grid=30)
    assert (gallery["first_tree"], len(gallery["images"])) == (1981, 20)
    single = fetch_json("tree", trees=2000, tree=1990, grid=30)
    first = fetch_json("gallery", grid=30)["images"][0], fetch_json("forest", trees=1, grid=30)["grid"]["image"]
    for images in [(gallery["images"][9], single["image"]), first]:
        thumbnail, image = map(decode_image, images)
        is_split_line = (image == (30, 38, 48, 95)).all(axis=-1)
        assert 0 < is_split_line.mean() < 0.2
        assert np.array_equal(thumbnail[~is_split_line], image[~is_split_line])


def test_tree_sample_counts_and_split_counts(make_reference):
    forest, selected, usage = (
        make_reference(trees=5),
        fetch_json("tree", trees=5, tree=4),
        fetch_json("usage", trees=5, tree=4),
    )
    sample_counts = forest.sample_counts[3]
    assert selected["sample_counts"] == usage["sample_counts"] == sample_counts.tolist()
    assert (sample_counts.sum(), selected["oob_count"], selected["sampled_once"]) == (
        200,
        sum(sample_counts == 0),
        sum(sample_counts == 1),
    )
    assert selected["expected_oob_fraction"] == pytest.approx(0.367, abs=0.001)
    assert sum(usage["split_counts"]) == len({forest.find_node(3, row)[1] for row in forest.X}) - 1


def test_flowchart_matches_reference(make_reference, settings):
    forest, chart = make_reference(**settings), fetch_json("flowchart", tree=3, point=5, **settings)
    assert chart["query_path"] == forest.find_node(2, forest.X[4])[1]
    assert chart["query_path"] in [node["path"] for node in iterate_nodes(chart["root"])]
    for node in iterate_nodes(chart["root"]):
        weights = forest.sample_counts[2] * get_node_mask(forest, 2, node["path"])
        assert node["sample_count"] == weights.sum()
        assert node["impurity"] == pytest.approx(compute_impurity(forest, settings, weights), abs=1e-9)
        if forest.classes:
            assert node["class_counts"] == np.bincount(forest.y.astype(int), weights).tolist()
        if "rule" in node:
            yes = get_node_mask(forest, 2, node["path"] + "y")
            assert node["gain"] == pytest.approx(compute_gain(forest, settings, weights, yes))


@pytest.mark.parametrize("dataset", ["moons", "hills"])
def test_split_search_matches_reference(make_reference, dataset):
    settings = {"dataset": dataset, "points": 80, "trees": 4, "criterion": "entropy"}
    forest, unsampled_count = make_reference(**settings), 0
    for number, path in itertools.product(range(4), ["r", "ry", "rn"]):
        cut = fetch_json("cut", tree=number + 1, node=path, **settings)
        inside = get_node_mask(forest, number, cut["node"]["path"])
        ((left, right, bottom, top),), (x, y) = cut["boxes"], forest.X.T
        assert np.array_equal((left < x) & (x <= right) & (bottom < y) & (y <= top), inside)
        if not cut["searches"]:
            continue
        weights, (search,) = forest.sample_counts[number] * inside, cut["searches"]
        gains = [
            [compute_gain(forest, settings, weights, column <= value) for value in np.unique(column[weights > 0])[:-1]]
            for column in forest.X.T
        ]
        sampled, other = gains[search["feature"]], gains[1 - search["feature"]]
        assert search["gains"] == pytest.approx(sampled, abs=1e-9)
        assert search["best"]["rule"] == cut["node"]["rule"]
        assert (cut["best_unsampled"] is not None) == (max(other) > max(sampled) + 1e-9)
        if cut["best_unsampled"]:
            unsampled_count += 1
            assert cut["best_unsampled"]["best"]["gain"] == pytest.approx(max(other))
    assert unsampled_count > 0


def test_split_rules_are_readable():
    deterministic_tree = {"trees": 1, "bootstrap": 0, "random_feature": 0}
    assert fetch_json("flowchart", dataset="mushrooms", **deterministic_tree)["root"]["rule"] == "odor is none?"
    root = fetch_json(
        "flowchart", b"rains,take\nno,hat\nyes,coat\n", dataset="file", label=2, columns=1, **deterministic_tree
    )["root"]
    classes = fetch_json("forest", b"rains,take\nno,hat\nyes,coat\n", dataset="file", label=2, columns=1)["classes"]
    assert root["rule"] == "rains?"
    assert [(child["branch"], classes[child["y_pred"]]) for child in root["children"]] == [
        ("yes", "coat"),
        ("no", "hat"),
    ]
    content = b"size,kind\n1.5,a\n2.5,a\n,b\n,b\n"
    assert fetch_json("flowchart", content, dataset="file", **deterministic_tree)["root"]["rule"] == "size is missing?"


def cross_validate_tree_errors(context):
    """(n_trees, n_rows): whether each tree is wrong on each row, when fitted without that row's fold."""
    errors = []
    for fold in range(FOLD_COUNT):
        training_set, test_set = split_fold(context.dataset, fold)
        forest = fit_uncached(context.settings, training_set, context.budget)
        errors.append(forest.predict_per_tree(make_feature_matrix(test_set)).argmax(axis=2) != test_set.target.values)
    return np.concatenate(errors, axis=1)


@pytest.mark.parametrize("dataset", ["moons", "iris"])
def test_votes_and_diversity_match_reference(make_reference, dataset):
    settings = {"dataset": dataset, "trees": 6, "depth": 2, "train": "axes"}
    forest, votes = make_reference(**settings), fetch_json("votes", **settings)
    rows, wrong = np.array(votes["rows"]) - 1, forest.get_y_pred(forest.predict_per_tree(forest.X)) != forest.y
    assert np.array_equal(votes["loss"], wrong[:, rows])
    assert np.array_equal(votes["oob_mask"], forest.sample_counts[:, rows] == 0)
    assert np.mean(votes["forest_loss"]) == pytest.approx(1 - fetch_json("forest", **settings)["training_accuracy"])

    mask = forest.sample_counts == 0
    if test_set := forest.context.data.test_set:
        wrong = forest.get_y_pred(forest.predict_per_tree(test_set.matrix)) != test_set.target.values
        mask = np.ones_like(wrong)
    errors = wrong if test_set else cross_validate_tree_errors(forest.context)
    pairs = [errors[[a, b]] for a, b in itertools.combinations(range(6), 2)]
    correlations = [np.corrcoef(pair)[0, 1] for pair in pairs if pair.std(axis=1).all()]
    diversity, (left, right, bottom, top) = votes["diversity"], forest.context.bounds
    assert diversity["tree_score"] == pytest.approx(1 - np.mean(wrong, axis=1, where=mask).mean())
    assert diversity["correlation"] == pytest.approx(np.mean(correlations))
    points = np.random.default_rng(0).uniform([left, bottom], [right, top], (3000, 2))
    unanimous = np.ptp(forest.get_y_pred(forest.predict_per_tree(points)), axis=0) == 0
    assert diversity["agreement"] == pytest.approx(unanimous.mean(), abs=0.03)


def test_single_tree_varies_more_than_forest_between_samples(make_reference):
    rounds = [fetch_json("refit", page=page, grid=40) for page in range(8)]
    hues = {
        name: np.array([decode_image(one[name]["image"])[..., 0] > 99 for one in rounds]) for name in ("tree", "forest")
    }
    assert hues["tree"].var(axis=0).mean() > 1.5 * hues["forest"].var(axis=0).mean()
    markers, test_set = rounds[3]["markers"], make_reference().context.data.test_set
    model = RandomForestClassifier().fit(np.column_stack([markers["x"], markers["y"]]), markers["label"])
    assert rounds[3]["forest"]["score"] == model.score(test_set.matrix, test_set.target.values)


@pytest.mark.parametrize(
    ("dataset", "rival", "model", "tolerance"),
    [
        ("quadrants", "knn", neighbors.KNeighborsClassifier(), 0.005),  # it breaks ties differently
        (
            "moons",
            "knn_scaled",
            pipeline.make_pipeline(preprocessing.StandardScaler(), neighbors.KNeighborsClassifier()),
            0,
        ),
        ("hills", "knn", neighbors.KNeighborsRegressor(), 1e-9),
        ("xsinx", "line", linear_model.LinearRegression(), 1e-9),
        ("xsinx", "tree", tree.DecisionTreeRegressor(max_depth=12), 1e-6),
    ],
)
def test_baseline_scores_match_sklearn(make_reference, dataset, rival, model, tolerance):
    forest = make_reference(dataset=dataset, trees=1)
    test_set = forest.context.data.test_set
    expected = model.fit(forest.X, forest.y).score(test_set.matrix, test_set.target.values)
    assert fetch_json("rival", dataset=dataset, rival=rival)["result"]["score"] == pytest.approx(
        expected, abs=tolerance
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("rival", ["svm", "boosting", "net"])
@pytest.mark.parametrize("dataset", ["penguins", "xsinx"])
def test_sklearn_baselines_fit_or_are_unavailable(dataset, rival, monkeypatch):
    assert fetch_json("rival", dataset=dataset, rival=rival, grid=20, test_size=20)["result"]["score"] > 0.9
    monkeypatch.setattr(baselines, "find_spec", lambda name: None)
    assert fetch_json("rival", dataset=dataset, rival=rival) == {"result": None}


def test_noise_features_have_only_impurity_importance():
    importance = fetch_json("importance", useless=1, points=600)
    assert min(importance["impurity"][2:]) > 0.02
    assert max(np.abs(importance["permutation"][2:])) < 0.015 < 0.1 < min(importance["permutation"][:2])
