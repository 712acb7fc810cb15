"""Prediction grids to images: a shaded background, or the curve of a regression on one feature."""

import base64
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from forest.data.projection import Projection, compute_cell_centers
from forest.data.table import Bounds
from forest.model.arrays import BoolArray, FloatArray
from forest.model.rasterizer import PredictionGrid
from forest.model.tasks import TIE_TOLERANCE, argmax_class
from forest.rendering.palette import COLORS
from forest.rendering.png import encode_png

_MIN_OPACITY, _MAX_OPACITY = 0.03, 0.55  # the page's background shows through, in either theme
_SPLIT_INDEX, _BOUNDARY_INDEX = 254, 255  # in the palette


@dataclass(frozen=True, eq=False)
class Viewport:
    """What an image shows, and at what size in pixels."""

    projection: Projection
    bounds: Bounds
    width: int
    height: int
    dark: bool = False

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


def render_images(viewport: Viewport, grid: PredictionGrid, leaves: PredictionGrid | None = None) -> list[str]:
    """One data URL per layer. `leaves` tells a single tree's leaves apart, so that each of its splits gets a line."""
    if viewport.projection.is_curve:
        return [render_curve(viewport, curve, leaves=leaves) for curve in extract_curves(grid)]
    dataset = viewport.projection.dataset
    if dataset.classes:
        hue, intensity = _compute_class_margin(grid.values)
    else:
        hue, intensity = _compute_deviation(grid.values[0], dataset.target.values)
    hue_count = len(dataset.classes) if dataset.classes else 2
    shade_count = min(_SPLIT_INDEX // hue_count, 40)
    intensity *= shade_count - 1
    intensity += 0.5
    pixels = grid.expand(hue.astype(np.uint8) * np.uint8(shade_count) + intensity.astype(np.uint8))
    bold = viewport.width > 900
    is_boundary = _find_edges(pixels // np.uint8(shade_count), bold) if dataset.classes else None
    if leaves:
        pixels[_find_edges(leaves.expand(leaves.values[0]), bold)] = _SPLIT_INDEX
    if is_boundary is not None:  # the index has every bit set, and this is faster than assigning through a mask
        pixels |= is_boundary.view(np.uint8) * np.uint8(_BOUNDARY_INDEX)
    return [encode_png(layer[::-1], _make_palette(hue_count, shade_count, viewport.dark)) for layer in pixels]


def extract_curves(grid: PredictionGrid) -> FloatArray:
    """(n_layers, len(xs))"""
    return grid.expand(grid.values)[0, :, 0]


def render_curve(
    viewport: Viewport,
    curve: FloatArray,
    tree_curves: FloatArray | tuple[()] = (),
    leaves: PredictionGrid | None = None,
) -> str:
    """A regression's predictions, drawn over the true function and over faint curves of single trees."""
    width, height, (left, right, bottom, top) = viewport.width, viewport.height, viewport.bounds
    stroke = max(width / 300, 1.6)

    def make_polyline(values: FloatArray, color: str, stroke_width: float, attributes: str = "") -> str:
        y = np.clip((top - values) / (top - bottom) * height, -height, 2 * height).round(1)
        x = (np.arange(len(y)) + 0.5) * width / len(y)
        # A horizontal segment needs only its two ends.
        is_corner = np.ones(len(y), bool)
        is_corner[1:-1] = (y[1:-1] != y[:-2]) | (y[1:-1] != y[2:])
        points = " ".join(map("{:.1f},{:.1f}".format, x[is_corner].tolist(), y[is_corner].tolist()))
        return f'<polyline points="{points}" stroke="{color}" stroke-width="{stroke_width}"{attributes}/>'

    lines = [make_polyline(tree_curve, COLORS[1], stroke / 2, ' opacity=".3"') for tree_curve in tree_curves]
    if leaves:
        leaf = extract_curves(leaves)[0]
        edges = (np.flatnonzero(leaf[1:] != leaf[:-1]) + 1) * width / len(leaf)
        path = "".join(f"M{x:.1f} 0V{height}" for x in edges)
        lines.append(f'<path d="{path}" stroke="#888" opacity=".4"/>')
    if true_function := viewport.projection.true_function:
        true_curve = true_function(compute_cell_centers(left, right, min(width, 400)))
        color = "#cfd6dd" if viewport.dark else "#3d4650"
        lines.append(make_polyline(true_curve, color, stroke / 1.8, f' stroke-dasharray="{stroke * 2.5}"'))
    lines.append(make_polyline(curve, COLORS[5], stroke * 1.2))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} '
        f'{height}" preserveAspectRatio="none" fill="none" stroke-linejoin="round">{"".join(lines)}</svg>'
    )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _compute_class_margin(probabilities: FloatArray) -> tuple[np.ndarray, np.ndarray]:
    """The most probable class, and its margin over the second."""
    if len(probabilities) == 2:  # in a third of the time
        margin = np.subtract(probabilities[1], probabilities[0], out=np.empty(probabilities.shape[1:], np.float32))
        return margin > TIE_TOLERANCE, np.abs(margin, out=margin)
    best, second = probabilities[0], np.zeros(())
    for probability in probabilities[1:]:
        second = np.maximum(second, np.minimum(best, probability))
        best = np.maximum(best, probability)
    return argmax_class(np.moveaxis(probabilities, 0, -1)), best - second


def _compute_deviation(predictions: FloatArray, y: FloatArray) -> tuple[np.ndarray, FloatArray]:
    """Whether each prediction is above the midrange of `y`, and its distance from it, from 0 to 1."""
    half_range = np.ptp(y) / 2
    offset = (predictions - (y.min() + half_range)) / (half_range or 1.0)
    return offset > 0, np.minimum(np.abs(offset), 1.0)


def _find_edges(region: np.ndarray, bold: bool) -> BoolArray:
    """The pixels at which `region` changes."""
    changes_in_x, changes_in_y = region[..., 1:] != region[..., :-1], region[:, 1:] != region[:, :-1]
    is_boundary = np.zeros(region.shape, bool)
    is_boundary[..., 1:] = changes_in_x
    is_boundary[:, 1:] |= changes_in_y
    if bold:
        is_boundary[..., :-1] |= changes_in_x
        is_boundary[:, :-1] |= changes_in_y
    return is_boundary


@cache
def _make_palette(hue_count: int, shade_count: int, dark: bool) -> NDArray[np.uint8]:
    palette = np.zeros((256, 4), np.uint8)
    colors = [list(bytes.fromhex(color[1:])) for color in COLORS[:hue_count]]
    opacities = 255 * np.linspace(_MIN_OPACITY, _MAX_OPACITY, shade_count)
    palette[: hue_count * shade_count, :3] = np.repeat(colors, shade_count, axis=0)
    palette[: hue_count * shade_count, 3] = np.tile(opacities, hue_count)
    palette[_BOUNDARY_INDEX] = (236, 240, 244, 190) if dark else (30, 38, 48, 190)
    palette[_SPLIT_INDEX] = (*palette[_BOUNDARY_INDEX, :3], 95)
    return palette
