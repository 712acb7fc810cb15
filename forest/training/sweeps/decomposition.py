"""Bias, variance and the trees' covariance, for a regression whose true function is known.

A run fits on two independent samples with independent forest seeds. Every quantity is then an unbiased estimate by
itself, so the mean over any number of runs is unbiased too. All are averaged over the test points.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from forest.data.table import Dataset
from forest.model.arrays import FloatArray
from forest.model.ensemble import Forest
from forest.model.features import FeatureMatrix
from forest.settings import Settings
from forest.training.budget import CostBudget, estimate_predict_cost
from forest.training.sweeps.plan import Page, iterate_forests, offset_forest_seed

RUN_COUNT = 15
SAMPLES_PER_RUN = 2
POINT_COUNT = 500


class Decomposition(NamedTuple):
    bias_squared: float
    variance: float  # of the forest's prediction, across samples
    tree_variance: float  # sigma^2: the same for one tree
    covariance: float  # rho * sigma^2: of two trees that were fitted on the same sample
    formula: float  # rho * sigma^2 + (1 - rho) * sigma^2 / B


def decompose_error(first: FloatArray, second: FloatArray, y_mean: FloatArray, n_trees: int) -> Decomposition:
    """For a forest of `n_trees`, from the predictions (n_fitted, n_points) of at least two trees on two samples."""

    def average_trees(predictions: FloatArray, count: int) -> FloatArray:
        """As many disjoint forests of `count` trees as there are: more of them make the estimates less noisy."""
        forest_count = len(predictions) // count
        means: FloatArray = predictions[: forest_count * count].reshape(forest_count, count, -1).mean(axis=1)
        return means

    def estimate_variance(count: int) -> float:
        return float(np.square(average_trees(first - second, count)).mean() / 2)

    # Squaring the mean error instead would add a part of the variance.
    bias_squared = np.mean((average_trees(first, n_trees) - y_mean) * (average_trees(second, n_trees) - y_mean))
    # Given the sample, trees are independent, and their variance is (1 - rho) * sigma^2.
    within = float(first.var(axis=0, ddof=1).mean() + second.var(axis=0, ddof=1).mean()) / 2
    covariance = estimate_variance(len(first)) - within / len(first)
    return Decomposition(
        float(bias_squared), estimate_variance(n_trees), covariance + within, covariance, covariance + within / n_trees
    )


def measure_decomposition(
    settings: Settings,
    parameter: str,
    page: Page,
    resample: Callable[[int], Dataset],
    X: FeatureMatrix,
    y_mean: FloatArray,
    budget: CostBudget,
) -> dict[str, list[float]]:
    """Each field of `Decomposition` at each of the page's values. `y_mean` is the true function at `X`."""

    def predict_per_tree(forest: Forest) -> FloatArray:
        budget.spend(estimate_predict_cost(forest.params, X.n_samples, 1))
        return forest.predict_per_tree(X)[..., 0]

    def iterate_predictions(sample_index: int) -> Iterator[FloatArray]:
        # A covariance needs two trees, even if the forest has one.
        seeded = offset_forest_seed(replace(settings, trees=max(settings.trees, 2)), sample_index)
        values = page.values[-1:] if parameter == "trees" else page.values
        return map(predict_per_tree, iterate_forests(seeded, parameter, values, resample(sample_index), budget))

    pairs = zip(*(iterate_predictions(SAMPLES_PER_RUN * page.run + offset) for offset in (1, 2)), strict=True)
    if parameter == "trees":
        first, second = next(pairs)
        results = [decompose_error(first, second, y_mean, int(n_trees)) for n_trees in page.values]
    else:
        results = [decompose_error(first, second, y_mean, settings.trees) for first, second in pairs]
    return dict(zip(Decomposition._fields, map(list, zip(*results, strict=True)), strict=True))
