"""The prediction for one sample, with each tree's vote and each training row's weight."""

import numpy as np

from forest.api.context import RequestContext
from forest.api.responses.predictions import SpotResponse, TrainingPoint, VoteSum
from forest.model.arrays import FloatArray
from forest.model.inspection import compute_neighbor_weights
from forest.model.tasks import ClassificationTask, Task, find_tied_classes
from forest.training.budget import estimate_predict_cost


def handle_request(context: RequestContext) -> SpotResponse:
    forest, query, row = context.forest, context.require_query_sample(), context.selected_row
    prediction, tree_predictions = forest.predict(query), forest.predict_per_tree(query)[:, 0]
    context.budget.spend(estimate_predict_cost(forest.params, forest.X.n_samples, 1))
    has_weights = context.provided_model is None or context.provided_model.has_mean_leaves
    weights = compute_neighbor_weights(forest, query) if has_weights else np.zeros(forest.X.n_samples)

    position = query.columns[list(context.projection.axes), 0].tolist()
    if len(position) == 1 and row is not None:
        position.append(context.data.all_rows.dataset.target.values[row].item())
    return SpotResponse(
        position=position,
        prediction=prediction[0].tolist(),
        y_pred=forest.task.get_y_pred(prediction).item(),
        tree_y_pred=forest.task.get_y_pred(tree_predictions).tolist(),
        tree_predictions=tree_predictions.tolist(),
        total=_sum_votes(forest.task, tree_predictions),
        marker_weights=context.projection.markers.sum_rows(weights).tolist(),
        weighted_row_count=int(np.count_nonzero(weights)),
        point=None if row is None else _describe_point(context, row, prediction, tree_predictions),
    )


def _describe_point(
    context: RequestContext, row: int, prediction: FloatArray, tree_predictions: FloatArray
) -> TrainingPoint:
    forest, index = context.forest, context.point_index
    if index is None:  # no tree has drawn a test row
        oob_prediction, oob_mask = prediction, np.ones(forest.params.n_trees, bool)
    else:
        oob_prediction, oob_mask = forest.oob_predictions[[index]], forest.get_oob_mask(np.array([index]))[:, 0]
    is_scored = oob_mask.any()
    return TrainingPoint(
        row=row + 1,
        y_true=context.data.all_rows.dataset.target.values[row].item(),
        is_test=index is None,
        oob_mask=oob_mask.tolist(),
        oob_prediction=oob_prediction[0].tolist() if is_scored else None,
        oob_y_pred=forest.task.get_y_pred(oob_prediction).item() if is_scored else None,
        oob_total=_sum_votes(forest.task, tree_predictions[oob_mask]) if is_scored else None,
    )


def _sum_votes(task: Task, tree_predictions: FloatArray) -> VoteSum:
    tree_count, sums = len(tree_predictions), tree_predictions.sum(axis=0)
    if not isinstance(task, ClassificationTask):
        return VoteSum(tree_count, sums.tolist(), None, [])
    vote_counts = np.bincount(task.get_y_pred(tree_predictions), minlength=task.n_outputs)
    tied_classes = find_tied_classes(sums / tree_count).tolist()
    return VoteSum(tree_count, sums.tolist(), vote_counts.tolist(), tied_classes if len(tied_classes) > 1 else [])
