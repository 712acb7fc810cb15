"""The types of a table's columns, against which a row shows whether it is data, a header, or neither."""

from collections import Counter
from itertools import pairwise, zip_longest
from typing import NamedTuple

from forest.data.readers.cells import make_spelling_key, normalize_cell, parse_amount
from forest.data.readers.grid import Row
from forest.model.missing import is_missing, is_missing_number

_SAMPLE_ROWS = 60
# A value that no other row has is out of place only in a column where under a tenth of the values are unique.
_MAX_UNIQUE_FRACTION = 0.1


class RowFit(NamedTuple):
    """Counts of a row's cells. Those in columns of free text neither match nor mismatch."""

    filled: int
    matches: int
    mismatches: int

    @property
    def is_data(self) -> bool:
        return self.matches > self.mismatches or (self.mismatches == 0 and self.filled > 1)

    @property
    def is_header(self) -> bool:
        """Beyond doubt: one mismatch may be a typo."""
        return self.mismatches > 1 and self.mismatches > 2 * self.matches


class _ColumnProfile:
    def __init__(self, cells: list[str]) -> None:
        words = [cell for cell in cells if not is_missing(cell)]
        present = [cell for cell in words if not is_missing_number(cell)]
        self.numbers = [number for number in map(parse_amount, present) if number is not None]
        self.is_numeric = bool(present) and 2 * len(self.numbers) >= len(present)
        self.counts = Counter(map(make_spelling_key, words))
        unique_count = sum(count == 1 for count in self.counts.values())
        self.is_closed = (unique_count + 1) / (len(words) + 1) < _MAX_UNIQUE_FRACTION

    def compare_cell(self, cell: str) -> int:
        """1 for a match, -1 for a mismatch, and 0 if the cell says nothing."""
        if not self.is_numeric:
            return 1 if make_spelling_key(cell) in self.counts else -self.is_closed
        if is_missing_number(cell):
            return 0
        number, low, high = parse_amount(cell), min(self.numbers), max(self.numbers)
        if number is None:
            return -1
        # Columns are also named by integers, such as years or wavelengths.
        is_far = not low - 3 * (high - low) <= number <= high + 3 * (high - low)
        return -1 if len(self.numbers) >= 10 and high > low and cell.isdecimal() and is_far else 1


class TableProfile:
    def __init__(self, rows: list[Row]) -> None:
        self.row_count = len(rows)
        # The first rows too, so that in a sorted table the first class is known.
        sample = rows[:_SAMPLE_ROWS] + rows[_SAMPLE_ROWS :: len(rows) // _SAMPLE_ROWS + 1]
        columns = zip_longest(*(row.cells for row in sample), fillvalue="")
        self._columns = [_ColumnProfile(list(map(normalize_cell, cells))) for cells in columns]

    def compare_row(self, row: Row) -> RowFit:
        cells = list(map(normalize_cell, row.cells))
        pairs = zip(cells, self._columns, strict=False)
        signs = [column.compare_cell(cell) for cell, column in pairs if not is_missing(cell)]
        return RowFit(sum(map(bool, cells)), signs.count(1), signs.count(-1))

    def could_be_header(self, row: Row) -> bool:
        """For the row directly above the profiled ones, where a header is likelier than not."""
        fit, cells = self.compare_row(row), list(map(normalize_cell, row.cells))
        if not self.row_count:
            return all(parse_amount(cell) is None for cell in cells)
        pairs = zip(cells, self._columns, strict=False)
        numbers = [cell for cell, column in pairs if column.is_numeric and parse_amount(cell) is not None]
        if fit.mismatches and fit.mismatches >= fit.matches:
            return True
        if numbers:
            return self.row_count >= 10 and _are_column_numbers(numbers) and fit.matches <= len(numbers)
        # Among words alone, data gives itself away by occurring again further down.
        return 2 * fit.matches < fit.filled


def _are_column_numbers(numbers: list[str]) -> bool:
    """Columns are named 0, 1, 2 by programs, and 2021, 2022, 2023 by people."""
    if len(numbers) < 2 or not all(number.isdecimal() for number in numbers):
        return False
    names = [int(number) for number in numbers]
    is_first = names[0] == 0 or 1900 <= names[0] <= 2100 or (names[0] == 1 and len(names) > 3)
    return is_first and all(second == first + 1 for first, second in pairwise(names))
