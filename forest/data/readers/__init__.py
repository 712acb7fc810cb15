"""A user's file into a table: bytes, then a grid of cells, its layout, and typed columns."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, compress, count

import numpy as np

from forest.data.inference.exclusions import find_exclusion_reason
from forest.data.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MEGABYTE, make_column_limit_error, make_row_limit_error
from forest.data.messages import format_list, quote_text
from forest.data.options import RawRow, ReadError, ReadOptions, ReadReport
from forest.data.readers.arff import is_arff, read_arff
from forest.data.readers.columns import RawColumn, list_missing_markers, read_column
from forest.data.readers.decimal_marks import infer_decimal_commas
from forest.data.readers.decoding import decode_text
from forest.data.readers.delimited import read_delimited
from forest.data.readers.grid import Grid
from forest.data.readers.layout import Layout, describe_skipped_rows, find_layout
from forest.data.readers.totals import find_summary_rows
from forest.data.readers.workbook import is_workbook, read_workbook
from forest.data.table import Column, Table
from forest.errors import InputError

__all__ = ["is_workbook", "read_table"]

_MAX_REPORTED_ROWS = 40
_MAX_REPORTED_CELL_LENGTH = 60


def read_table(content: bytes, options: ReadOptions | None = None) -> Table:
    """Read delimited text, ARFF or a workbook. Whatever cannot be read raises `InputError`."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit. Keep fewer rows.")
    options, report = options or ReadOptions(), ReadReport()
    if is_workbook(content):
        grid = read_workbook(content, options.sheet, report)
    else:
        text = decode_text(content, options.encoding, report)
        grid = read_arff(text) if is_arff(text) else read_delimited(text)
    try:
        layout = find_layout(grid, grid.header_row or options.header_row)
    except InputError as error:
        report.header_row, report.rows = options.header_row, _list_raw_rows(grid, None)
        raise (ReadError(str(error), report) if grid.rows or len(report.sheets) > 1 else error) from None

    columns, notes = _read_columns(layout, grid.separator, options, report)
    if (is_summary := find_summary_rows(columns)).any():
        layout.notes.append(describe_skipped_rows(list(compress(layout.rows, is_summary)), "as a summary of others"))
        layout = replace(layout, rows=list(compress(layout.rows, ~is_summary)))
        columns, notes = _read_columns(layout, grid.separator, options, report)
    if len(layout.rows) > MAX_ROWS:
        raise make_row_limit_error()
    if report.encoding == "cp1252" and not options.encoding:
        notes.append("The text was read as Western European. If letters look wrong, set the encoding.")
    report.header_row, report.rows = layout.header.number if layout.header else 0, _list_raw_rows(grid, layout)
    width = max(len(row.cells) for row in report.rows)
    report.skipped_columns = [index for index in range(width) if index not in layout.columns]
    row_numbers = np.array([row.number for row in layout.rows])
    return Table(tuple(columns), (*grid.notes, *layout.notes, *notes), row_numbers, report)


def _read_columns(
    layout: Layout, separator: str | None, options: ReadOptions, report: ReadReport
) -> tuple[list[Column], list[str]]:
    notes: list[str] = []
    raw_columns = list(_iterate_raw_columns(layout, notes))
    if len(raw_columns) > MAX_COLUMNS:
        raise make_column_limit_error()
    if not raw_columns:
        raise InputError("The file holds no values. It needs a row for each case, with the label in one column.")
    if options.decimal == "auto":
        decimal_commas = infer_decimal_commas(raw_columns, separator, notes)
    else:
        decimal_commas = [options.decimal == "comma"] * len(raw_columns)
    report.decimal = "comma" if any(decimal_commas) else "point"

    # pandas and R put row names in a first column that the header leaves unnamed; other files have an ID there.
    is_first_unnamed = raw_columns[0].name == "Column 1"
    columns: list[Column] = []
    missing_markers: dict[str, list[str]] = {}
    for raw, decimal_comma in zip(raw_columns, decimal_commas, strict=True):
        column = read_column(raw, decimal_comma, notes)
        is_first = is_first_unnamed and not columns
        reason = find_exclusion_reason(column, is_first and bool(layout.header), is_first and not layout.header)
        columns.append(replace(column, exclusion_reason=reason))
        for marker in list_missing_markers(raw, column):
            missing_markers.setdefault(marker, []).append(quote_text(column.name))
    notes += [
        f"{quote_text(text)} counts as missing in {format_list(names)}." for text, names in missing_markers.items()
    ]
    return columns, notes


def _iterate_raw_columns(layout: Layout, notes: list[str]) -> Iterator[RawColumn]:
    """Every column that has a name or a value, under a unique name."""
    row_numbers = [row.number for row in layout.rows]
    width = len(layout.rows[0].cells)
    all_cells = list(chain.from_iterable(row.cells for row in layout.rows))
    names = layout.header.cells if layout.header else [""] * width
    last_named = max((position for position, name in enumerate(names) if name), default=width)
    used_names: set[str] = set()
    for position, name in enumerate(names):
        cells = all_cells[position::width]
        if position > last_named and 0 < 4 * len(filled := list(filter(str.strip, cells))) <= len(cells):
            notes.append(f"Skipped the cells beside the table: {quote_text(filled[0])}.")
        elif name or any(map(str.strip, cells)):
            name = _make_unique_name(name or f"Column {len(used_names) + 1}", used_names)
            used_names.add(name.casefold())
            yield RawColumn(name, cells, row_numbers)


def _make_unique_name(name: str, used_names: set[str]) -> str:
    candidates = chain([name], (f"{name} ({copy})" for copy in count(2)))
    return next(candidate for candidate in candidates if candidate.casefold() not in used_names)


def _list_raw_rows(grid: Grid, layout: Layout | None) -> list[RawRow]:
    """The first and last rows, and those around each change of role."""
    data_numbers = {row.number for row in layout.rows} if layout else set()
    header_number = layout.header.number if layout and layout.header else 0
    is_data = np.array([row.number in data_numbers for row in grid.rows])
    edges = [0, *np.flatnonzero(np.diff(is_data))[:_MAX_REPORTED_ROWS].tolist(), len(is_data)]
    indices = sorted({index for edge in edges for index in range(max(edge - 2, 0), min(edge + 6, len(is_data)))})
    return [
        RawRow(
            number,
            "data" if number in data_numbers else "header" if number == header_number else "skipped",
            [cell[:_MAX_REPORTED_CELL_LENGTH] for cell in cells],
        )
        for number, cells in (grid.rows[index] for index in indices[:_MAX_REPORTED_ROWS])
    ]
