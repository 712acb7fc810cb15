"""An Excel or OpenDocument workbook into a grid."""

import io
import json
import subprocess
import sys
import zipfile

from forest.data.limits import (
    MARGIN,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    MAX_WORKBOOK_MEMORY,
    MAX_WORKBOOK_SECONDS,
    MEGABYTE,
)
from forest.data.messages import format_list, quote_text
from forest.data.options import ReadError, ReadReport
from forest.data.readers import sheet as sheet_program
from forest.data.readers.grid import Grid, Row
from forest.data.readers.sheet import Sheet, read_sheet
from forest.errors import InputError

_ZIP = b"PK\x03\x04"  # xlsx, xlsb and ods
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # xls
_MAX_EXTENT = (MAX_ROWS + MARGIN, MAX_COLUMNS + MARGIN)

_SIZE_LIMIT = f"The limit is {MAX_ROWS:,} rows and {MAX_COLUMNS} columns"
_UNREADABLE = (
    "This file could not be opened as a workbook. It may be damaged, locked by a password, another kind "
    f"of file, or have a cell far outside its table. {_SIZE_LIMIT}. Save the table as CSV."
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(content: bytes, requested_sheet: str, report: ReadReport) -> Grid:
    if content.startswith(_ZIP) and _measure_uncompressed_size(content) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB, which is the limit. "
            "Save the table as CSV."
        )
    # A browser has no processes, and no other visitor to protect.
    if sys.platform == "emscripten":
        sheet = read_sheet(content, requested_sheet, *_MAX_EXTENT)
    else:
        sheet = _read_in_subprocess(content, requested_sheet)
    if sheet is None:
        raise InputError(_UNREADABLE)
    report.sheets, report.sheet = sheet.names, sheet.position + 1
    if sheet.position < 0:
        names = format_list(list(map(quote_text, sheet.names)), max_items=20)
        raise ReadError(f"There is no sheet {quote_text(requested_sheet)}. The workbook has {names}.", report)
    name = quote_text(sheet.names[sheet.position])
    if sheet.rows is None:
        extent = f"row {sheet.last_row:,} and column {sheet.last_column:,}"
        raise ReadError(f"The sheet {name} reaches {extent}. {_SIZE_LIMIT}: delete the cells beyond that.", report)
    rows = [Row(number, cells) for number, cells in enumerate(sheet.rows, 1) if "".join(cells).strip()]
    is_inferred = len(sheet.names) > 1 and not requested_sheet
    return Grid(rows, notes=(f"The sheet {name} was read, as it has the most filled cells.",) if is_inferred else ())


def _measure_uncompressed_size(content: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError):
        raise InputError(_UNREADABLE) from None


def _read_in_subprocess(content: bytes, requested_sheet: str) -> Sheet | None:
    """Read in a process of its own, which may run out of memory or time without harming this one."""
    command = [
        sys.executable,
        "-P",
        sheet_program.__file__,
        json.dumps([requested_sheet, *_MAX_EXTENT, MAX_WORKBOOK_MEMORY]),
    ]
    try:
        result = subprocess.run(command, input=content, capture_output=True, timeout=MAX_WORKBOOK_SECONDS, check=True)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        raise InputError(
            f"The workbook could not be read within {MAX_WORKBOOK_MEMORY // MEGABYTE} MB of memory and "
            f"{MAX_WORKBOOK_SECONDS} seconds. It may be damaged, or have a cell far outside its table. "
            f"{_SIZE_LIMIT}. Save the table as CSV."
        ) from None
    fields = json.loads(result.stdout)
    return Sheet(*fields) if fields else None
