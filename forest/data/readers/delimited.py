"""Text, with values between commas, semicolons, tabs, bars or spaces, into a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from forest.data.limits import MARGIN, MAX_COLUMNS, MAX_ROWS, make_column_limit_error, make_row_limit_error
from forest.data.readers.cells import parse_amount
from forest.data.readers.grid import Grid, Row
from forest.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

# A tie goes to the earlier one: commas also occur inside numbers and sentences.
_SEPARATORS = "\t;|,"
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_ROWS = 120
# A spreadsheet can save its whole height as empty rows.
_MAX_LINES = 2**20 + MARGIN

_DECORATION = re.compile(r"```\w*|sep=.?|[+:| ]*(---|===)[-=+:| ]*")
_TWO_NUMBERS = re.compile(r"[-+]?[\d.]+[\s,;|]+[-+]?[\d.]+([\s,;|]|$)")


class _SeparatorScore(NamedTuple):
    """How a sample of the text looks when split at one separator."""

    separator: str
    width: int
    agreement: float  # The fraction of rows that have that width.
    unsplit_fraction: float  # The fraction of cells that still hold several numbers.

    @property
    def score(self) -> float:
        return self.agreement - self.unsplit_fraction if self.width > 1 else -1


def read_delimited(text: str) -> Grid:
    separator = _find_separator(text.lstrip()[:_SAMPLE_CHARACTERS])
    rows = list(islice(_iterate_rows(text, separator), MAX_ROWS + MARGIN + 1))
    if len(rows) > MAX_ROWS + MARGIN:
        raise make_row_limit_error()
    return Grid(rows, separator)


def _find_separator(sample: str) -> str:
    best = max(
        (_score_separator(sample, separator) for separator in _SEPARATORS), key=lambda candidate: candidate.score
    )
    # Spaces occur in every kind of file, so they separate only where nothing else does the job.
    if best.width == 1 or best.unsplit_fraction:
        spaces = _score_separator(sample, " ")
        if spaces.score > best.score and (best.width == 1 or spaces.agreement >= 0.8):
            return " "
    return best.separator


def _score_separator(sample: str, separator: str) -> _SeparatorScore:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(_has_data, _split_cells(_iterate_lines(sample, separator), separator)), _SAMPLE_ROWS))
    # Single cells are titles, unless there is little else.
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1)
    if not widths or widths.total() < len(rows) / 4:
        return _SeparatorScore(separator, 1, 0, 0)
    [(width, agreeing)] = widths.most_common(1)
    cells = [cell for row in rows[-20:] for cell in row[:MAX_COLUMNS]]
    unsplit_fraction = sum(bool(_TWO_NUMBERS.match(cell)) and parse_amount(cell.strip()) is None for cell in cells)
    return _SeparatorScore(separator, width, agreeing / len(rows), unsplit_fraction / len(cells))


def _iterate_rows(text: str, separator: str) -> Iterator[Row]:
    lines = list(islice(_iterate_lines(text, separator), _MAX_LINES + 1))
    if len(lines) > _MAX_LINES:
        raise make_row_limit_error()
    reader = _split_cells(lines, separator)
    number = lines_read = 0
    try:
        for cells in reader:
            if reader.line_num > lines_read + 1:
                # A quote left open swallows the rows after it. Only a strict reading notices.
                list(_split_cells(lines[lines_read : reader.line_num], separator, strict=True))
            number, lines_read = number + 1, reader.line_num
            if len(cells) > MAX_COLUMNS + MARGIN:
                if any(islice(cells, MAX_COLUMNS + MARGIN, None)):
                    raise make_column_limit_error()
                del cells[MAX_COLUMNS + MARGIN :]
            if _has_data(cells):
                yield Row(number, cells)
    except csv.Error:
        raise InputError(
            f'Row {number + 1} has a quote (") that is never closed, or a cell too long to read. '
            "Close the quote, or shorten the cell."
        ) from None


def _iterate_lines(text: str, separator: str) -> Iterable[str]:
    lines = io.StringIO(text, newline=None)
    return (line.replace("\t", " ").strip() + "\n" for line in lines) if separator == " " else lines


def _split_cells(lines: Iterable[str], separator: str, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _has_data(cells: list[str]) -> bool:
    """False for an empty row, a ruled line, a Markdown fence and Excel's "sep=" hint."""
    text = "".join(cells).strip()
    if text and _DECORATION.fullmatch(text):
        return "-" in cells  # A row of missing values only looks like a ruled line.
    return bool(text)
