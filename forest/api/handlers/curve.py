"""Scores against the number of trees, or against their depth."""

from forest.api.context import RequestContext
from forest.api.responses.evaluation import CurveResponse
from forest.data.bayes import compute_bayes_error
from forest.data.conversion import make_feature_matrix
from forest.model.running import TreeCurve
from forest.model.staged import Scores, score_test_stages, score_training_stages
from forest.training.budget import estimate_predict_cost
from forest.training.stages import count_affordable_stages, estimate_staged_cost, select_stages

_MAX_DEPTHS = 40

_Curves = tuple[list[int], Scores, Scores, Scores | None]  # the stages, and their training, out-of-bag and test scores


def handle_request(context: RequestContext) -> CurveResponse:
    settings, bayes_accuracy = context.settings, None
    curves = _score_depths(context) if settings.curve == "depth" else _score_tree_counts(context)
    if context.data.resample and context.dataset.classes:
        bayes_accuracy = 1 - compute_bayes_error(settings.dataset, settings.noise)
    return CurveResponse(settings.curve, *curves, bayes_accuracy)


def _score_tree_counts(context: RequestContext) -> _Curves:
    """At every count, so that the response holds the curve of each smaller forest too."""
    forest, test_set, n_trees = context.forest, context.data.test_set, context.forest.params.n_trees
    cost = estimate_predict_cost(forest.params, _count_rows(context), forest.task.n_outputs)
    context.budget.charge(cost)
    curve = context.caches.curves.get(context.tree_sequence_key) or TreeCurve()
    if curve.n_trees < n_trees:
        context.budget.schedule(cost * (1 - curve.n_trees / n_trees))
        test_data = (make_feature_matrix(test_set), test_set.target.values) if test_set else None
        curve = curve.extend(forest, test_data, on_progress=lambda: context.budget.schedule(0))
        context.caches.curves.put(context.tree_sequence_key, curve)
    training, oob, test = (running.scores[:n_trees] for running in (curve.training, curve.oob, curve.test))
    return list(range(1, n_trees + 1)), training, oob, test or None


def _score_depths(context: RequestContext) -> _Curves:
    forest, test_set, test = context.forest, context.data.test_set, None
    max_count = min(count_affordable_stages(forest.X.n_samples, forest.task.n_outputs), _MAX_DEPTHS)
    depths = select_stages(max(forest.unpruned_depth, 1), max_count)
    context.budget.spend(estimate_staged_cost(forest, _count_rows(context), len(depths), by_depth=True))
    if test_set:
        test = score_test_stages(forest, make_feature_matrix(test_set), test_set.target.values, depths, by_depth=True)
    return depths.tolist(), *score_training_stages(forest, depths, by_depth=True), test


def _count_rows(context: RequestContext) -> int:
    test_set = context.data.test_set
    return context.dataset.row_count + (test_set.row_count if test_set else 0)
