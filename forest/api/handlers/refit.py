"""One tree and the whole forest, fitted on a new sample of the same synthetic data."""

from forest.api.context import RequestContext
from forest.api.descriptions import describe_markers
from forest.api.plots import make_viewport, rasterize_within_budget
from forest.api.responses.evaluation import RefitResponse, RefitResult
from forest.data.conversion import make_feature_matrix
from forest.data.projection import Projection
from forest.errors import InputError
from forest.model.rng import subsample_indices
from forest.rendering.images import render_images
from forest.rendering.outlines import render_outline
from forest.training.budget import estimate_predict_cost
from forest.training.evaluation import score_forest
from forest.training.forest_cache import fit_uncached

_COMPARED_POINT_COUNT = 500


def handle_request(context: RequestContext) -> RefitResponse:
    data = context.data
    if not (data.resample and data.test_set):
        raise InputError("Only generated data can be sampled again. Choose a shape, such as dataset=moons.")
    dataset = data.resample(context.settings.page + 1)
    forest = fit_uncached(context.settings, dataset, context.budget)
    test_set, viewport = data.test_set, make_viewport(context)
    X = make_feature_matrix(test_set).select_samples(subsample_indices(test_set.row_count, _COMPARED_POINT_COUNT))

    def evaluate_trees(trees: range | None) -> RefitResult:
        context.budget.spend(estimate_predict_cost(forest.params, X.n_samples, forest.task.n_outputs))
        grid = rasterize_within_budget(context, forest, viewport.size, trees)
        return RefitResult(
            image=render_images(viewport, grid)[0],
            score=score_forest(forest, test_set, context.budget, trees),
            outline=render_outline(viewport, grid),
            y_pred=forest.task.get_y_pred(forest.predict(X, trees)).tolist(),
        )

    markers = Projection(dataset, context.projection.axes).markers
    return RefitResponse(context.bounds, describe_markers(markers), evaluate_trees(range(1)), evaluate_trees(None))
