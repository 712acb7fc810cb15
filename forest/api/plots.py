"""Rasterizing and rendering a forest for a request, within its budget."""

import math

import numpy as np

from forest.api.context import RequestContext
from forest.data.synthetic import SYNTHETIC_DATASETS
from forest.data.table import Bounds
from forest.model.ensemble import Forest
from forest.model.inspection import label_nodes
from forest.model.rasterizer import LeafBoxes, PredictionGrid, SliceGrid, collect_boxes, rasterize_forest
from forest.rendering.images import Viewport, render_images
from forest.training.budget import estimate_predict_cost

_MAX_GRID_VALUES = 8_000_000  # cells times classes times layers
_MAX_SHARED_UNIT_ELONGATION = 1.5  # axes whose declared spans are this similar share a unit
_MAX_ELONGATION = 4  # a thinner zoom is stretched, as it would leave too little to see


def resolve_aspect_ratio(context: RequestContext) -> float | None:
    """The width over the height at which a circle is round. None if the plot should fill the requested size."""
    source = SYNTHETIC_DATASETS.get(context.settings.dataset) or context.parsed_upload
    declared_bounds = source.bounds if source else None  # a table has none
    if not context.settings.keep_aspect or declared_bounds is None or context.projection.is_curve:
        return None
    if _compute_aspect_ratio(declared_bounds, _MAX_SHARED_UNIT_ELONGATION) is None:
        return None
    return _compute_aspect_ratio(context.bounds, _MAX_ELONGATION)


def _compute_aspect_ratio(bounds: Bounds, max_elongation: float) -> float | None:
    left, right, bottom, top = bounds
    ratio = (right - left) / (top - bottom)
    return ratio if 1 / max_elongation <= ratio <= max_elongation else None


def make_viewport(context: RequestContext, layer_count: int = 1) -> Viewport:
    """At the requested size, or coarser if many classes or layers would make the grid too large."""
    width, height = context.settings.grid, context.settings.grid_height or context.settings.grid
    if ratio := resolve_aspect_ratio(context):
        width, height = min(width, math.ceil(height * ratio)), min(height, math.ceil(width / ratio))
    value_count = width * height * layer_count * max(len(context.dataset.classes or ()), 1)
    scale = min(math.sqrt(_MAX_GRID_VALUES / value_count), 1)
    width, height = max(int(width * scale), 1), max(int(height * scale), 1)
    return Viewport(context.projection, context.bounds, width, height, context.settings.dark)


def rasterize_within_budget(
    context: RequestContext,
    forest: Forest,
    size: tuple[int, int],
    tree_indices: range | None = None,
    per_tree: bool = False,
) -> PredictionGrid:
    grid = context.make_grid(*size)
    _spend_raster_cost(context, forest, grid, len(tree_indices) if tree_indices and per_tree else 1)
    return rasterize_forest(forest, grid, tree_indices, per_tree)


def rasterize_main_forest(context: RequestContext, size: tuple[int, int]) -> PredictionGrid:
    """Its leaves' boxes are cached, so that a move of the trees slider visits the nodes of new trees only."""
    forest, grid, n_trees = context.forest, context.make_grid(*size), context.forest.params.n_trees
    _spend_raster_cost(context, forest, grid, layer_count=1)
    key = (context.tree_sequence_key, context.bounds, size, grid.reference_sample.columns.tobytes())
    boxes = context.caches.leaf_boxes.get(key)
    if boxes is None or boxes.n_trees < n_trees:
        added = collect_boxes(forest, grid, range(boxes.n_trees if boxes else 0, n_trees))
        boxes = context.caches.leaf_boxes.put(key, LeafBoxes.concatenate([boxes, added]) if boxes else added)
    return boxes.truncate(n_trees).rasterize(forest, grid)


def _spend_raster_cost(context: RequestContext, forest: Forest, grid: SliceGrid, layer_count: int) -> None:
    n_outputs = forest.task.n_outputs
    cost: float = len(grid.xs) * len(grid.ys) * layer_count * n_outputs + forest.n_leaves * (13 + 3 * n_outputs)
    if grid.has_categorical_axis:  # each point is predicted
        point_count = math.prod(len(np.unique(lines)) for _, lines in grid.axes)
        cost += estimate_predict_cost(forest.params, point_count, n_outputs)
    context.budget.spend(cost, "Lower trees, or choose other axes.")


def render_forest(context: RequestContext, forest: Forest, tree_indices: range | None = None) -> str:
    """The image of any forest, or of some of its trees, within the request's bounds."""
    viewport = make_viewport(context)
    predictions = rasterize_within_budget(context, forest, viewport.size, tree_indices)
    return render_images(viewport, predictions, rasterize_leaves(context, forest, viewport))[0]


def rasterize_leaves(context: RequestContext, forest: Forest, viewport: Viewport) -> PredictionGrid | None:
    """None unless `forest` is a single tree."""
    return rasterize_within_budget(context, label_nodes(forest), viewport.size) if forest.params.n_trees == 1 else None
