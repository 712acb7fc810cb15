"""One sheet of a workbook, as text.

A tiny workbook can make calamine request gigabytes, and a failed allocation ends the whole process.
So this file also runs as a separate program, and imports nothing from the package, to start quickly.
"""

import io
import json
import sys
from contextlib import suppress
from typing import Any, NamedTuple


class Sheet(NamedTuple):
    names: list[str]  # of all the visible sheets
    position: int  # in `names`; -1 if the requested sheet does not exist
    last_row: int = 0
    last_column: int = 0
    rows: list[list[str]] | None = None  # None if the sheet is too large


def read_sheet(content: bytes, requested: str, max_rows: int, max_columns: int) -> Sheet | None:
    """The sheet of that name or number, or else the one with most filled cells. None if calamine fails."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def load_sheet(position: int) -> Sheet:
        is_ods = b"opendocument" in content[:200]  # for which calamine knows no merged cells
        sheet = book.get_sheet_by_name(names[position], load_merged_cells=not is_ods)
        last_row, last_column = (index + 1 for index in sheet.end or (-1, -1))
        if last_row > max_rows or last_column > max_columns:
            return Sheet(names, position, last_row, last_column)
        rows = [[_format_cell(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        # A cell that is merged downward applies to each of its rows. One merged across is a title.
        for (top, left), (bottom, _) in [] if is_ods else sheet.merged_cell_ranges:
            for row in rows[top + 1 : bottom + 1] if left < last_column else ():
                row[left] = rows[top][left]
        return Sheet(names, position, last_row, last_column, rows)

    with suppress(CalamineError, ValueError):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        if not requested:
            return max(map(load_sheet, range(len(names))), key=_count_filled_cells)
        positions = {str(position + 1): position for position in range(len(names))}
        positions |= {name.casefold(): position for position, name in enumerate(names)}
        return load_sheet(positions[requested.casefold()]) if requested.casefold() in positions else Sheet(names, -1)
    return None


def _count_filled_cells(sheet: Sheet) -> int:
    if sheet.rows is None:
        return sheet.last_row * sheet.last_column
    return sum(len(row) - row.count("") for row in sheet.rows)


def _format_cell(cell: Any) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _main(requested: str, max_rows: int, max_columns: int, max_memory: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not write the user's table to disk
        with suppress(ValueError):  # the host's own limit is lower already
            resource.setrlimit(resource.RLIMIT_AS, (max_memory, max_memory))
    print(json.dumps(read_sheet(sys.stdin.buffer.read(), requested, max_rows, max_columns)))


if __name__ == "__main__":
    _main(*json.loads(sys.argv[1]))
