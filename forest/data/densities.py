"""The joint density of the features and the class, for each synthetic classification.

Each is a mixture of components that are a product of one density in x and one in y. So its value on a whole grid is
one matrix product.
"""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from forest.data.projection import compute_cell_centers
from forest.data.synthetic import SYNTHETIC_DATASETS, RandomDraws
from forest.model.arrays import FloatArray

# From the grid lines `xs` and `ys`, and `noise`, to (n_classes, len(ys), len(xs)).
DensityFunction = Callable[[FloatArray, FloatArray, float], FloatArray]

# A curve without noise has no density. Up to this noise, the classes' curves overlap by less than 1e-6.
MIN_CURVE_NOISE = 0.02
# Smaller factors count as 0, so that no product of two is subnormal, which would be slow.
MIN_FACTOR = 1e-150
_STRIP_COUNT = 200


@cache
def _tabulate_log_erfc() -> tuple[FloatArray, FloatArray]:
    z = np.linspace(-6, 26, 16_001)  # beyond these, erfc is 2 or nearly underflows
    return z, np.log([math.erfc(value) for value in z.tolist()])


def _erfc(z: FloatArray) -> FloatArray:
    """numpy has none. The relative error is 1e-6."""
    values: FloatArray = np.exp(np.interp(z, *_tabulate_log_erfc()))
    return values


def _compute_gaussians(lines: FloatArray, centers: FloatArray | list[float], deviation: float) -> FloatArray:
    """(len(centers), len(lines))"""
    z = np.minimum(np.abs(lines - np.array(centers)[:, None]) / deviation, 37)
    densities: FloatArray = np.exp(-z * z / 2) / (deviation * math.sqrt(2 * math.pi))
    return densities


def _compute_intervals(
    lines: FloatArray, lows: FloatArray | list[float], highs: FloatArray | list[float], deviation: float
) -> FloatArray:
    """The indicator of each interval, convolved with Gaussian noise: (len(lows), len(lines))."""
    low, high, scale = np.array(lows)[:, None], np.array(highs)[:, None], math.sqrt(2) * max(deviation, 1e-8)
    # Reflected about the center, so that the difference is between two small tails and keeps its precision.
    distance, radius = np.abs(lines - (low + high) / 2), (high - low) / 2
    values: FloatArray = (_erfc((distance - radius) / scale) - _erfc((distance + radius) / scale)) / 2
    return values


def _mix(x_factors: FloatArray, y_factors: FloatArray) -> FloatArray:
    """The sum of the components' products: (len(ys), len(xs))."""
    mixture: FloatArray = (y_factors * (y_factors > MIN_FACTOR)).T @ (x_factors * (x_factors > MIN_FACTOR))
    return mixture


def _compute_curves(name: str, xs: FloatArray, ys: FloatArray, noise: float) -> FloatArray:
    """Two classes that each lie along a curve. The generator itself gives the components' centers."""
    deviation = max(noise, MIN_CURVE_NOISE)
    count = max(round(7 / deviation), 100)  # no curve is longer than 7
    u, zeros = (np.arange(count) + 0.5) / count, np.zeros(count)

    def compute_class(label: int) -> FloatArray:
        draws = RandomDraws(np.full(count, label), u, u, zeros, zeros, 0, zeros.astype(np.uint64))
        x, y, _ = SYNTHETIC_DATASETS[name].make_columns(draws)
        return _mix(_compute_gaussians(xs, x, deviation), _compute_gaussians(ys, y, deviation)) / (2 * count)

    return np.array([compute_class(0), compute_class(1)])


def _compute_quadrants(xs: FloatArray, ys: FloatArray, noise: float) -> FloatArray:
    east_west = _compute_intervals(xs, [0, -0.1], [1, 0], 0.275 * noise) / 1.1
    north_south = _compute_intervals(ys, [0, -5000], [5000, 0], 2500 * noise) / 10_000
    return np.array([_mix(x[None], y[None]) for y in north_south for x in east_west])


def _compute_xor(xs: FloatArray, ys: FloatArray, noise: float) -> FloatArray:
    x, y = (_compute_intervals(lines, [-1, 0], [0, 1], noise) / 2 for lines in (xs, ys))
    return np.array([_mix(x, y), _mix(x, y[::-1])])


def _compute_blobs(xs: FloatArray, ys: FloatArray, noise: float) -> FloatArray:
    deviation = math.hypot(0.25, noise)
    x, y = _compute_gaussians(xs, [-1, 1, 0], deviation), _compute_gaussians(ys, [-0.6, -0.6, 1], deviation)
    return np.array([_mix(x[[label]], y[[label]]) / 3 for label in range(3)])


def _compute_region(xs: FloatArray, ys: FloatArray, noise: float, edges: FloatArray, bounds: FloatArray) -> FloatArray:
    """The noisy indicator of vertical strips between `edges`. `bounds` (2, n_strips) has their bottoms and tops."""
    return _mix(
        _compute_intervals(xs, edges[:-1], edges[1:], noise), _compute_intervals(ys, bounds[0], bounds[1], noise)
    )


def _compute_diagonal(xs: FloatArray, ys: FloatArray, noise: float) -> FloatArray:
    if noise == 0:
        square = _compute_region(xs, ys, 0, np.array([-1, 1]), np.array([[-1], [1]])) / 4
        return np.array([square * (ys[:, None] >= xs), square * (ys[:, None] < xs)])
    edges = np.linspace(-1, 1, _STRIP_COUNT + 1)
    below = np.array([-np.ones(_STRIP_COUNT), compute_cell_centers(-1, 1, _STRIP_COUNT)])
    # One triangle is the other's mirror image, so the strips' steps do not bend the boundary.
    return np.array([_compute_region(ys, xs, noise, edges, below).T, _compute_region(xs, ys, noise, edges, below)]) / 4


def _compute_imbalanced(xs: FloatArray, ys: FloatArray, noise: float) -> FloatArray:
    center, radius = 0.25, 0.45
    square = _compute_region(xs, ys, noise, np.array([-1, 1]), np.array([[-1], [1]]))
    edges = center + radius * np.linspace(-1, 1, _STRIP_COUNT + 1)
    half_heights = radius * np.sqrt(1 - compute_cell_centers(-1, 1, _STRIP_COUNT) ** 2)
    disc = _compute_region(xs, ys, noise, edges, center + np.array([-half_heights, half_heights]))
    return np.array([0.95 * square / 4, 0.05 * disc / (math.pi * radius**2)])


CLASS_DENSITIES: dict[str, DensityFunction] = {
    **{name: partial(_compute_curves, name) for name in ("moons", "spiral", "circles")},
    "quadrants": _compute_quadrants,
    "xor": _compute_xor,
    "blobs": _compute_blobs,
    "diagonal": _compute_diagonal,
    "imbalanced": _compute_imbalanced,
}
