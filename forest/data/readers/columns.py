"""A column of cells into numbers or categories."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from forest.data.limits import MAX_CLASSES
from forest.data.messages import format_list, format_rows, quote_text
from forest.data.readers.cells import (
    ESCAPED_FORMULA,
    make_spelling_key,
    normalize_cell,
    parse_number,
    split_unit,
)
from forest.data.table import Column
from forest.model.missing import MISSING_MARKERS, is_missing, is_missing_number

_SAMPLE_CELLS = 200
_AS_NAN = dict.fromkeys(MISSING_MARKERS, "nan")
_PLAIN_NUMBER = {mark: re.compile(rf"-?[0-9]+([{mark}][0-9]+)?") for mark in ".,"}
_INFINITY = re.compile(r"[+-]?(inf|infinity|∞)", re.IGNORECASE)
_STARTS_AS_NUMBER = re.compile(r"\W{0,4}\d|\D{1,6}\d[\d.,' ]*\)?$")


@dataclass(frozen=True)
class RawColumn:
    name: str
    cells: Sequence[str]
    row_numbers: Sequence[int]

    def sample(self) -> list[str]:
        """Some of the filled cells, from top to bottom."""
        filled = self.cells if len(self.cells) <= _SAMPLE_CELLS else list(filter(None, self.cells))
        return list(filled[:: len(filled) // _SAMPLE_CELLS + 1])

    def describe_cells(self, invalid_cells: Sequence[str]) -> str:
        """Such as: “abc” in row 7."""
        invalid = set(invalid_cells)
        rows = [number for number, cell in zip(self.row_numbers, self.cells, strict=True) if cell in invalid]
        return f"{format_list([quote_text(normalize_cell(cell)) for cell in invalid_cells])} in {format_rows(rows)}"

    def map_cells(self, value_of: dict[str, float]) -> NDArray[np.float64]:
        return np.fromiter(map(value_of.__getitem__, self.cells), np.float64, len(self.cells))


def read_column(raw: RawColumn, decimal_comma: bool, notes: list[str]) -> Column:
    """`decimal_comma` is for numbers that read both ways. What a user should know is added to `notes`."""
    values = _read_plain_numbers(raw.cells, decimal_comma)
    if values is None and _may_be_numbers(raw):
        values = _read_formatted_numbers(raw, decimal_comma, notes)
    if values is None:
        return _read_categories(raw, notes)
    infinite = np.isinf(values)
    if infinite.any():
        rows = format_rows([raw.row_numbers[index] for index in np.flatnonzero(infinite).tolist()])
        notes.append(f"{quote_text(raw.name)} is infinite in {rows}, which counts as missing.")
    return Column(raw.name, np.where(infinite, np.nan, values))


def list_missing_markers(raw: RawColumn, column: Column) -> list[str]:
    """The texts, such as "NA", that stand for a missing value in this column."""
    cells = {raw.cells[index].strip() for index in np.flatnonzero(np.isnan(column.values)).tolist()}
    return sorted(cell for cell in cells if cell and is_missing_number(cell))


def _read_plain_numbers(cells: Sequence[str], decimal_comma: bool) -> NDArray[np.float64] | None:
    """The quick way, for numbers as programs write them."""
    text = "\n".join(cells)
    # float() would take the code 1_2 for twelve, and the thousands in 1.234 for a fraction.
    if "_" in text or (decimal_comma and "." in text):
        return None
    plain = text.replace(",", ".").split("\n") if decimal_comma else cells
    if len(plain) != len(cells):
        return None
    try:
        return np.fromiter(map(float, map(_AS_NAN.get, plain, plain)), np.float64, len(cells))
    except ValueError:
        return None


def _may_be_numbers(raw: RawColumn) -> bool:
    sample = [cell for cell in raw.sample() if not is_missing_number(cell.strip())]
    if any(map(ESCAPED_FORMULA.match, sample)) and len(set(raw.cells)) <= MAX_CLASSES:
        return False  # Classes such as -1 and +1 that were saved as text on purpose.
    return 4 * sum(bool(_STARTS_AS_NUMBER.match(cell)) for cell in sample) >= len(sample)


def _read_formatted_numbers(raw: RawColumn, decimal_comma: bool, notes: list[str]) -> NDArray[np.float64] | None:
    """Numbers with thousands marks, a unit or a few typos among them. None if these are categories."""
    counts = Counter(raw.cells)
    # Most cells are plain even here, and taking those first makes a long column several times quicker.
    is_plain = _PLAIN_NUMBER["," if decimal_comma else "."].fullmatch
    numbers = {cell: float(cell.replace(",", ".")) for cell in filter(is_plain, counts)}
    texts = {cell: normalize_cell(cell) for cell in counts if cell not in numbers}
    parts = {cell: split_unit(text) for cell, text in texts.items() if not is_missing_number(text)}
    unit = _find_common_unit([unit for _, unit in parts.values()] + [""] * len(numbers))
    non_numeric = []
    for cell, (digits, own_unit) in parts.items():
        number = parse_number(digits, decimal_comma) if own_unit in ("", unit) else None
        if number is not None:
            numbers[cell] = number
        elif _INFINITY.fullmatch(digits):
            numbers[cell] = math.inf
        else:
            non_numeric.append(cell)

    name = quote_text(raw.name)
    if not numbers:
        return None
    if non_numeric:
        number_rows, non_numeric_rows = (sum(counts[cell] for cell in cells) for cells in (numbers, non_numeric))
        if not _are_typos(len(numbers), number_rows, len(non_numeric), non_numeric_rows):
            if number_rows >= non_numeric_rows:
                notes.append(
                    f"{name} was read as text, because among its numbers it has {raw.describe_cells(non_numeric)}."
                )
            return None
        notes.append(f"{name} holds numbers, so {raw.describe_cells(non_numeric)} counts as missing.")
    if unit:
        notes.append(f"{name} was read as numbers, without the unit {quote_text(unit)}.")
    return raw.map_cells(dict.fromkeys(counts, math.nan) | numbers)


def _find_common_unit(units: list[str]) -> str:
    """The unit of most values. A letter after a single number is more likely a typo."""
    unit, count = next(iter(Counter(units).most_common(1)), ("", 0))
    return unit if count > max(1, len(units) / 2) else ""


def _are_typos(numbers: int, number_rows: int, non_numeric: int, non_numeric_rows: int) -> bool:
    """Whether the words among numbers are typos or gaps, unlike the "3+" in 0, 1, 2, 3+."""
    fraction = non_numeric_rows / (non_numeric_rows + number_rows)
    if numbers > 10:
        return fraction <= 0.1 or non_numeric <= 3
    return fraction <= 0.01 or (non_numeric_rows == 1 and number_rows > 2)


def _read_categories(raw: RawColumn, notes: list[str]) -> Column:
    """Categories are sorted, and each is named by its commonest spelling."""
    code_of: dict[str, float] = {}
    key_of: dict[str, str] = {}
    name_of: dict[str, str] = {}
    merged: dict[str, str] = {}
    for cell, _ in Counter(raw.cells).most_common():
        text = normalize_cell(cell)
        if is_missing(text) and not cell.strip().startswith("'"):
            code_of[cell] = math.nan
            continue
        key = key_of[cell] = make_spelling_key(text)
        if name_of.setdefault(key, text) != text:
            merged[text] = name_of[key]
    if merged:
        pairs = [f"{quote_text(text)} as {quote_text(name)}" for text, name in merged.items()]
        notes.append(f"In {quote_text(raw.name)}, spellings were merged: {format_list(pairs)}.")

    index_of = {key: index for index, key in enumerate(sorted(name_of))}
    code_of |= {cell: index_of[key] for cell, key in key_of.items()}
    return Column(raw.name, raw.map_cells(code_of), tuple(name_of[key] for key in index_of) or None)
