"""The main plot: the forest's predictions on a grid, its scores, and the data."""

import base64
import zlib

import msgspec
import numpy as np

from forest.api.context import RequestContext
from forest.api.descriptions import describe_markers, describe_scores, describe_table
from forest.api.plots import make_viewport, rasterize_leaves, rasterize_main_forest, resolve_aspect_ratio
from forest.api.responses.forest import Axis, DataDescription, ForestResponse, Grid, Mistakes, TargetAxis
from forest.data.markers import Markers
from forest.data.selection import count_duplicate_rows
from forest.model.arrays import BoolArray, find_true
from forest.model.rasterizer import PredictionGrid, rasterize_forest
from forest.rendering.images import Viewport, extract_curves, render_curve, render_images
from forest.settings import CONFIDENCE_THRESHOLD
from forest.training.custom_sample import make_sample_layout
from forest.training.datasets import TrainingData
from forest.training.dependence import average_over_rows, count_averaged_rows

_MAX_TREE_CURVES = 12


def handle_request(context: RequestContext) -> ForestResponse:
    forest, classes, omitted = context.forest, context.dataset.classes, context.settings.omit.split(",")
    viewport = make_viewport(context)
    if context.shows_dependence:
        predictions = average_over_rows(forest, context.make_grid(*viewport.size), context.budget)
    else:
        predictions = rasterize_main_forest(context, viewport.size)
    image = _render_image(context, viewport, predictions)
    grid = Grid(len(predictions.column_index), len(predictions.row_index), context.bounds, image)
    if aspect_ratio := resolve_aspect_ratio(context):
        grid.aspect_ratio = aspect_ratio
    if "values" not in omitted:
        # float32 suits a probability, but would flatten targets that share a large offset.
        grid.dtype = "<f4" if classes else "<f8"
        grid.values = _encode_values(predictions, grid.dtype)
    # Generated data always has a test set, but predicting it would slow every slider move.
    test = (context.data.test_set, context.test_y_pred) if context.settings.test_size else (None, None)
    response = ForestResponse(
        **msgspec.structs.asdict(describe_scores(forest, *test)),
        classes=classes,
        grid=grid,
        slice_row=context.reference_row + 1 if context.projection.is_slice else None,
    )
    if context.shows_dependence:
        response.dependence_rows = count_averaged_rows(forest)
    if classes:
        response.confident_fraction = predictions.measure_confident_area(CONFIDENCE_THRESHOLD)
        response.mistakes = _find_mistakes(context)
    if "data" not in omitted:
        response.data = _describe_data(context.data)
    return response


def _render_image(context: RequestContext, viewport: Viewport, predictions: PredictionGrid) -> str:
    n_trees = context.forest.params.n_trees
    if context.shows_dependence:
        return render_images(viewport, predictions)[0]
    if not context.projection.is_curve or n_trees == 1:
        return render_images(viewport, predictions, rasterize_leaves(context, context.forest, viewport))[0]
    grid, tree_indices = context.make_grid(*viewport.size), range(min(n_trees, _MAX_TREE_CURVES))
    tree_curves = extract_curves(rasterize_forest(context.forest, grid, tree_indices, per_tree=True))
    return render_curve(viewport, extract_curves(predictions)[0], tree_curves)


def _describe_data(data: TrainingData) -> DataDescription:
    projection = data.projection
    dataset, markers, target = projection.dataset, projection.markers, projection.dataset.target
    holdout, all_rows = data.holdout, data.all_rows.dataset
    numbers, all_markers = all_rows.row_numbers, data.all_rows.markers
    return DataDescription(
        row_count=dataset.row_count,
        feature_count=len(dataset.features),
        target=TargetAxis(target.name, target.categories, (float(target.values.min()), float(target.values.max()))),
        x=Axis(projection.x_column.name, projection.x_column.categories),
        y=Axis(projection.y_column.name, projection.y_column.categories),
        bounds=projection.bounds,
        is_curve=projection.is_curve,
        is_synthetic=data.resample is not None,
        markers=describe_markers(markers, data.training_rows),
        test_markers=describe_markers(holdout.projection.markers, holdout.test_rows) if holdout else None,
        held_out_count=all_rows.row_count - dataset.row_count,
        unplotted_count=all_rows.row_count - len(all_markers.plotted_rows),
        duplicate_count=count_duplicate_rows(all_rows) if len(all_markers.first_row) < all_rows.row_count else 0,
        case_lengths=make_sample_layout(data).accepted_lengths,
        row_numbers=numbers.tolist() if numbers is not None and numbers[-1] != all_rows.row_count else None,
        notes=dataset.notes,
        table=describe_table(data.source) if data.source else None,
    )


def _find_mistakes(context: RequestContext) -> Mistakes:
    forest, task, markers = context.forest, context.forest.task, context.projection.markers
    training = forest.training_y_pred != task.y
    oob = (forest.oob_y_pred != task.y) & (forest.oob_tree_counts > 0)
    mistakes = Mistakes(_find_markers(markers, training), _find_markers(markers, oob))
    if (holdout := context.data.holdout) and context.data.test_set:
        test = holdout.projection.dataset.target.values != context.test_y_pred
        mistakes.test = _find_markers(holdout.projection.markers, test)
    return mistakes


def _find_markers(markers: Markers, row_mask: BoolArray) -> list[int]:
    return list(find_true(markers.sum_rows(row_mask) > 0).tolist())


def _encode_values(predictions: PredictionGrid, dtype: str) -> str:
    """(height, width, n_outputs) from the bottom left, compressed by zlib, in base64."""
    values = np.moveaxis(predictions.expand(predictions.values[:, 0].astype(dtype)), 0, -1)
    return base64.b64encode(zlib.compress(values.tobytes(), 1)).decode()
