import numpy as np
import pytest

from tests.support.api import create_context


class ReferenceForest:
    """A request's trees, traversed one row and one node at a time, to check the responses against."""

    def __init__(self, **settings):
        self.context = create_context(**settings)
        forest, dataset = self.context.forest, self.context.dataset
        self.X, self.y, self.classes = dataset.matrix, dataset.target.values, dataset.classes
        self.is_categorical = [column.categories is not None for column in dataset.features]
        self.trees = [forest.get_tree(index) for index in range(forest.params.n_trees)]
        self.sample_counts = np.array([forest.get_sample_counts(index) for index in range(forest.params.n_trees)])

    def find_node(self, tree_index, row, max_depth=99):
        """The index and the path of the node that a row reaches."""
        tree, node, path = self.trees[tree_index], 0, "r"
        while tree.children_left[node] != node and len(path) <= max_depth:
            value, threshold = row[tree.feature[node]], tree.threshold[node]
            if np.isnan(value):
                goes_left = tree.missing_go_to_left[node]
            else:
                goes_left = value == threshold if self.is_categorical[tree.feature[node]] else value <= threshold
            node, path = tree.children_left[node] + (not goes_left), path + ("y" if goes_left else "n")
        return node, path

    def predict_per_tree(self, X, max_depth=99):
        """(n_trees, n_samples, n_outputs)"""
        return np.array(
            [[tree.value[self.find_node(i, row, max_depth)[0]] for row in X] for i, tree in enumerate(self.trees)]
        )

    def get_y_pred(self, predictions):
        return predictions.round(10).argmax(axis=-1) if self.classes else predictions[..., 0]

    def compute_score(self, predictions, y):
        if self.classes:
            return np.mean(self.get_y_pred(predictions) == y)
        return 1 - np.sum((predictions[:, 0] - y) ** 2) / np.sum((y - y.mean()) ** 2)

    def compute_oob_score(self, tree_predictions):
        oob_mask = self.sample_counts[: len(tree_predictions)] == 0
        rows = np.flatnonzero(oob_mask.any(axis=0))
        predictions = np.array([tree_predictions[oob_mask[:, row], row].mean(axis=0) for row in rows])
        return self.compute_score(predictions, self.y[rows])


@pytest.fixture
def make_reference():
    return ReferenceForest


@pytest.fixture(
    params=[
        {"dataset": "blobs", "points": 90, "depth": 3},
        {"dataset": "xsinx", "points": 60},
        {"dataset": "hills", "points": 60, "sample": 70},
        {"dataset": "penguins", "criterion": "entropy", "depth": 5},
    ],
    ids=lambda settings: settings["dataset"],
)
def settings(request):
    """A classification, regressions on one and two features, and a table with categories and missing values."""
    return {"trees": 7, **request.param}
