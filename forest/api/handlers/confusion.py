"""Predictions against true labels: a confusion matrix, or a regression's errors."""

from dataclasses import dataclass

import numpy as np

from forest.api.context import RequestContext
from forest.api.descriptions import describe_markers
from forest.api.responses.confusion import ConfusionMatrix, ConfusionResponse, RegressionErrors, RowSet
from forest.api.responses.forest import MarkerList
from forest.data.projection import Projection
from forest.model.arrays import IntArray
from forest.model.rng import subsample_indices
from forest.training.evaluation import predict_out_of_bag
from forest.training.metrics import compute_confusion, compute_mse, find_majority_class

_MAX_PLOTTED_ROWS = 500


@dataclass(frozen=True, eq=False)
class _Predictions:
    projection: Projection
    rows: IntArray  # those of `projection` that have a prediction
    y_pred: np.ndarray
    source_rows: IntArray | None  # each row of `projection` in `data.all_rows`; None for generated test points

    @property
    def y_true(self) -> np.ndarray:
        return self.projection.dataset.target.values[self.rows]


def handle_request(context: RequestContext) -> ConfusionResponse:
    available, requested = _list_row_sets(context), context.settings.scored_on
    measured_on = next((name for name in available if name == requested), available[0])
    predictions, is_classification = _predict_row_set(context, measured_on), bool(context.dataset.classes)
    return ConfusionResponse(
        measured_on=measured_on,
        available=available,
        row_count=len(predictions.rows),
        score=context.forest.task.compute_score(predictions.y_pred, predictions.y_true),
        matrix=_describe_matrix(context, predictions) if is_classification else None,
        errors=None if is_classification else _describe_errors(context, predictions),
    )


def _list_row_sets(context: RequestContext) -> list[RowSet]:
    """Those that have rows, with the default first."""
    oob: list[RowSet] = ["oob"] if context.forest.oob_tree_counts.any() else []
    test: list[RowSet] = ["test"] if context.data.test_set else []
    return [*test, *oob, "training"] if context.settings.test_size else [*oob, *test, "training"]


def _predict_row_set(context: RequestContext, row_set: RowSet) -> _Predictions:
    data, forest = context.data, context.forest
    if row_set == "oob":
        return _Predictions(data.projection, *predict_out_of_bag(forest), data.training_rows)
    if row_set == "test" and data.test_set and context.test_y_pred is not None:
        projection, source_rows = (
            Projection(data.test_set, data.projection.axes),
            data.holdout.test_rows if data.holdout else None,
        )
        return _Predictions(projection, np.arange(data.test_set.row_count), context.test_y_pred, source_rows)
    y_pred = forest.task.get_y_pred(forest.training_predictions)
    return _Predictions(data.projection, np.arange(len(y_pred)), y_pred, data.training_rows)


def _describe_matrix(context: RequestContext, predictions: _Predictions) -> ConfusionMatrix:
    y_true, n_classes = predictions.y_true.astype(np.intp), context.forest.task.n_outputs
    baseline_class = find_majority_class(context.dataset.target.values)
    cell = [int(number) - 1 for number in context.settings.cell.split(",") if number]
    return ConfusionMatrix(
        *compute_confusion(predictions.y_pred, y_true, n_classes),
        baseline_class=baseline_class,
        baseline_accuracy=float(np.mean(y_true == baseline_class)),
        cell_markers=_describe_cell(predictions, *cell) if cell and max(cell) < n_classes else None,
    )


def _describe_cell(predictions: _Predictions, true_class: int, predicted_class: int) -> MarkerList:
    """The markers that hold any of the cell's rows, with the number of those."""
    markers, is_in_cell = predictions.projection.markers, np.zeros(predictions.projection.dataset.row_count)
    is_in_cell[predictions.rows] = (predictions.y_true == true_class) & (predictions.y_pred == predicted_class)
    counts, described = markers.sum_rows(is_in_cell).astype(int), describe_markers(markers, predictions.source_rows)
    columns = (described.x, described.y, described.label, counts, described.row)
    return MarkerList(*(np.asarray(column)[counts > 0].tolist() for column in columns))


def _describe_errors(context: RequestContext, predictions: _Predictions) -> RegressionErrors:
    y_true, y_pred = predictions.y_true, predictions.y_pred
    plotted = subsample_indices(len(y_true), _MAX_PLOTTED_ROWS)
    baseline = np.full(len(y_true), context.dataset.target.values.mean())
    return RegressionErrors(
        y_true[plotted].tolist(), y_pred[plotted].tolist(), compute_mse(y_pred, y_true), compute_mse(baseline, y_true)
    )
