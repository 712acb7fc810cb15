"""Synthetic data sets. Each point has its own random numbers, so more points keep the earlier ones, and more
noise moves the same points further."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from forest.data.table import Bounds, Column, Dataset
from forest.model import rng
from forest.model.arrays import FloatArray, IntArray, UInt64Array

NOISE_FEATURE_COUNT = 8
# The default class names of synthetic and drawn data, in the order of the palette.
COLOR_NAMES = ("blue", "orange", "green", "pink", "sky", "red", "yellow", "violet", "brown", "grey", "wine", "lime")


@dataclass(frozen=True, eq=False)
class RandomDraws:
    """One element per point."""

    index: IntArray  # 0, 1, 2, ...: classes alternate by it, so they stay balanced
    u: FloatArray  # uniform in (0, 1)
    v: FloatArray
    dx: FloatArray  # Gaussian, with the standard deviation `noise`
    dy: FloatArray
    noise: float
    keys: UInt64Array  # for a data set that needs further random numbers


@dataclass(frozen=True)
class RegressionTruth:
    """The distribution of a regression's target, given its features."""

    compute_mean: Callable[[FloatArray, float], FloatArray]  # from the features (n_features, n_samples) and `noise`
    noise_scale: float  # the standard deviation about that mean, at noise=1


@dataclass(frozen=True)
class SyntheticDataset:
    title: str
    description: str
    make_columns: Callable[[RandomDraws], tuple[np.ndarray, ...]]  # the features, then the target
    bounds: Bounds
    default_points: int
    default_noise: float
    classes: tuple[str, ...] | None = COLOR_NAMES[:2]
    truth: RegressionTruth | None = None
    feature_names: tuple[str, ...] = ("x", "y")

    def resolve_noise(self, noise: float | None) -> float:
        return self.default_noise if noise is None else noise


def _make_moons(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    label, angle = draws.index % 2, np.pi * draws.u
    x, y = np.cos(angle), np.sin(angle)
    return np.where(label, 1 - x, x) + draws.dx, np.where(label, 0.5 - y, y) + draws.dy, label


def _make_spiral(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    label, radius = draws.index % 2, np.sqrt(0.01 + 0.99 * draws.u)
    angle = 4 * np.pi * radius + np.pi * label
    return radius * np.cos(angle) + draws.dx, radius * np.sin(angle) + draws.dy, label


def _make_quadrants(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    x, y = 1.1 * draws.u - 0.1, 10_000 * draws.v - 5000
    return x + 0.275 * draws.dx, y + 2500 * draws.dy, (x < 0) + 2 * (y < 0)


def _make_circles(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    label, angle = draws.index % 2, 2 * np.pi * draws.u
    radius = 1 - 0.55 * label
    return radius * np.cos(angle) + draws.dx, radius * np.sin(angle) + draws.dy, label


def _make_xor(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    x, y = 2 * draws.u - 1, 2 * draws.v - 1
    return x + draws.dx, y + draws.dy, x * y < 0


def _make_blobs(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    label = draws.index % 3
    x, y = 0.25 * np.array(_transform_to_gaussian(draws.u, draws.v))
    return np.take([-1, 1, 0], label) + x + draws.dx, np.take([-0.6, -0.6, 1], label) + y + draws.dy, label


def _make_diagonal(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    x, y = 2 * draws.u - 1, 2 * draws.v - 1
    return x + draws.dx, y + draws.dy, y < x


def _make_imbalanced(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    label, radius, angle = draws.index % 20 == 0, 0.45 * np.sqrt(draws.u), 2 * np.pi * draws.v
    x = np.where(label, 0.25 + radius * np.cos(angle), 2 * draws.u - 1)
    y = np.where(label, 0.25 + radius * np.sin(angle), 2 * draws.v - 1)
    return x + draws.dx, y + draws.dy, label


_ABS = RegressionTruth(lambda X, _: np.abs(X[0]), 3)
_XSINX = RegressionTruth(lambda X, noise: X[0] * np.sin(X[0]) + 5 * noise, 10 / 12**0.5)
_HILLS = RegressionTruth(lambda X, _: np.sin(X[0]) * np.cos(X[1] / 1.5), 1)
_FRIEDMAN = RegressionTruth(
    lambda X, _: 10 * np.sin(np.pi * X[0] * X[1]) + 20 * (X[2] - 0.5) ** 2 + 10 * X[3] + 5 * X[4], 5
)


def _add_gaussian_target(truth: RegressionTruth, draws: RandomDraws, *features: FloatArray) -> tuple[np.ndarray, ...]:
    return *features, truth.compute_mean(np.array(features), draws.noise) + truth.noise_scale * draws.dy


def _make_abs(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    return _add_gaussian_target(_ABS, draws, 20 * draws.u - 10)


def _make_xsinx(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    x = 10 * draws.u
    return x, x * np.sin(x) + 10 * draws.noise * draws.v


def _make_hills(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    return _add_gaussian_target(_HILLS, draws, 6 * draws.u - 3, 6 * draws.v - 3)


def _make_friedman(draws: RandomDraws) -> tuple[np.ndarray, ...]:
    return _add_gaussian_target(_FRIEDMAN, draws, *rng.draw_uniform(~draws.keys, 10).T)


_SQUARE = (-1.2, 1.2, -1.2, 1.2)
# fmt: off
SYNTHETIC_DATASETS = {
    "moons": SyntheticDataset("Moons", "Two half circles that interlock.", _make_moons,
                              (-1.9, 2.9, -1.5, 2.0), 200, 0.3),
    "spiral": SyntheticDataset("Spiral", "Two arms that wind twice round each other.", _make_spiral,
                               _SQUARE, 400, 0.05),
    "quadrants": SyntheticDataset("Quadrants", "Four classes, on axes of wildly different scales.", _make_quadrants,
                                  (-0.16, 1.06, -5500, 5500), 1000, 0.0, ("NE", "NW", "SE", "SW")),
    "circles": SyntheticDataset("Circles", "One ring inside another.", _make_circles,
                                (-1.6, 1.6, -1.6, 1.6), 300, 0.15),
    "xor": SyntheticDataset("Xor", "Neither feature says anything without the other.", _make_xor, _SQUARE, 300, 0.05),
    "blobs": SyntheticDataset("Blobs", "Three clusters that overlap.", _make_blobs,
                              (-2.5, 2.5, -2.2, 2.6), 300, 0.4, COLOR_NAMES[:3]),
    "diagonal": SyntheticDataset("Diagonal", "A slanted boundary, which trees can only climb in steps.", _make_diagonal,
                                 _SQUARE, 300, 0.0),
    "imbalanced": SyntheticDataset("Imbalanced", "A rare class, 5% of the points, outnumbered even where it lies.",
                                   _make_imbalanced, _SQUARE, 2000, 0.05),
    "abs": SyntheticDataset("Abs", "Regression: y = |x|.", _make_abs,
                            (-11, 11, -1, 11), 200, 0.0, None, _ABS, ("x",)),
    "xsinx": SyntheticDataset("x sin x", "Regression: a wave that grows.", _make_xsinx,
                              (-0.5, 10.5, -7, 10), 200, 0.1, None, _XSINX, ("x",)),
    "hills": SyntheticDataset("Hills", "Regression: a height for every x and y.", _make_hills,
                              (-3.3, 3.3, -3.3, 3.3), 500, 0.1, None, _HILLS),
    "friedman": SyntheticDataset("Friedman", "Regression on ten features, of which five matter.", _make_friedman,
                                 (-0.05, 1.05, -0.05, 1.05), 200, 0.2, None, _FRIEDMAN,
                                 tuple(f"x{number}" for number in range(1, 11))),
}
# fmt: on


def generate_dataset(
    spec: SyntheticDataset, n_samples: int, noise: float, rng_key: UInt64Array, flip: float = 0, duplicate: float = 0
) -> Dataset:
    """`flip` is the fraction of labels made wrong, and `duplicate` the fraction of rows that repeat an earlier one."""
    index, keys = np.arange(n_samples), rng.split_keys(rng_key, n_samples)[0]
    u, v, a, b, flip_draw, class_draw, duplicate_draw = rng.draw_uniform(keys, 7).T
    dx, dy = _transform_to_gaussian(a, b)
    *features, y = spec.make_columns(RandomDraws(index, u, v, noise * dx, noise * dy, noise, keys))
    if spec.classes:
        n_classes = len(spec.classes)
        y = np.where(flip_draw < flip, (y + 1 + np.floor(class_draw * (n_classes - 1))) % n_classes, y)

    # Only every second run of six rows may copy, each from the run before, which keeps the classes alternating.
    source = np.where((index // 6 % 2 == 1) & (duplicate_draw < 2 * duplicate), index - 6, index)
    # Machines differ in the last digits of a sine. Rounded, they agree.
    *features, y = (np.round(values[source], 6) for values in (*features, y))
    name = "class" if spec.classes else "height" if "y" in spec.feature_names else "y"
    return Dataset(tuple(map(Column, spec.feature_names, features)), Column(name, y, spec.classes))


def add_noise_features(dataset: Dataset, rng_key: UInt64Array) -> Dataset:
    columns = np.round(rng.draw_uniform(rng.split_keys(~rng_key, NOISE_FEATURE_COUNT)[0], dataset.row_count), 6)
    noise_features = (Column(f"noise {number}", values) for number, values in enumerate(columns, 1))
    return replace(dataset, features=(*dataset.features, *noise_features))


def _transform_to_gaussian(u: FloatArray, v: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Two independent normal values from two uniform ones, by the Box-Muller transform."""
    radius, angle = np.sqrt(-2 * np.log(u)), 2 * np.pi * v
    return radius * np.cos(angle), radius * np.sin(angle)
