"""A table as it was read, and the data set that a forest learns from."""

import sys
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from forest.data.options import ReadReport

Bounds = tuple[float, float, float, float]  # x min, x max, y min, y max


@dataclass(frozen=True, eq=False)
class Column:
    """One value per row, NaN where it is missing. A category is stored as its index in `categories`."""

    name: str
    values: NDArray[np.float64]
    categories: tuple[str, ...] | None = None
    # Why training leaves the column out unless asked, such as "row numbers"; None for a usable one.
    exclusion_reason: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    # What a user should know about how the file was understood, one sentence each.
    notes: tuple[str, ...] = ()
    row_numbers: NDArray[np.intp] | None = None  # as a spreadsheet shows them; by default 1, 2, 3, ...
    report: ReadReport | None = None

    @property
    def nbytes(self) -> int:
        """An estimate of the memory that the table holds."""
        words = (word for column in self.columns for word in (column.name, *(column.categories or ())))
        return sum(column.values.nbytes for column in self.columns) + sum(map(sys.getsizeof, (*words, *self.notes)))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features and a target that is never missing. The target has categories unless this is a regression."""

    features: tuple[Column, ...]
    target: Column
    notes: tuple[str, ...] = ()
    row_numbers: NDArray[np.intp] | None = None  # in its table; by default 1, 2, 3, ...

    @property
    def row_count(self) -> int:
        return len(self.target.values)

    @property
    def classes(self) -> tuple[str, ...] | None:
        return self.target.categories

    @property
    def matrix(self) -> NDArray[np.float64]:
        """The features side by side: (rows, features)."""
        return np.column_stack([feature.values for feature in self.features])

    def select_rows(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Dataset":
        """By index or by mask."""
        *features, target = (replace(column, values=column.values[rows]) for column in (*self.features, self.target))
        return Dataset(tuple(features), target)
