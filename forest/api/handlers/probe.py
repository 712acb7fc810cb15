"""What the plot's background shows at one sample, and the selected tree's prediction there."""

import numpy as np

from forest.api.context import RequestContext
from forest.api.responses.predictions import ProbeResponse
from forest.api.trees import select_tree
from forest.model.arrays import FloatArray
from forest.model.features import FeatureMatrix
from forest.model.rasterizer import SliceGrid
from forest.training.dependence import average_over_rows


def handle_request(context: RequestContext) -> ProbeResponse:
    query, tree_prediction = context.require_query_sample(), None
    if context.settings.tree:
        tree = select_tree(context)
        leaf_value = tree.root.tree.value[[tree.root.find_leaf(query).index]]
        tree_prediction = tree.forest.average_votes(tree.forest.task.compute_votes(leaf_value), 1)[0].tolist()
    # Only a spot has a position for certain: a row or a custom sample may lack a value on an axis.
    is_average = context.shows_dependence and context.settings.spot and context.selected_row is None
    prediction = _average_at(context, query) if is_average else context.forest.predict(query)[0]
    return ProbeResponse(prediction.tolist(), tree_prediction)


def _average_at(context: RequestContext, query: FeatureMatrix) -> FloatArray:
    axes = context.projection.axes
    x, y = axes[0], axes[1] if len(axes) == 2 else None
    grid = SliceGrid(x, query.columns[x], y, np.zeros(1) if y is None else query.columns[y], query)
    return average_over_rows(context.forest, grid, context.budget).values[:, 0, 0, 0]
