"""The cells of a file as text, before anything is known about what they mean."""

from dataclasses import dataclass
from typing import NamedTuple


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it: from 1, counting the empty rows
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    rows: list[Row]  # only those that are not empty
    separator: str | None = None  # None if the file has typed cells, whose numbers have a decimal point
    notes: tuple[str, ...] = ()
    header_row: int | None = None  # if the format declares it
