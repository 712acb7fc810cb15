"""Cost estimates, and the limit on the cost of one request.

A unit of cost is one sample examined in one node, which takes roughly ten nanoseconds.
"""

import math
from collections.abc import Callable

from forest.errors import InputError
from forest.model.builder import FitProgress
from forest.model.ensemble import estimate_node_bytes
from forest.model.forest_params import ForestParams

MAX_COST = 1_000_000_000
MAX_FOREST_BYTES = 440 * 2**20

_DEFAULT_ADVICE = "Lower trees, depth or the number of rows or columns."
_SEARCH_OVERHEAD = 10_000  # the cost of a split search, however few its samples
_MAX_CLASS_FACTOR = 2.5  # the cost of a split search on any number of classes, relative to two

CostCallback = Callable[[float], None]


class CostBudget:
    """`on_work` is told the cost of each piece of work before it starts, and may block or raise."""

    def __init__(self, max_cost: float = math.inf, on_work: CostCallback | None = None) -> None:
        self._max_cost, self._on_work, self._charged = max_cost, on_work, 0.0

    def charge(self, cost: float, advice: str = _DEFAULT_ADVICE) -> None:
        """Count `cost` toward the limit. Cached results count too, so that an error never depends on the cache."""
        self._charged += cost
        if self._charged > self._max_cost:
            ratio = math.ceil(10 * self._charged / self._max_cost) / 10
            raise InputError(f"That is {ratio:,} times the work allowed in one request. {advice}")

    def schedule(self, cost: float) -> None:
        """Announce work that is about to be done, without counting it toward the limit."""
        if self._on_work:
            self._on_work(cost)

    def spend(self, cost: float, advice: str = _DEFAULT_ADVICE) -> None:
        self.charge(cost, advice)
        self.schedule(cost)

    def record_progress(self, progress: FitProgress) -> None:
        """Spend the cost of the split searches that `estimate_fit_cost` cannot foresee. `on_work` may raise."""
        self.spend(progress.n_retried_samples + _SEARCH_OVERHEAD if progress.n_retried_samples else 0)

    def charge_forest(self, params: ForestParams, n_samples: int, n_outputs: int) -> float:
        """Reject a forest that would take too long or might not fit in memory. Returns the cost of fitting it."""
        cost = estimate_fit_cost(params, n_samples, n_outputs)
        self.charge(cost)
        n_distinct = 0.7 * min(params.n_samples_bootstrap or n_samples, n_samples)
        max_leaves = min(2.0 ** (params.max_depth or 64) / 2, n_distinct / params.min_samples_leaf)
        # A regression tree splits nearly as far as it can. One with two classes soon has pure nodes.
        n_nodes = 2 * max_leaves * (0.5 if n_outputs == 2 else 1.0 if n_outputs == 1 else 0.8)
        ratio = params.n_trees * n_nodes * estimate_node_bytes(n_outputs) / MAX_FOREST_BYTES
        if ratio > 1:
            raise InputError(f"That forest would be {ratio:.1f} times the size allowed. Lower trees or depth.")
        return cost


def estimate_path_length(params: ForestParams, n_samples: int) -> float:
    return min(params.max_depth or math.inf, 3 * math.log2(n_samples + 1))


def estimate_fit_cost(params: ForestParams, n_samples: int, n_outputs: int) -> float:
    search_cost = 0.7 * params.max_features * min(1 + max(n_outputs - 2, 0) / 4, _MAX_CLASS_FACTOR)
    return params.n_trees * n_samples * estimate_path_length(params, n_samples) * (0.5 + search_cost)


def estimate_predict_cost(params: ForestParams, n_samples: int, n_outputs: int) -> float:
    return params.n_trees * n_samples * (estimate_path_length(params, n_samples) + n_outputs) / 2
