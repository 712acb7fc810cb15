"""Rows that are sums or means of other rows. Arithmetic finds them in any language."""

import re
from collections.abc import Sequence

import numpy as np

from forest.data.table import Column
from forest.model.arrays import BoolArray, FloatArray

_SUBTOTAL_LABEL = re.compile(r"total|summe|gesamt|somme|totaal|итог|всего|[合小总總][计計]|\bsum\b", re.IGNORECASE)
_MAX_CLOSING_ROWS = 4
_MAX_SUBTOTALS = 300


def find_summary_rows(columns: Sequence[Column]) -> BoolArray:
    """Totals are looked for in the first row, the last few, and wherever a cell says so."""
    row_count = len(columns[0].values)
    is_summary, is_labeled = np.zeros((2, row_count), bool)
    numeric = [column.values for column in columns if column.categories is None]
    if not numeric or row_count < 5:
        return is_summary
    values = np.column_stack(numeric)
    for column in columns:
        labels = [code for code, name in enumerate(column.categories or ()) if _SUBTOTAL_LABEL.search(name)]
        is_labeled |= np.isin(column.values, labels)

    start = 0
    for row in np.flatnonzero(is_labeled)[:_MAX_SUBTOTALS].tolist():
        if _is_summary(values[row], values[start:row], min_rows=2):
            is_summary[row], start = True, row + 1
    for row in range(max(row_count - _MAX_CLOSING_ROWS, 4), row_count):
        if not is_summary[row] and _is_summary(values[row], values[:row][~is_summary[:row]], min_rows=4):
            is_summary[row:] = True  # what follows a total is more of the summary
            break
    is_summary[0] = _is_summary(values[0], values[1:][~is_summary[1:]], min_rows=4)
    return is_summary


def _is_summary(row: FloatArray, others: FloatArray, min_rows: int) -> bool:
    """Whether at least half of the row's numbers are the sums, or all are the means, of the other rows."""
    is_present = ~np.isnan(row)
    if len(others) < min_rows or not is_present.any():
        return False
    row, others = row[is_present], others[:, is_present]
    with np.errstate(over="ignore", invalid="ignore"):
        sums = np.nansum(others, axis=0)
        means = sums / np.maximum(np.count_nonzero(~np.isnan(others), axis=0), 1)
        # A sum that is no larger than its terms, such as 0 or 1 in a sparse column, may be a coincidence.
        is_sum = np.isclose(row, sums, rtol=1e-6, atol=0) & (np.abs(row) > 1.5 * np.fmax.reduce(np.abs(others)))
        is_mean = np.isclose(row, means, rtol=2e-4, atol=0.005) & (others != row).all(axis=0) & (np.abs(row) > 1)
    return bool(2 * is_sum.sum() >= len(row) or (len(row) > 1 and is_mean.all() and (row % 1 != 0).any()))
