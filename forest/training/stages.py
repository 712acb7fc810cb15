"""Which stages of a forest to score, and what that costs. A stage is a number of trees, or a depth limit."""

import numpy as np

from forest.model.arrays import IntArray
from forest.model.ensemble import Forest
from forest.training.budget import estimate_predict_cost

_MAX_VOTE_SUMS = 4_000_000  # stages times rows times classes


def count_affordable_stages(row_count: int, n_outputs: int) -> int:
    return max(_MAX_VOTE_SUMS // (row_count * n_outputs), 3)


def select_stages(last: int, max_count: int) -> IntArray:
    """Integers from 1 to `last`, closer together at the start, where scores change fastest."""
    if last <= max_count:
        return np.arange(1, last + 1)
    return np.unique(np.round(1 + (last - 1) * np.linspace(0, 1, max_count) ** 1.7).astype(np.intp))


def estimate_staged_cost(forest: Forest, row_count: int, stage_count: int, by_depth: bool) -> float:
    cost = estimate_predict_cost(forest.params, row_count, forest.task.n_outputs)
    if by_depth:  # pruned trees are traversed again at each depth
        return cost * (1 + stage_count / (1 if forest.params.is_pruned else 4))
    return cost
