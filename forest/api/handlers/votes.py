"""Each tree's loss on each training row, and the diversity of the trees."""

from dataclasses import replace

import numpy as np

from forest.api.context import RequestContext
from forest.api.plots import rasterize_within_budget
from forest.api.responses.predictions import DiversitySummary, VotesResponse
from forest.model.arrays import FloatArray
from forest.model.rng import subsample_indices
from forest.model.tasks import ClassificationTask
from forest.settings import CONFIDENCE_THRESHOLD
from forest.training.diversity import measure_diversity

_MAX_TREES = 60
_MAX_ROWS = 200


def handle_request(context: RequestContext) -> VotesResponse:
    forest, task = context.forest, context.forest.task
    first = context.tree_index // _MAX_TREES * _MAX_TREES
    trees = range(first, min(first + _MAX_TREES, forest.params.n_trees))
    rows = subsample_indices(forest.X.n_samples, _MAX_ROWS)
    if context.point_index is not None:
        rows = np.union1d(rows, [context.point_index])
    y_true = task.y[rows]
    tree_y_pred = task.get_y_pred(forest.predict_per_tree(forest.X.select_samples(rows), trees))
    scale = 1.0 if context.dataset.classes else 9 * float(task.compute_loss(tree_y_pred, y_true).mean()) or 1.0

    def compute_scaled_loss(y_pred: np.ndarray) -> FloatArray:
        return np.minimum(np.sqrt(task.compute_loss(y_pred, y_true) / scale), 1.0).round(2)

    loss = compute_scaled_loss(tree_y_pred)
    oob_loss = compute_scaled_loss(task.get_y_pred(forest.oob_predictions[rows]))
    # By class, then by mean loss, so that shared mistakes form a block.
    order = np.lexsort((loss.mean(axis=0), y_true))
    agreement = _measure_agreement(context)  # first, because a refit may use up the budget
    diversity = measure_diversity(forest, context.dataset, context.data.test_set, context.fit_fold, context.budget)
    return VotesResponse(
        first_tree=first + 1,
        rows=(context.data.training_rows[rows[order]] + 1).tolist(),
        y_true=y_true[order].tolist(),
        loss=loss[:, order].tolist(),
        oob_mask=forest.get_oob_mask(rows, trees)[:, order].tolist(),
        forest_loss=compute_scaled_loss(task.get_y_pred(forest.training_predictions[rows]))[order].tolist(),
        oob_loss=np.where(forest.oob_tree_counts[rows] > 0, oob_loss, np.nan)[order].tolist(),
        diversity=DiversitySummary(*diversity, agreement),
    )


def _measure_agreement(context: RequestContext) -> float | None:
    task = context.forest.task
    if not isinstance(task, ClassificationTask):
        return None
    hard_voting_forest = context.forest.replace_task(replace(task, hard_voting=True))
    return rasterize_within_budget(context, hard_voting_forest, (200, 200)).measure_confident_area(CONFIDENCE_THRESHOLD)
