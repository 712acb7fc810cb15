"""scikit-learn's hyperparameters, validated and resolved for a data set of a given shape."""

import math
import secrets
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from forest.model.arrays import FloatArray
from forest.model.forest_params import ForestParams
from forest.model.threads import DEFAULT_THREADS


@dataclass(eq=False)
class Hyperparameters:
    n_estimators: int = 60
    max_depth: int | None = 12
    max_features: str | float | None = "sqrt"
    bootstrap: bool = True
    criterion: str = "gini"
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    max_samples: float | None = None
    random_state: Any = 0
    oob_score: bool = True
    n_jobs: int | None = -1
    # Keyword-only, so that the subclasses' fields keep their positions.
    _: KW_ONLY
    max_leaf_nodes: int | None = None
    ccp_alpha: float = 0.0
    min_weight_fraction_leaf: float = 0.0

    def _resolve_params(self, n_samples: int, n_features: int) -> ForestParams:
        return ForestParams(
            n_trees=self._validate_integer("n_estimators", minimum=1),
            max_features=self._resolve_max_features(n_features),
            n_samples_bootstrap=self._resolve_max_samples(n_samples),
            max_depth=None if self.max_depth is None else self._validate_integer("max_depth", minimum=1),
            min_samples_split=self._resolve_count("min_samples_split", 2, n_samples, math.ceil),
            min_samples_leaf=self._resolve_count("min_samples_leaf", 1, n_samples, math.ceil),
            criterion="entropy" if self.criterion in ("entropy", "log_loss") else "gini",
            seed=self._resolve_seed(),
            n_threads=DEFAULT_THREADS if self.n_jobs and self.n_jobs < 0 else self.n_jobs or 1,
            max_leaf_nodes=None if self.max_leaf_nodes is None else self._validate_integer("max_leaf_nodes", minimum=2),
            ccp_alpha=self._validate_number("ccp_alpha", maximum=1e300),
            min_weight_fraction_leaf=self._validate_number("min_weight_fraction_leaf", maximum=0.5),
        )

    def _validate_number(self, name: str, maximum: float) -> float:
        value = getattr(self, name)
        if not (isinstance(value, Real) and 0 <= float(value) <= maximum):
            raise ValueError(f"{name} must be a number from 0 to {maximum}, got {value!r}.")
        return float(value)

    def _resolve_seed(self) -> int:
        if hasattr(self.random_state, "bytes"):  # a numpy RandomState or Generator
            return int.from_bytes(self.random_state.bytes(4))
        return secrets.randbits(32) if self.random_state is None else self._validate_integer("random_state", 0)

    def _resolve_max_features(self, n_features: int) -> int:
        match self.max_features:
            case None:
                return n_features
            case "sqrt":
                return math.isqrt(n_features)
            case "log2":
                return max(int(math.log2(n_features)), 1)
            case str():
                raise ValueError(f'max_features must be "sqrt", "log2", a number or None, got {self.max_features!r}.')
        return min(self._resolve_count("max_features", 1, n_features, math.floor), n_features)

    def _resolve_max_samples(self, n_samples: int) -> int | None:
        if self.max_samples is None:
            return n_samples if self.bootstrap else None
        if not self.bootstrap:
            raise ValueError(f"max_samples={self.max_samples!r} requires bootstrap=True.")
        return self._resolve_count("max_samples", 1, n_samples, math.floor)

    def _validate_integer(self, name: str, minimum: int) -> int:
        value = getattr(self, name)
        if not isinstance(value, Integral) or int(value) < minimum:
            raise ValueError(f"{name} must be an integer of at least {minimum}, got {value!r}.")
        return int(value)

    def _resolve_count(self, name: str, minimum: int, total: int, round_count: Callable[[float], int]) -> int:
        """An integer is the count itself, and a float is a fraction of `total`."""
        value = getattr(self, name)
        if isinstance(value, Integral) or not isinstance(value, Real):
            return self._validate_integer(name, minimum)
        if not 0 < float(value) <= 1:
            raise ValueError(f"{name} as a fraction must be in the range (0.0, 1.0], got {value!r}.")
        return max(round_count(float(value) * total), minimum)


def validate_weights(values: ArrayLike, count: int, name: str) -> FloatArray:
    """A copy of `values` as `count` floats. One number stands for all of them."""
    try:
        weights = np.asarray(values, np.float64).copy()
    except (TypeError, ValueError):
        raise ValueError(f"{name} must contain only numbers.") from None
    if weights.shape not in ((), (count,)):
        raise ValueError(f"{name} must have shape ({count},), got {weights.shape}.")
    if (is_invalid := ~((weights >= 0) & (weights < 1e150))).any():
        raise ValueError(f"{name} must lie between 0 and 1e150, got {weights[is_invalid][0]}.")
    if not weights.any():
        raise ValueError(f"{name} must not be zero everywhere.")
    return weights if weights.ndim else np.full(count, weights)
