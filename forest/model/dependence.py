"""Partial dependence and individual conditional expectation (ICE), without predicting any grid point.

Give a sample every value of the grid's features, and it goes both ways at the splits on those features and its own
way at all others. So each leaf that it reaches adds its vote to the part of the grid that the leaf covers, which
the rasterizer's difference arrays do. The samples that reach a node are a bit set, so 64 of them descend at once.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from forest.model.arrays import FloatArray, IntArray, UInt64Array, find_true
from forest.model.bit_sets import route_samples, unpack_bits
from forest.model.ensemble import Forest
from forest.model.features import FeatureMatrix
from forest.model.rasterizer import PredictionGrid, SliceGrid, sum_boxes
from forest.model.tree import Trees


class _Intervals(NamedTuple):
    """The ranges of grid lines that leaves cover along one axis, sorted by leaf. A leaf may have several or none."""

    leaf: IntArray  # an index into the list of reached leaves
    start: IntArray
    stop: IntArray


def compute_partial_dependence(forest: Forest, grid: SliceGrid, X: FeatureMatrix) -> PredictionGrid:
    """At each grid point, the mean prediction for the samples of `X` with the grid's features set to that point."""

    def iterate_boxes() -> Iterator[tuple[IntArray, np.ndarray]]:
        for trees, leaves, samples, votes in _iterate_reached_leaves(forest, grid, X):
            x, *y = (_find_intervals(trees, leaves, feature, lines, X) for feature, lines in grid.axes)
            zeros = np.zeros_like(leaves)
            leaf, box = _combine_intervals(x, y[0] if y else _Intervals(np.arange(len(leaves)), zeros, zeros + 1))
            yield box, (votes * np.bitwise_count(samples).sum(axis=1, dtype=np.int64)[:, None])[leaf]

    return _average_boxes(forest, iterate_boxes(), (len(grid.xs), len(grid.ys)), X.n_samples)


def compute_individual_curves(forest: Forest, grid: SliceGrid, X: FeatureMatrix) -> FloatArray:
    """Each sample's predictions along a grid of one axis: (n_outputs, n_samples, len(grid.xs))."""

    def iterate_boxes() -> Iterator[tuple[IntArray, np.ndarray]]:
        for trees, leaves, samples, votes in _iterate_reached_leaves(forest, grid, X):
            x = _find_intervals(trees, leaves, grid.x_feature, grid.xs, X)
            leaf, box = _combine_intervals(x, _find_runs(samples, X.n_samples))  # one grid row per sample
            yield box, votes[leaf]

    curves = _average_boxes(forest, iterate_boxes(), (len(grid.xs), X.n_samples), 1)
    return curves.expand(curves.values)[:, 0]


def _iterate_reached_leaves(
    forest: Forest, grid: SliceGrid, X: FeatureMatrix
) -> Iterator[tuple[Trees, IntArray, UInt64Array, np.ndarray]]:
    """For each batch: its trees, the leaves that any sample reaches, and those leaves' samples and votes."""
    columns = dict(enumerate(X.columns))
    for feature, _ in grid.axes:
        del columns[feature]
    for batch in forest.batches:
        samples = route_samples(batch.trees, columns, X.n_samples, X)
        leaves = find_true(batch.trees.is_leaf & samples.any(axis=1))
        yield batch.trees, leaves, samples[leaves], batch.get_votes(leaves)


def _find_intervals(trees: Trees, leaves: IntArray, feature: int, lines: FloatArray, X: FeatureMatrix) -> _Intervals:
    if X.is_categorical[feature]:  # "not this category" is several intervals
        categories, first_lines = np.unique(lines, return_index=True)
        runs = _find_runs(route_samples(trees, {feature: categories}, len(categories), X)[leaves], len(categories))
        edges = np.append(first_lines, len(lines))
        return _Intervals(runs.leaf, edges[runs.start], edges[runs.stop])

    nodes = find_true(~trees.is_leaf & (trees.feature == feature))
    edge, left = lines.searchsorted(trees.threshold[nodes], side="right"), trees.children_left[nodes]
    start, stop = np.zeros_like(trees.children_left), np.full_like(trees.children_left, len(lines))
    stop[left] = start[left + 1] = edge
    start, stop = trees.propagate_down(start, np.maximum)[leaves], trees.propagate_down(stop, np.minimum)[leaves]
    visible = find_true(start < stop)
    return _Intervals(visible, start[visible], stop[visible])


def _find_runs(bit_sets: UInt64Array, bit_count: int) -> _Intervals:
    """The ranges of consecutive members of each set."""
    bits = unpack_bits(bit_sets, bit_count)
    leaf, edge = np.nonzero(np.diff(np.pad(bits, ((0, 0), (1, 1)))))
    return _Intervals(leaf[0::2], edge[0::2], edge[1::2])


def _combine_intervals(x: _Intervals, y: _Intervals) -> tuple[IntArray, IntArray]:
    """Each pair of a leaf's intervals: the leaf (n_boxes,), and the box (4, n_boxes) as `sum_boxes` takes it."""
    first = y.leaf.searchsorted(x.leaf, side="left")
    counts = y.leaf.searchsorted(x.leaf, side="right") - first
    in_x = np.arange(len(counts)).repeat(counts)
    in_y = np.arange(len(in_x)) + (first - (counts.cumsum() - counts))[in_x]
    return x.leaf[in_x], np.array([x.start[in_x], y.start[in_y], x.stop[in_x], y.stop[in_y]])


def _average_boxes(
    forest: Forest, batches: Iterable[tuple[IntArray, np.ndarray]], size: tuple[int, int], n_samples: int
) -> PredictionGrid:
    boxes, votes = zip(*batches, strict=True)
    box = np.concatenate(boxes, axis=1)
    sums = sum_boxes(box, 0, np.concatenate(votes).T, size, n_layers=1)
    return replace(sums, values=forest.average_votes(sums.values, forest.params.n_trees * n_samples))
