"""Sample and class weights.

They enter the impurity and the leaves, never the bootstrap. If a rare class were drawn more often instead, every
tree would draw all of its samples, and none of them would be out-of-bag.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forest.model.arrays import FloatArray, IntArray
from forest.model.tasks import Task

ClassWeight = Literal["balanced", "balanced_subsample"] | None

# A tree's total weight in fixed point is below 2 ** WEIGHT_BITS, so a float holds any sum of its weights exactly.
WEIGHT_BITS = 52


@dataclass(frozen=True, eq=False)
class SampleWeights:
    values: FloatArray  # (n_samples,), all positive
    exponent: int  # a weight in fixed point is the weight times 2 ** exponent
    labels_to_balance: IntArray | None  # if each tree balances the classes in its own bootstrap sample

    @property
    def mean_count(self) -> float:
        """The mean weight, in fixed point."""
        return float(np.ldexp(self.values, self.exponent).cumsum()[-1]) / len(self.values)

    def apply(self, sample_counts: IntArray) -> FloatArray:
        """Each sample's weight in each tree, rounded to the fixed-point grid: (n_trees, n_samples)."""
        values = self.values
        if self.labels_to_balance is not None:
            labels = self.labels_to_balance
            values = values * [_compute_balancing_factors(labels, values * counts) for counts in sample_counts]
        fixed_point = np.maximum(np.rint(np.ldexp(values, self.exponent)), 1.0)
        weights: FloatArray = np.ldexp(fixed_point, -self.exponent) * sample_counts
        return weights


def make_sample_weights(task: Task, class_weight: ClassWeight, n_draws: int) -> SampleWeights | None:
    """None if every weight is 1."""
    values = np.ones(len(task.y)) if task.sample_weight is None else task.sample_weight
    labels = task.y.astype(np.intp) if class_weight else None
    if labels is not None and class_weight == "balanced":
        values, labels = values * _compute_balancing_factors(labels, values), None
    if labels is None and (values == 1).all():
        return None
    # One bit is spare, for weights that are rounded up.
    exponent = WEIGHT_BITS - 1 - n_draws.bit_length() - int(np.frexp(values.max())[1])
    return SampleWeights(values, exponent, labels)


def _compute_balancing_factors(labels: IntArray, weights: FloatArray) -> FloatArray:
    """Per sample, the factor that gives every class the same total weight and keeps the sum of all weights."""
    totals = np.bincount(labels, weights)
    mean_total = totals.cumsum()[-1] / np.count_nonzero(totals)  # cumsum adds in the same order on every machine
    factors: FloatArray = mean_total / np.where(totals > 0, totals, np.inf).take(labels)
    return factors
