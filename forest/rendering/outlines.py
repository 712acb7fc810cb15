"""A model as one line on a transparent image, so that many fits can be overlaid."""

import numpy as np

from forest.model.rasterizer import PredictionGrid
from forest.model.tasks import argmax_class
from forest.rendering.images import Viewport, extract_curves, render_curve
from forest.rendering.png import encode_png


def render_outline(viewport: Viewport, grid: PredictionGrid) -> str:
    """The decision boundary, a regression's curve, or its contour at the target's midrange."""
    if viewport.projection.is_curve:
        return render_curve(viewport, extract_curves(grid)[0])
    dataset, values = viewport.projection.dataset, grid.values[:, 0]
    midrange = (dataset.target.values.min() + dataset.target.values.max()) / 2
    regions = grid.expand(argmax_class(np.moveaxis(values, 0, -1)) if dataset.classes else values[0] > midrange)
    is_edge = np.zeros(regions.shape, bool)
    is_edge[:, 1:] = regions[:, 1:] != regions[:, :-1]
    is_edge[1:] |= regions[1:] != regions[:-1]
    gray = 255 if viewport.dark else 0
    return encode_png(is_edge[::-1].astype(np.uint8), np.array([[0, 0, 0, 0], [gray, gray, gray, 255]], np.uint8))
