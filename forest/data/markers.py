"""The plot's markers. Rows that would lie exactly on top of each other share one."""

import numpy as np

from forest.data.table import Column
from forest.model.arrays import FloatArray, find_true

_DODGE_WIDTH = 0.8  # the fraction of a category's width over which its classes are placed side by side


class Markers:
    def __init__(self, x: Column, y: Column, target: Column) -> None:
        self.plotted_rows = find_true(~np.isnan(x.values) & ~np.isnan(y.values))
        xs, ys, labels = (column.values.take(self.plotted_rows) for column in (x, y, target))
        classes = labels if target.categories else np.zeros_like(labels)

        order = np.lexsort((classes, ys, xs))
        keys = np.array([xs, ys, classes])[:, order]
        is_first = np.ones(len(order), bool)
        is_first[1:] = (keys[:, 1:] != keys[:, :-1]).any(axis=0)
        # Markers keep the order of their first rows, so that no class is always drawn on top.
        first = np.sort(order[is_first])
        self._marker_index = np.empty_like(order)  # of each plotted row
        self._marker_index[order] = first.searchsorted(order[is_first])[is_first.cumsum() - 1]

        self.first_row = self.plotted_rows.take(first)
        self.row_count = np.bincount(self._marker_index, minlength=len(first))
        self.x, self.y = xs.take(first), ys.take(first)
        self.label = labels.take(first) if target.categories else self.sum_rows(target.values) / self.row_count
        if target.categories and y is not target:
            # Beside a numeric axis a class's strip holds many markers, which are jittered so as not to overlap.
            jitter = 0.0 if x.categories and y.categories else (np.arange(len(first)) * 0.618 % 1 - 0.5) * 0.7
            offset = ((self.label + 0.5 + jitter) / len(target.categories) - 0.5) * _DODGE_WIDTH
            if x.categories:
                self.x = self.x + offset
            elif y.categories:
                self.y = self.y + offset

    def sum_rows(self, values: np.ndarray) -> FloatArray:
        """The sum of `values`, one per row, over each marker's rows."""
        return np.bincount(self._marker_index, values.take(self.plotted_rows), len(self.first_row)).astype(np.float64)
