"""What a user can specify about reading a file, and the report of how it was read."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from forest.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """Each default means that the value is inferred."""

    sheet: str = ""  # a name, or a number from 1
    header_row: int | None = None  # 0 if there is no header
    encoding: str = ""
    decimal: Literal["auto", "point", "comma"] = "auto"


class RawRow(Struct, frozen=True):
    number: int
    role: Literal["header", "data", "skipped"]
    cells: list[str]


class ReadReport(Struct):
    """Filled in as reading proceeds, so that it is useful even if a later step fails."""

    sheets: list[str] = []  # empty for text
    sheet: int = 0  # from 1
    encoding: str = ""  # empty for a workbook
    header_row: int | None = None
    decimal: Literal["point", "comma"] = "point"
    rows: list[RawRow] = []  # the first few, and those around each change of role
    skipped_columns: list[int] = []  # indices into the rows' cells


class ReadError(InputError):
    """A table that other `ReadOptions` might make readable."""

    def __init__(self, message: str, report: ReadReport) -> None:
        super().__init__(message)
        self.report = report
