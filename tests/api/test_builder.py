"""The hand-built tree and the training steps, against plain calculations and scikit-learn."""

import itertools

import numpy as np
import pytest
from sklearn import tree as sklearn_tree

from tests.support.api import create_context, decode_image, dispatcher, fetch_json

WITH_MISSING = b"size,shape,kind\n1,u,a\n2,v,a\n3,u,a\n,w,b\n5,v,b\n6,w,b\n,u,b\n7,u,a\n"


def compute_impurity(y, weights, settings):
    if settings.get("dataset") == "hills":
        return np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
    fractions = np.array([weights[y == label].sum() for label in set(y)]) / weights.sum()
    return -(fractions * np.log2(fractions)).sum() if settings.get("criterion") else 1 - (fractions**2).sum()


def iterate_nodes(node):
    yield node
    for child in node.get("children", []):
        yield from iterate_nodes(child)


def build_greedily(split_count, content=b"", **settings):
    """Take the greedy split of whichever leaf the server selects."""
    entries = []
    for _ in range(split_count):
        entries.append(fetch_json("manual", content, splits=",".join(entries), **settings)["greedy_entry"])
    return fetch_json("manual", content, splits=",".join(entries), unfold="all", **settings)


@pytest.mark.parametrize("settings", [{}, {"dataset": "blobs", "criterion": "entropy"}, {"dataset": "hills"}], ids=str)
def test_candidates_match_plain_calculation(settings):
    settings = {"points": 60, "splits": "r_2_0.25", "node": "rn"} | settings
    dataset, response = create_context(**settings).dataset, fetch_json("manual", **settings)
    inside = dataset.matrix[:, 1] > 0.25
    X, y, weights = dataset.matrix[inside], dataset.target.values[inside], np.ones(inside.sum())
    assert response["leaf"]["impurity"] == pytest.approx(compute_impurity(y, weights, settings))
    for feature in response["features"]:
        assert len(feature["candidates"]) == len(y) - 1
        for candidate in feature["candidates"]:
            goes_left = X[:, feature["feature"]] <= float(candidate["entry"].split("_")[2])
            gain = compute_impurity(y, weights, settings)
            for child, side in zip(candidate["children"], (goes_left, ~goes_left), strict=True):
                impurity = compute_impurity(y[side], weights[side], settings)
                gain -= side.mean() * impurity
                assert (child["sample_count"], child["impurity"]) == pytest.approx((side.sum(), impurity), abs=1e-9)
                if dataset.classes:
                    assert child["class_counts"] == [sum(y[side] == label) for label in range(len(dataset.classes))]
            assert candidate["gain"] == pytest.approx(gain, abs=1e-9)
    candidates = [candidate for feature in response["features"] for candidate in feature["candidates"]]
    greedy = next(candidate for candidate in candidates if candidate["entry"] == response["greedy_entry"])
    assert greedy["gain"] == pytest.approx(max(candidate["gain"] for candidate in candidates))


def test_scores_match_plain_calculation_and_sklearn():
    splits = "r_2_0.3,ry_1_-0.4,rn_1_1.3"
    context, response = create_context(splits=splits), fetch_json("manual", splits=splits)
    training_set, test_set = context.dataset, context.data.test_set

    def find_leaves(X):
        return np.where(X[:, 1] <= 0.3, X[:, 0] > -0.4, 2 + (X[:, 0] > 1.3))

    y = training_set.target.values
    majority = np.array([y[find_leaves(training_set.matrix) == leaf].mean() > 0.5 for leaf in range(4)])
    cart = sklearn_tree.DecisionTreeClassifier(max_leaf_nodes=4).fit(training_set.matrix, y)
    for name, dataset in {"training": training_set, "test": test_set}.items():
        assert response["scores"][name] == np.mean(majority[find_leaves(dataset.matrix)] == dataset.target.values)
        assert response["cart_scores"][name] == cart.score(dataset.matrix, dataset.target.values)
    assert response["scores"]["leaf_count"] == response["cart_scores"]["leaf_count"] == 4


@pytest.mark.parametrize(
    ("content", "settings"),
    [(b"", {}), (b"", {"dataset": "penguins"}), (b"", {"dataset": "xsinx"}), (WITH_MISSING, {"dataset": "file"})],
)
def test_greedy_splits_rebuild_cart(content, settings):
    """Including each split's side for missing values."""
    manual = build_greedily(2, content, **settings)
    cart = fetch_json("flowchart", content, build="cart", split=999, unfold="all", **settings)
    cart_nodes = {node["path"]: node for node in iterate_nodes(cart["root"])}
    assert manual["scores"]["leaf_count"] == 3
    for node in iterate_nodes(manual["diagram"]["root"]):
        names = ["sample_count", "class_counts", *(["rule", "missing_branch"] if "rule" in node else [])]
        assert [node.get(name) for name in names] == [cart_nodes[node["path"]].get(name) for name in names]


def test_split_names_its_table_column():
    entry = fetch_json("manual", dataset="penguins")["greedy_entry"]
    rules = [
        fetch_json("manual", dataset="penguins", splits=entry, **changes)["diagram"]["root"]["rule"]
        for changes in ({}, {"train": "axes"}, {"useless": 1})
    ]
    assert rules == ["flipper length (mm) ≤ 206?"] * 3


@pytest.mark.parametrize("splits", ["r_1_99", "r_9_0", "ry_1_0", "r_1_1e999", "r_1_missing", "r_1_99,ry_2_0"])
def test_unusable_splits_are_counted_and_ignored(splits):
    response = fetch_json("manual", splits=splits)
    assert (response["scores"]["leaf_count"], response["ignored_split_count"]) == (1, len(splits.split(",")))


def test_malformed_splits_are_refused():
    status, body = dispatcher.dispatch("manual", {"splits": "x<=0.5"})
    assert status == 400
    assert b"such as r_2_0.5" in body


def test_cart_steps_match_sklearn():
    dataset = create_context().dataset
    for split in range(1, 7):
        step = fetch_json("step", build="cart", split=split, unfold="all")
        expected = sklearn_tree.DecisionTreeClassifier(max_leaf_nodes=split + 1).fit(
            dataset.matrix, dataset.target.values
        )
        counts = [node["sample_count"] for node in iterate_nodes(step["diagram"]["root"])]
        assert sorted(counts) == sorted(expected.tree_.n_node_samples)
        assert step["search"]["node"]["sample_count"] == expected.tree_.n_node_samples[-2:].sum()


def test_steps_end_at_the_forests_tree(settings):
    settings = settings | {"tree": 3, "unfold": "all"}
    split_count = fetch_json("step", build="steps", **settings)["split_count"]
    steps = [fetch_json("step", build="steps", split=split, **settings) for split in range(split_count + 2)]
    assert [step["diagram"]["root"]["leaf_count"] for step in steps] == [*range(1, split_count + 2), split_count + 1]
    assert steps[-1]["diagram"]["root"] == fetch_json("flowchart", **settings)["root"]
    assert steps[-1]["plot"] == fetch_json("tree", **settings)
    for step in steps[1:]:
        search = step["search"]
        best = next(each["best"] for each in search["searches"] if each["feature"] == search["selected_feature"])
        assert (best["rule"], best["gain"]) == (search["node"]["rule"], pytest.approx(search["node"]["gain"]))


def test_probe_reads_the_displayed_tree():
    leaf = fetch_json("manual", splits="r_2_0.3", node="ry")["leaf"]
    probe = fetch_json("probe", build="hand", splits="r_2_0.3", tree=1, spot="0,0")
    assert probe["tree_prediction"] == pytest.approx(leaf["value"])


@pytest.mark.parametrize("endpoint", ["forest", "tree"])
def test_single_tree_draws_every_split(endpoint):
    settings = {"trees": 1, "depth": 3, "grid": 300}
    response, diagram = fetch_json(endpoint, **settings), fetch_json("flowchart", unfold="all", **settings)
    image = decode_image(response.get("grid", response)["image"])[::-1]
    left, right, bottom, top = diagram["boxes"]["r"][0]
    splits = [node for node in iterate_nodes(diagram["root"]) if "rule" in node]
    assert any(len({child["y_pred"] for child in node["children"]}) == 1 for node in splits)
    for node in splits:
        (box,) = diagram["boxes"][node["path"] + "n"]
        x, y = (box[0], np.mean(box[2:])) if node["rule"][0] == "x" else (np.mean(box[:2]), box[2])
        column, row = round((x - left) / (right - left) * 300), round((y - bottom) / (top - bottom) * 300)
        colors = {tuple(image[row + i, column + j, :3]) for i, j in itertools.product((-1, 0, 1), repeat=2)}
        assert (30, 38, 48) in colors
