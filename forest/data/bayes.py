"""The best possible model of a synthetic data set. It is for the test set, whose labels `flip` leaves correct."""

from functools import lru_cache

import numpy as np

from forest.data.densities import CLASS_DENSITIES, MIN_CURVE_NOISE, MIN_FACTOR
from forest.data.projection import compute_cell_centers
from forest.data.synthetic import SYNTHETIC_DATASETS
from forest.data.table import Bounds
from forest.model.arrays import FloatArray

Polyline = list[tuple[float, float]]

# Even and unequal, so that the grid's points do not line up on a central or diagonal boundary.
_COLUMN_COUNT, _ROW_COUNT = 240, 226
_VERTEX_SPACING = 1.5  # in grid cells


@lru_cache(256)
def compute_bayes_error(name: str, noise: float | None) -> float:
    """The lowest expected test error: an error rate, or for a regression the variance of the noise."""
    spec = SYNTHETIC_DATASETS[name]
    noise = spec.resolve_noise(noise)
    if spec.truth:
        return (spec.truth.noise_scale * noise) ** 2
    # The bounds, with a margin that holds the noise.
    left, right, bottom, top = spec.bounds
    x_margin, y_margin = 1.5 * noise * (right - left), 1.5 * noise * (top - bottom)
    xs = compute_cell_centers(left - x_margin, right + x_margin, _COLUMN_COUNT)
    ys = compute_cell_centers(bottom - y_margin, top + y_margin, _ROW_COUNT)
    densities = CLASS_DENSITIES[name](xs, ys, noise)
    misclassified = densities.sum(axis=0) - densities.max(axis=0)
    return round(float(misclassified.sum() * (xs[1] - xs[0]) * (ys[1] - ys[0])), 5)


def trace_bayes_boundary(name: str, noise: float | None, bounds: Bounds) -> list[Polyline]:
    """Where the most probable class changes, except so far from the data that every density underflows."""
    left, right, bottom, top = bounds
    xs, ys = np.linspace(left, right, _COLUMN_COUNT), np.linspace(bottom, top, _ROW_COUNT)
    # Without noise, densities have steps and gaps, which leave the boundary between grid lines undetermined.
    noise = max(SYNTHETIC_DATASETS[name].resolve_noise(noise), MIN_CURVE_NOISE)
    with np.errstate(over="ignore"):  # at an extreme zoom
        log_densities = np.log(np.maximum(CLASS_DENSITIES[name](xs, ys, noise), MIN_FACTOR))
    crossings = np.concatenate([_find_crossings(log_densities), _find_crossings(log_densities.mT)[:, ::-1]])
    origin, cell_size = np.array([left, bottom]), np.array([xs[1] - left, ys[1] - bottom])
    return [[(x, y) for x, y in (origin + chain * cell_size).tolist()] for chain in _chain_points(crossings)]


def _find_crossings(log_densities: FloatArray) -> FloatArray:
    """The fractional (column, row) at which the best class changes along each row: (n_crossings, 2)."""
    best, is_known = log_densities.argmax(axis=0), log_densities.max(axis=0) > np.log(MIN_FACTOR) + 20
    row, column = np.nonzero((best[:, 1:] != best[:, :-1]) & is_known[:, 1:] & is_known[:, :-1])
    first, second = best[row, column], best[row, column + 1]
    before, after = (log_densities[first, row, at] - log_densities[second, row, at] for at in (column, column + 1))
    return np.column_stack([column + before / (before - after), row])


def _chain_points(points: FloatArray) -> list[FloatArray]:
    """Order points along the curves that they lie on, by stepping to the nearest one that is not yet covered."""
    chains = []
    remaining = points[:, 0] + 1j * points[:, 1]
    while len(remaining):
        chain = [remaining[0]]
        for _ in ("forward", "backward"):
            while True:
                distances = np.abs(remaining - chain[-1])
                is_uncovered = distances > _VERTEX_SPACING
                remaining, distances = remaining[is_uncovered], distances[is_uncovered]
                if not len(remaining) or distances.min() > 3 * _VERTEX_SPACING:
                    break
                chain.append(remaining[distances.argmin()])
            chain.reverse()
        if len(chain) > 1:
            chains.append(np.column_stack([np.real(chain), np.imag(chain)]))
    return chains
