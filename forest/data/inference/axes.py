"""The default axes, from a quick measure of association that needs no forest."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from forest.data.table import Column, Dataset

_SAMPLE_ROWS = 2000
_BINS = 6
_AXIS_CANDIDATES = 10
# A plot of a few coincident points shows less than one of continuous values.
_DISCRETE_WEIGHT = 0.6


def infer_axes(dataset: Dataset) -> tuple[int, int | None]:
    """The two features that together say most about the label, favoring numbers with few missing values."""
    if len(dataset.features) <= 2:
        return 0, (1 if len(dataset.features) == 2 else None)
    rows = _sample_rows(dataset.target)
    target = _encode_target(dataset.target, rows)
    groups = [_bin_rows(feature, rows) for feature in dataset.features]
    weights = [_weigh_feature(feature, rows) for feature in dataset.features]

    def score_features(*features: int) -> float:
        cells = np.zeros(len(rows), np.int64)
        for feature in features:
            cells = cells * (len(rows) + 1) + groups[feature]
        # The constant lets the weights decide where no feature says anything.
        return (_compute_adjusted_r2(target, cells) + 0.05) * float(np.prod([weights[feature] for feature in features]))

    candidates = sorted(range(len(groups)), key=score_features, reverse=True)[:_AXIS_CANDIDATES]
    return max(combinations(sorted(candidates), 2), key=lambda pair: score_features(*pair))


def measure_predictability(column: Column, others: list[Column]) -> float:
    """The fraction of a column's variation, from 0 to 1, that the most predictive other column explains."""
    rows = _sample_rows(column)
    target = _encode_target(column, rows)
    return max(_compute_adjusted_r2(target, _bin_rows(other, rows)) for other in others)


def _sample_rows(label: Column) -> NDArray[np.intp]:
    """Rows that have a label. A large prime stride doesn't fall into step with a pattern in the rows."""
    rows = np.flatnonzero(~np.isnan(label.values))
    if len(rows) <= _SAMPLE_ROWS:
        return rows
    return rows[(np.arange(_SAMPLE_ROWS, dtype=np.int64) * 1_000_003 % len(rows)).astype(np.intp)]


def _encode_target(label: Column, rows: NDArray[np.intp]) -> NDArray[np.float64]:
    """(outputs, rows), centered: an indicator per class, or the numbers scaled to keep squares finite."""
    values = label.values[rows]
    if label.categories is None:
        target = values[np.newaxis] / (np.abs(values).max() or 1)
    else:
        target = (np.unique(values)[:, np.newaxis] == values).astype(np.float64)
    centered: NDArray[np.float64] = target - target.mean(axis=1, keepdims=True)
    return centered


def _bin_rows(column: Column, rows: NDArray[np.intp]) -> NDArray[np.int64]:
    """Each row's category or quantile bin, numbered from 0. Missing values are a group of their own."""
    values = column.values[rows]
    distinct, groups = np.unique(values, return_inverse=True)
    if column.categories is None and len(distinct) > _BINS:
        ordered = np.sort(values[~np.isnan(values)])
        edges = ordered[np.arange(1, _BINS) * len(ordered) // _BINS]
        groups = np.where(np.isnan(values), _BINS, np.searchsorted(edges, values))
    return groups.astype(np.int64)


def _weigh_feature(feature: Column, rows: NDArray[np.intp]) -> float:
    values = feature.values[rows]
    present = values[~np.isnan(values)]
    distinct = len(np.unique(present))
    if distinct < 2:
        return 0
    is_continuous = feature.categories is None and distinct > 10
    return len(present) / len(values) * (1 if is_continuous else _DISCRETE_WEIGHT)


def _compute_adjusted_r2(target: NDArray[np.float64], groups: NDArray[np.int64]) -> float:
    """Adjusted R² of predicting each group's mean, so that many small groups earn nothing by chance."""
    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    total = float((target**2).sum())
    if not total or len(sizes) == len(groups):
        return 0
    between = sum(float((np.bincount(group_of_row, output) ** 2 / sizes).sum()) for output in target)
    unexplained = (1 - between / total) * (len(groups) - 1) / (len(groups) - len(sizes))
    # Rounded, so that ties fall the same way on every machine.
    return round(max(0, 1 - unexplained), 9)
