"""The forest's prediction at every point of a grid, without sending any point down a tree.

A leaf covers a rectangle. Add its vote at two opposite corners of a difference array and subtract it at the
other two; cumulative sums along both axes then fill the rectangles of all leaves at once.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from forest.model.arrays import FloatArray, IntArray, find_true
from forest.model.ensemble import Forest
from forest.model.features import FeatureMatrix
from forest.model.tree import Trees

_MAX_TRACED_PAIRS = 250_000  # (tree, grid point) pairs at a time
_MIN_LOOPED_SIZE = 100_000  # an array that outgrows the CPU cache adds its rows faster in a loop than by cumsum


@dataclass(frozen=True, eq=False)
class SliceGrid:
    """A grid through feature space. Features other than its axes have their values in `reference_sample`."""

    x_feature: int
    xs: FloatArray  # ascending
    y_feature: int | None  # None makes the grid a line, with one element in `ys`
    ys: FloatArray
    reference_sample: FeatureMatrix

    @property
    def axes(self) -> list[tuple[int, FloatArray]]:
        x_axis = (self.x_feature, self.xs)
        return [x_axis] if self.y_feature is None else [x_axis, (self.y_feature, self.ys)]

    @property
    def has_categorical_axis(self) -> bool:
        return any(self.reference_sample.is_categorical[feature] for feature, _ in self.axes)

    def list_points(self) -> FloatArray:
        """The grid's points in row-major order: (n_points, n_features)."""
        points = self.reference_sample.columns.repeat(len(self.ys) * len(self.xs), axis=1)
        for (feature, _), values in zip(self.axes, np.meshgrid(self.xs, self.ys), strict=False):
            points[feature] = values.ravel()
        return points.T


@dataclass(frozen=True, eq=False)
class PredictionGrid:
    """Predictions on a grid. Adjacent rows or columns that no split separates are stored once."""

    values: FloatArray  # (n_outputs, n_layers, distinct rows, distinct columns)
    row_index: IntArray  # (len(ys),)
    column_index: IntArray  # (len(xs),)

    @classmethod
    def from_points(cls, grid: SliceGrid, predictions: FloatArray) -> "PredictionGrid":
        """From the predictions (n_points, n_outputs) for `grid.list_points()`."""
        values = predictions.T.reshape(-1, 1, len(grid.ys), len(grid.xs))
        return cls(values, np.arange(len(grid.ys)), np.arange(len(grid.xs)))

    def expand(self, values: np.ndarray) -> np.ndarray:
        """Repeat an array with the distinct rows and columns to the full grid: (..., len(ys), len(xs))."""
        return values.take(self.column_index, axis=-1).take(self.row_index, axis=-2)

    def measure_confident_area(self, threshold: float) -> float:
        """The fraction of the grid on which some class has a probability above `threshold`."""
        is_confident = (self.values[:, 0] > threshold).any(axis=0).astype(np.float32)  # exact for these counts
        cells_per_row = is_confident @ np.bincount(self.column_index).astype(np.float32)
        return float(cells_per_row.take(self.row_index).mean(dtype=np.float64) / len(self.column_index))


@dataclass(frozen=True, eq=False)
class LeafBoxes:
    """The rectangles that some trees' leaves cover on one grid, in the order of the trees."""

    box: IntArray  # (4, n_boxes): column start, row start, column stop, row stop
    votes: np.ndarray  # (n_outputs, n_boxes)
    box_counts: IntArray  # (n_trees,)

    @classmethod
    def concatenate(cls, parts: Iterable["LeafBoxes"]) -> "LeafBoxes":
        arrays = zip(*((part.box, part.votes, part.box_counts) for part in parts), strict=True)
        return cls(*(np.concatenate(array, axis=-1) for array in arrays))

    @property
    def n_trees(self) -> int:
        return len(self.box_counts)

    @property
    def nbytes(self) -> int:
        return self.box.nbytes + self.votes.nbytes + self.box_counts.nbytes

    def truncate(self, n_trees: int) -> "LeafBoxes":
        n_boxes = self.box_counts[:n_trees].sum()
        return LeafBoxes(self.box[:, :n_boxes], self.votes[:, :n_boxes], self.box_counts[:n_trees])

    def rasterize(self, forest: Forest, grid: SliceGrid, per_tree: bool = False) -> PredictionGrid:
        """The trees' mean prediction, in one layer. With `per_tree`, each tree has a layer."""
        layer = np.arange(self.n_trees).repeat(self.box_counts) if per_tree else 0
        n_layers, n_voters = (self.n_trees, 1) if per_tree else (1, self.n_trees)
        # Where two classes' integer votes add up to a whole vote, the second's sums determine the first's exactly.
        whole_vote = int(forest.task.vote_scale)
        is_complementary = len(self.votes) == 2 and bool((self.votes[0] + self.votes[1] == whole_vote).all())
        votes = self.votes[1:] if is_complementary else self.votes
        sums = sum_boxes(self.box, layer, votes, (len(grid.xs), len(grid.ys)), n_layers)
        values = np.empty((len(self.votes), *sums.values.shape[1:]))
        values[-len(votes) :] = sums.values
        if is_complementary:
            np.subtract(n_voters * whole_vote, sums.values[0], out=values[0])
        return replace(sums, values=forest.average_votes(values, n_voters, out=values))


def rasterize_forest(
    forest: Forest, grid: SliceGrid, tree_indices: range | None = None, per_tree: bool = False
) -> PredictionGrid:
    """The mean prediction of the given trees, or of all, in one layer. With `per_tree`, each tree has a layer."""
    return collect_boxes(forest, grid, tree_indices).rasterize(forest, grid, per_tree)


def collect_boxes(forest: Forest, grid: SliceGrid, tree_indices: range | None = None) -> LeafBoxes:
    """Of the given trees, or of all."""
    parts = []
    for batch, local in forest.iterate_batches(tree_indices):
        trees = batch.trees.select(local)
        for leaf, box in _trace_leaves(trees, grid) if grid.has_categorical_axis else [_bound_leaves(trees, grid)]:
            box_counts = np.bincount(trees.tree_index.take(leaf))
            votes = batch.task.compute_votes(trees.value.take(leaf, axis=0)).T
            parts.append(LeafBoxes(box, votes, box_counts[box_counts > 0]))  # each of a part's trees has a box
    return LeafBoxes.concatenate(parts)


def sum_boxes(
    box: IntArray, layer: IntArray | int, votes: np.ndarray, size: tuple[int, int], n_layers: int
) -> PredictionGrid:
    """The sum of the votes of the boxes over each grid point. The arrays are as in `LeafBoxes`."""
    column, row = _merge_lines(box[0::2], size[0]), _merge_lines(box[1::2], size[1])
    shape = (n_layers, row[-1] + 1, column[-1] + 1)
    left, right = column.take(box[0::2])
    bottom, top = (layer * shape[1] + row.take(box[1::2])) * shape[2]
    sums = np.zeros((len(votes), *shape), votes.dtype)
    for differences, vote in zip(sums.reshape(len(votes), -1), votes, strict=True):
        np.add.at(differences, bottom + left, vote)
        np.add.at(differences, top + right, vote)
        np.subtract.at(differences, bottom + right, vote)
        np.subtract.at(differences, top + left, vote)
    if sums.size < _MIN_LOOPED_SIZE:
        sums.cumsum(axis=2, out=sums)
    else:
        for previous, current in pairwise(np.moveaxis(sums, 2, 0)):
            current += previous
    sums.cumsum(axis=3, out=sums)
    return PredictionGrid(sums[..., :-1, :-1], row[:-1], column[:-1])


def _compute_boxes(trees: Trees, grid: SliceGrid) -> IntArray:
    """The grid lines that each node covers: (4, n_nodes), as column start, row start, column stop, row stop."""
    internal = find_true(~trees.is_leaf)
    feature, threshold = trees.feature.take(internal), trees.threshold.take(internal)
    # The grid lines before `edge` go left. A split on another feature sends the whole grid one way.
    edge = np.where(trees.route_right(grid.reference_sample, internal, np.zeros_like(internal)), 0, len(grid.xs))
    for axis_feature, lines in grid.axes:
        on_axis = find_true(feature == axis_feature)
        edge[on_axis] = lines.searchsorted(threshold.take(on_axis), side="right")

    # Stops are stored negated, so that a child's box is the maximum of its own limits and its parent's box.
    limits = np.tile([0, 0, -len(grid.xs), -len(grid.ys)], len(trees.feature))
    index = 4 * trees.children_left.take(internal) + (feature == grid.y_feature)
    limits[index + 2], limits[index + 4] = -edge, edge  # the left child's stop, the right child's start
    box: IntArray = trees.propagate_down(limits.reshape(-1, 4), np.maximum).T.copy()
    box[2:] *= -1
    return box


def _bound_leaves(trees: Trees, grid: SliceGrid) -> tuple[IntArray, IntArray]:
    """The visible leaves in the order of their trees, and their boxes."""
    box = _compute_boxes(trees, grid)
    leaf = find_true(trees.is_leaf & (box[0] < box[2]) & (box[1] < box[3]))
    leaf = leaf.take(trees.tree_index.take(leaf).argsort(kind="stable"))
    return leaf, box.take(leaf, axis=1)


def _merge_lines(edges: IntArray, n_lines: int) -> IntArray:
    """An index for each grid line, and for the stop after them, that increases only at the edge of a box."""
    is_edge = np.zeros(n_lines + 1, np.intp)
    is_edge[edges] = 1
    return np.cumsum(is_edge) - 1


def _trace_leaves(trees: Trees, grid: SliceGrid) -> Iterator[tuple[IntArray, IntArray]]:
    """As `_bound_leaves`, for some trees at a time. The leaf "not this category" is no rectangle. But categories are
    few, so each distinct point is sent down the trees, and each run of points in one leaf is a box."""
    x_edges, y_edges = _find_intervals(trees, grid.x_feature, grid.xs), _find_intervals(trees, grid.y_feature, grid.ys)
    points = replace(grid, xs=grid.xs.take(x_edges[:-1]), ys=grid.ys.take(y_edges[:-1]))
    X = FeatureMatrix(points.list_points(), grid.reference_sample.is_categorical)
    is_tall, chunk_size = len(y_edges) > len(x_edges), max(_MAX_TRACED_PAIRS // X.n_samples, 1)
    along, across = (y_edges, x_edges) if is_tall else (x_edges, y_edges)  # runs follow the longer axis
    for first in range(0, trees.n_trees, chunk_size):
        leaves = trees.apply(X, range(trees.n_trees)[first : first + chunk_size])
        leaves = leaves.reshape(-1, len(points.ys), len(points.xs))
        leaves = leaves.swapaxes(1, 2) if is_tall else leaves
        tree, line, start = np.diff(leaves, prepend=-1).nonzero()
        stop = np.diff(leaves, append=-1).nonzero()[2] + 1
        box = np.array([along[start], across[line], along[stop], across[line + 1]])
        yield leaves[tree, line, start], box[[1, 0, 3, 2]] if is_tall else box


def _find_intervals(trees: Trees, feature: int | None, lines: FloatArray) -> IntArray:
    """The index of the first grid line in each interval between thresholds, and then the number of lines."""
    thresholds = np.unique(trees.threshold[trees.feature == feature])
    interval = thresholds.searchsorted(lines, side="left") + thresholds.searchsorted(lines, side="right")
    return find_true(np.diff(interval, prepend=-1, append=-1) != 0)
