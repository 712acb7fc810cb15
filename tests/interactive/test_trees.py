import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import forest
from tests.support.api import fetch_json


@pytest.fixture(scope="module")
def penguins():
    X, y, features, classes = forest.load_data(dataset="penguins")
    return forest.RandomForestClassifier(3, max_depth=12).fit(X, y), {"feature_names": features, "class_names": classes}


def test_export_text_equals_the_pages_rules(penguins):
    model, names = penguins
    assert forest.export_text(model, 2, **names) == fetch_json("rules", dataset="penguins", trees=3, tree=3)["text"]


def test_export_text_of_a_regression():
    model = forest.RandomForestRegressor(1, bootstrap=False).fit([[1], [2], [4]], [5, 5, -8])
    assert forest.export_text(model) == "x1 ≤ 3?\n├─ yes: value = 5 (n = 2)\n└─ no: value = −8 (n = 1)\n"


def test_plot_tree_equals_the_pages_diagram(penguins, tmp_path):
    model, names = penguins
    diagram = forest.plot_tree(model, 2, max_depth=12, **names)
    diagram.save(tmp_path / "tree.svg")
    expected = fetch_json("flowchart", dataset="penguins", trees=3, tree=3, unfold="all", diagram_height=3000)["svg"]
    assert (tmp_path / "tree.svg").read_text("utf-8") == diagram._repr_svg_() == expected
    assert forest.plot_tree(model, max_depth=1).svg.count('role="treeitem"') == 3


def test_export_text_of_a_sklearn_tree():
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = DecisionTreeClassifier(max_depth=2, random_state=1).fit(X[["petal length (cm)"]], y)
    assert forest.export_text(model, class_names=["setosa", "versicolor", "virginica"]).splitlines() == [
        "petal length (cm) ≤ 2.45?",
        "├─ yes: setosa (100%, n = 50)",
        "└─ no: petal length (cm) ≤ 4.75?",
        "   ├─ yes: versicolor (98%, n = 45)",
        "   └─ no: virginica (89%, n = 55)",
    ]


@pytest.mark.parametrize(
    ("low", "high", "rule"),
    [
        (1995, 1996, "x1 ≤ 1995.5?"),
        (1_234_567, 1_234_568, "x1 ≤ 1,234,567.5?"),
        (37.7749, 37.7751, "x1 ≤ 37.775?"),
        (-1, 1, "x1 ≤ 0?"),
    ],
)
def test_sklearn_threshold_is_shown_between_its_rows(low, high, rule):
    model = DecisionTreeRegressor().fit([[low], [high]], [5, 8])
    assert forest.export_text(model) == f"{rule}\n├─ yes: value = 5 (n = 1)\n└─ no: value = 8 (n = 1)\n"


def test_export_text_of_a_sklearn_split_on_missing_values():
    model = DecisionTreeRegressor().fit([[np.nan], [np.nan], [1], [2]], [5, 5, 8, 8])
    assert forest.export_text(model) == "x1 is missing?\n├─ yes: value = 5 (n = 2)\n└─ no: value = 8 (n = 2)\n"


@pytest.mark.parametrize("model_class", [RandomForestClassifier, ExtraTreesClassifier])
def test_plot_tree_draws_every_node_of_the_selected_sklearn_tree(model_class):
    X, y = load_iris(return_X_y=True)
    model = model_class(3, random_state=0).fit(X, np.array(["a", "b", "<c>"])[y])
    svg = forest.plot_tree(model, 2, max_depth=64).svg
    assert svg.count('role="treeitem"') == model.estimators_[2].tree_.node_count
    assert "&lt;c&gt;" in svg
    assert forest.plot_tree(model).svg.count('role="treeitem"') > 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: forest.plot_tree(model, 3), "tree_index must be an integer from 0 to 2, got 3"),
        (lambda model: forest.export_text(model, feature_names=["a"]), "feature_names must have 7 elements, got 1"),
        (lambda model: forest.plot_tree(model).save("tree.png"), "must end in .svg"),
        (lambda _: forest.plot_tree(forest.RandomForestClassifier()), "not fitted"),
        (lambda _: forest.export_text(DecisionTreeClassifier()), "not fitted"),
        (lambda _: forest.plot_tree(DecisionTreeRegressor().fit([[0], [1]], [0, 1]), 1), "from 0 to 0, got 1"),
        (lambda _: forest.export_text([]), "got list"),
    ],
)
def test_invalid_arguments_are_named(penguins, call, message):
    with pytest.raises(ValueError, match=message):
        call(penguins[0])
