"""A forest's hyperparameters, resolved to plain values for one data set."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from forest.model.arrays import IntArray, UInt64Array
from forest.model.threads import DEFAULT_THREADS
from forest.model.weights import ClassWeight


@dataclass(frozen=True)
class ForestParams:
    n_trees: int
    max_features: int
    n_samples_bootstrap: int | None  # None gives each tree every sample once
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    criterion: Literal["gini", "entropy"] = "gini"  # a regression uses squared error
    seed: int = 0
    n_threads: int = DEFAULT_THREADS
    max_leaf_nodes: int | None = None
    ccp_alpha: float = 0.0
    # Replaces our bootstrap for another library's trees: from trees' keys to how often each drew each sample.
    get_sample_counts: Callable[[UInt64Array], IntArray] | None = None
    class_weight: ClassWeight = None  # multiplies the task's sample_weight
    min_weight_fraction_leaf: float = 0.0  # of a tree's expected total weight

    @property
    def is_pruned(self) -> bool:
        return self.max_leaf_nodes is not None or self.ccp_alpha > 0
