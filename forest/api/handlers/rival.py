"""A model to compare with the forest, fitted on all training rows: its image, and its score on any test set."""

import numpy as np

from forest.api.context import RequestContext
from forest.api.plots import make_viewport, render_forest
from forest.api.responses.evaluation import BaselineResult, RivalResponse
from forest.model.rasterizer import PredictionGrid
from forest.rendering.images import render_images
from forest.training import baselines
from forest.training.evaluation import score_forest, score_predictions
from forest.training.forest_cache import fit_uncached

_MAX_GRID_SIZE = 120


def handle_request(context: RequestContext) -> RivalResponse:
    name, dataset, test_set = context.settings.rival, context.dataset, context.data.test_set
    if not baselines.is_available(name):
        return RivalResponse(None)
    if name in ("forest", "tree"):
        tree_settings = baselines.make_tree_settings(context.settings)
        forest = context.forest if name == "forest" else fit_uncached(tree_settings, dataset, context.budget)
        image, row_count = render_forest(context, forest), dataset.row_count
        score = score_forest(forest, test_set, context.budget) if test_set else None
    else:
        viewport = make_viewport(context)
        width, height = (min(size, _MAX_GRID_SIZE) for size in viewport.size)
        grid = context.make_grid(width * (3 if context.projection.is_curve else 1), height)
        points = grid.list_points()
        X = np.concatenate([points, test_set.matrix]) if test_set else points
        predictions, row_count = baselines.fit_and_predict(name, dataset, X, context.budget)
        image = render_images(viewport, PredictionGrid.from_points(grid, predictions[: len(points)]))[0]
        score = score_predictions(predictions[len(points) :], test_set) if test_set else None
    return RivalResponse(BaselineResult(image, score, context.bounds, row_count))
