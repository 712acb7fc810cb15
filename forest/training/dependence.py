"""Partial dependence within a request's budget: the rows that it averages over, and its cost."""

import numpy as np

from forest.model.dependence import compute_partial_dependence
from forest.model.ensemble import Forest
from forest.model.features import FeatureMatrix
from forest.model.rasterizer import PredictionGrid, SliceGrid
from forest.model.rng import subsample_indices
from forest.training.budget import CostBudget

# With `MAX_TREES` trees, the integer vote sums of more rows could overflow.
MAX_AVERAGED_ROWS = 1000


def count_averaged_rows(forest: Forest) -> int:
    return min(forest.X.n_samples, MAX_AVERAGED_ROWS)


def average_over_rows(forest: Forest, grid: SliceGrid, budget: CostBudget) -> PredictionGrid:
    """The partial dependence on the grid's features, over the training rows or a fixed sample of them."""
    X = forest.X.select_samples(subsample_indices(forest.X.n_samples, MAX_AVERAGED_ROWS))
    cost = estimate_dependence_cost(forest, grid, X) + len(grid.xs) * len(grid.ys) * forest.task.n_outputs
    budget.spend(cost, "Lower trees or depth, or choose other features.")
    return compute_partial_dependence(forest, grid, X)


def estimate_dependence_cost(forest: Forest, grid: SliceGrid, X: FeatureMatrix) -> float:
    node_count = 2 * forest.n_leaves
    category_count = sum(len(np.unique(lines)) for feature, lines in grid.axes if X.is_categorical[feature])
    return float(node_count * (20 + X.n_samples / 40 + category_count + 2 * forest.task.n_outputs))
