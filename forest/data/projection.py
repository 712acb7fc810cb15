"""A data set as the plot shows it: projected on one or two of its features."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forest.data.conversion import make_feature_matrix
from forest.data.markers import Markers
from forest.data.table import Bounds, Column, Dataset
from forest.model.arrays import FloatArray
from forest.model.features import FeatureMatrix
from forest.model.rasterizer import SliceGrid

_PADDING = 0.05
_MAX_COORDINATE = 1e300


@dataclass(frozen=True, eq=False)
class Projection:
    dataset: Dataset
    axes: tuple[int, ...]  # one or two features; with one, the target is on the vertical axis
    min_bounds: Bounds | None = None
    true_function: Callable[[FloatArray], FloatArray] | None = None  # of a synthetic regression on one feature

    @cached_property
    def X(self) -> FeatureMatrix:
        return make_feature_matrix(self.dataset)

    @property
    def x_column(self) -> Column:
        return self.dataset.features[self.axes[0]]

    @property
    def y_column(self) -> Column:
        return self.dataset.features[self.axes[1]] if len(self.axes) == 2 else self.dataset.target

    @property
    def is_curve(self) -> bool:
        return len(self.axes) == 1 and self.dataset.classes is None

    @property
    def is_slice(self) -> bool:
        return len(self.dataset.features) > len(self.axes)

    @cached_property
    def bounds(self) -> Bounds:
        minimum = self.min_bounds or (np.inf, -np.inf, np.inf, -np.inf)
        return (*_compute_axis_range(self.x_column, *minimum[:2]), *_compute_axis_range(self.y_column, *minimum[2:]))

    @cached_property
    def markers(self) -> Markers:
        return Markers(self.x_column, self.y_column, self.dataset.target)

    def make_sample(self, values: FloatArray) -> FeatureMatrix:
        return FeatureMatrix(values[None], self.X.is_categorical)

    def make_grid(self, bounds: Bounds, reference_values: FloatArray, width: int, height: int) -> SliceGrid:
        """The cell centers of a grid over `bounds`. Features that are not axes are held at `reference_values`."""
        left, right, bottom, top = bounds
        reference_sample = self.make_sample(reference_values)
        xs = self.snap_to_categories(self.axes[0], compute_cell_centers(left, right, width))
        if len(self.axes) == 1:
            return SliceGrid(self.axes[0], xs, None, np.zeros(1), reference_sample)
        ys = self.snap_to_categories(self.axes[1], compute_cell_centers(bottom, top, height))
        return SliceGrid(self.axes[0], xs, self.axes[1], ys, reference_sample)

    def snap_to_categories(self, feature: int, coordinates: FloatArray) -> FloatArray:
        """On a categorical axis, a coordinate means the nearest category."""
        categories = self.dataset.features[feature].categories
        return coordinates if categories is None else np.clip(np.floor(coordinates + 0.5), 0, len(categories) - 1)


def compute_cell_centers(low: float, high: float, cell_count: int) -> FloatArray:
    return low + (np.arange(cell_count) + 0.5) * ((high - low) / cell_count)


def _compute_axis_range(column: Column, given_low: float, given_high: float) -> tuple[float, float]:
    """A range that holds all of a column's values with a margin, and at least the given range."""
    if column.categories is not None:
        return -0.5, len(column.categories) - 0.5
    present = np.clip(column.values[~np.isnan(column.values)], -_MAX_COORDINATE, _MAX_COORDINATE)
    low, high = (float(present.min()), float(present.max())) if len(present) else (0.0, 0.0)
    margin = _PADDING * ((high - low) or abs(high) or 1.0)
    if given_low < given_high:  # a given range stays fixed until a point falls outside it
        low = low - margin / 2 if low < given_low else given_low
        return low, high + margin / 2 if high > given_high else given_high
    margin = max(margin, 4 * float(np.spacing(max(abs(low), abs(high)))))
    return low - margin, high + margin
