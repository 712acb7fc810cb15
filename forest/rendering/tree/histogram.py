"""The small chart in a split's card: its rows along the split's feature, and the threshold."""

from typing import NamedTuple

import numpy as np

from forest.model.arrays import FloatArray, IntArray
from forest.model.inspection import Node
from forest.model.rng import subsample_indices
from forest.model.tree import MISSING_THRESHOLD
from forest.rendering.palette import COLORS
from forest.rendering.tree.nodes import TreeDescriber

_BIN_COUNT, _MAX_CATEGORY_BINS, _MAX_DOTS = 14, 10, 80


class _Bins(NamedTuple):
    positions: FloatArray  # of each row, in bins from the left edge
    bin_count: int
    threshold_position: int


def render_histogram(describer: TreeDescriber, node: Node, width: float, height: float) -> str:
    """Stacked class counts, or for a regression the targets and each child's mean. The origin is at the top left."""
    dataset, rows = describer.dataset, describer.get_rows(node)
    column, is_missing_split = dataset.features[node.feature], node.threshold == MISSING_THRESHOLD
    if not (column.categories or is_missing_split):
        rows = rows[~np.isnan(column.values[rows])]
    if describer.sample_counts is None or len(rows) == 0:
        return ""
    values, y, is_swapped = (
        column.values[rows],
        dataset.target.values[rows],
        describer.get_branch_labels(node)[0] == "no",
    )
    if is_missing_split:
        bins = _Bins(1.5 - np.isnan(values), 2, 1)
    elif column.categories:
        goes_right = describer.tree.route_right(describer.X, np.full_like(rows, node.index), rows)
        bins = _bin_categories(values, goes_right != is_swapped)
    else:
        bins = _bin_numbers(values, node.threshold)

    threshold_x = width * bins.threshold_position / bins.bin_count
    if dataset.classes:
        marks = _render_bars(bins, y.astype(np.intp), describer.sample_counts[rows], width, height)
    else:
        means = [describer.tree.value[node.get_child(right != is_swapped).index, 0] for right in (False, True)]
        marks = _render_dots(width * bins.positions / bins.bin_count, y, means, threshold_x, width, height)
    return f'{marks}<path d="M{threshold_x:.1f} -1v{height + 3}" stroke="currentColor" stroke-width="1.4"/>'


def _bin_numbers(values: FloatArray, threshold: float) -> _Bins:
    """Equal bins, one of whose edges is the threshold."""
    halves = values / 2 - threshold / 2  # a whole difference may overflow
    offsets = halves / ((max(halves.max(), 0) - min(halves.min(), 0)) or 1.0) * _BIN_COUNT
    offsets = np.where(values > threshold, np.maximum(offsets, 1e-9), np.minimum(offsets, -1e-9))
    first, stop = min(int(np.floor(offsets.min())), -1), max(int(np.floor(offsets.max())) + 1, 1)
    return _Bins(offsets - first, stop - first, -first)


def _bin_categories(values: FloatArray, answers_no: np.ndarray) -> _Bins:
    """The categories that answer yes, then the others from the most frequent down. The rarest share a bin."""
    _, first_row, inverse, counts = np.unique(values, return_index=True, return_inverse=True, return_counts=True)
    rank = np.lexsort((-counts, answers_no[first_row])).argsort()
    positions = np.minimum(rank, _MAX_CATEGORY_BINS - 1)[inverse] + 0.5
    return _Bins(positions, min(len(counts), _MAX_CATEGORY_BINS), int(np.count_nonzero(~answers_no[first_row])))


def _render_bars(bins: _Bins, labels: IntArray, weights: IntArray, width: float, height: float) -> str:
    present, label_index = np.unique(labels, return_inverse=True)
    cells = label_index * bins.bin_count + np.minimum(bins.positions.astype(np.intp), bins.bin_count - 1)
    counts = np.bincount(cells, weights, len(present) * bins.bin_count).reshape(len(present), -1)
    heights, pitch = counts * (height / counts.sum(axis=0).max()), width / bins.bin_count
    paths = []
    for label, bar_heights, tops in zip(present, heights.tolist(), (height - heights.cumsum(0)).tolist(), strict=True):
        bars = "".join(
            f"M{(index + 0.5) * pitch:.1f} {top:.1f}v{bar_height:.1f}"
            for index, (top, bar_height) in enumerate(zip(tops, bar_heights, strict=True))
            if bar_height
        )
        paths.append(f'<path d="{bars}" stroke="{COLORS[label]}" stroke-width="{pitch * 0.86:.1f}"/>')
    return "".join(paths)


def _render_dots(
    xs: FloatArray, y: FloatArray, means: list[float], threshold_x: float, width: float, height: float
) -> str:
    low, high = min(y.min(), *means), max(y.max(), *means)
    shown = subsample_indices(len(y), _MAX_DOTS)
    *ys, first_y, second_y = height - 1 - (np.append(y[shown], means) - low) / ((high - low) or 1.0) * (height - 2)
    dots = "".join(map("M{:.1f} {:.1f}h0".format, xs[shown], ys))
    return (
        f'<path d="{dots}" stroke="{COLORS[0]}" stroke-width="2.6" stroke-linecap="round" opacity=".6"/>'
        f'<path d="M0 {first_y:.1f}H{threshold_x:.1f}m0 {second_y - first_y:.1f}H{width:.1f}" '
        f'stroke="{COLORS[5]}" stroke-width="1.8"/>'
    )
