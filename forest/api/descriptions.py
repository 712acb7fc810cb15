"""Builders of the structs that several responses share."""

import numpy as np
from msgspec import UNSET, UnsetType

from forest.api.responses.forest import ColumnSummary, MarkerList, MeanSquaredErrors, Scores, TableDescription
from forest.data.markers import Markers
from forest.data.table import Dataset
from forest.model.arrays import IntArray
from forest.model.ensemble import Forest
from forest.model.tasks import ClassificationTask
from forest.training.datasets import TableSource
from forest.training.evaluation import predict_out_of_bag
from forest.training.metrics import compute_mse, find_majority_class


def describe_scores(forest: Forest, test_set: Dataset | None = None, test_y_pred: np.ndarray | None = None) -> Scores:
    """With the test scores if `test_y_pred`, the predictions for `test_set`, is given."""
    task = forest.task
    scores = Scores(rows=forest.X.n_samples, oob_scored=int(np.count_nonzero(forest.oob_tree_counts)))
    test_score: float | UnsetType | None = UNSET
    if test_set and test_y_pred is not None:
        scores.test_rows, test_score = test_set.row_count, task.compute_score(test_y_pred, test_set.target.values)
    values = (forest.training_score, forest.oob_score, test_score)
    if isinstance(task, ClassificationTask):
        scores.training_accuracy, scores.oob_accuracy, scores.test_accuracy = values
        scores.baseline_class = find_majority_class(task.y)
        scores.baseline_accuracy = float(np.mean(task.y == scores.baseline_class))
    else:
        scores.training_r2, scores.oob_r2, scores.test_r2 = values
        oob_rows, oob_y_pred = predict_out_of_bag(forest)
        scores.mse = MeanSquaredErrors(
            training=compute_mse(forest.training_y_pred, task.y),
            oob=compute_mse(oob_y_pred, task.y[oob_rows]),
            test=compute_mse(test_y_pred, test_set.target.values) if test_set and test_y_pred is not None else None,
        )
    return scores


def describe_markers(markers: Markers, rows: IntArray | None = None) -> MarkerList:
    """`rows` gives the index in the whole data set of each row that `markers` was made from, if they are a subset."""
    first_row = markers.first_row if rows is None else rows[markers.first_row]
    arrays = (markers.x, markers.y, markers.label, markers.row_count, first_row + 1)
    return MarkerList(*(array.tolist() for array in arrays))


def describe_table(source: TableSource) -> TableDescription:
    columns = [
        ColumnSummary(c.name, len(c.categories or ()), int(np.isnan(c.values).sum()), c.exclusion_reason)
        for c in source.table.columns
    ]
    return TableDescription(
        columns=columns,
        target=source.selection.target + 1,
        is_regression=source.selection.is_regression,
        features=[index + 1 for index in source.selection.features],
        axes=[index + 1 for index in source.axes],
        credit=source.credit,
    )
