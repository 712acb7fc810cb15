"""The table inside a grid: the largest block of consistently typed cells, and the header above it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, groupby, pairwise, takewhile, zip_longest
from statistics import median_high

from forest.data.limits import MARGIN
from forest.data.messages import format_count, format_rows, quote_text
from forest.data.readers.cells import normalize_cell, parse_amount
from forest.data.readers.grid import Grid, Row
from forest.data.readers.profile import TableProfile
from forest.errors import InputError

_SUMMARY_LABEL = re.compile(r"((grand )?totals?|sum|average|mean):?", re.IGNORECASE)
_REMARK = re.compile(r"[*#©]|[\w ]+: ")
_MAX_HEADER_ROWS = 6
_MAX_BLOCKS = 200  # with more blank rows than this, they are spacing and not structure


@dataclass(frozen=True)
class Layout:
    header: Row | None
    rows: list[Row]  # all as wide as the header
    columns: range  # of the grid
    notes: list[str]


def find_layout(grid: Grid, header_row: int | None) -> Layout:
    """`header_row` is a row number, 0 for no header, or None to infer it."""
    if not grid.rows:
        raise InputError("The file is empty. It needs a row for each case, with the label in one column.")
    rows = [row for row in grid.rows if row.number >= (header_row or 0)]
    if header_row and not (rows and rows[0].number == header_row):
        raise InputError(f"header_row is {header_row}, but that row is empty. The last row is {grid.rows[-1].number}.")
    columns, notes = _find_columns(rows), []
    if side_cells := [cell for row in rows for cell in (*row.cells[: columns.start], *row.cells[columns.stop :])]:
        if text := normalize_cell(" ".join(filter(None, side_cells))[:200]):
            notes.append(f"Skipped the cells beside the table: {quote_text(text)}.")
        rows = [Row(number, cells[columns.start : columns.stop]) for number, cells in rows]
        rows = [row for row in rows if _count_filled(row)]
    header, data = _split_header(_find_block(rows, starts_at_top=bool(header_row)), header_row)
    if not data:
        raise InputError("The file has column names but no rows. Add a row for each case below them.")
    data = data[: _find_end(data)]
    if header and (others := [row for row in data if row.cells != header.cells]):
        data = others  # without a repeated header
    notes += _describe_skipped(rows if not header_row else grid.rows, header, data)

    if header is None:
        if header_row is None:
            notes.append("The first row looks like data, so the columns are numbered instead of named.")
        [(width, _)] = Counter(len(row.cells) for row in data).most_common(1)
    else:
        header = Row(header.number, list(map(normalize_cell, header.cells)))
        if _has_unnamed_row_names(data, len(header.cells)):
            notes.append("The header is one name short, so the first column was taken for row names.")
            header.cells.insert(0, "")
        width = len(header.cells)
    return Layout(header, data, columns, notes + _make_rectangular(data, width, grid.separator))


def _find_columns(rows: list[Row]) -> range:
    """From the first to the last run of non-empty columns that is well filled. Beyond those are side notes."""
    sample = rows[:MARGIN] + rows[MARGIN :: len(rows) // MARGIN + 1]
    width = max(len(row.cells) for row in rows)
    counts = [sum(map(bool, map(str.strip, cells))) for cells in zip_longest(*(r.cells for r in sample), fillvalue="")]
    runs = [list(run) for is_filled, run in groupby(range(len(counts)), lambda index: counts[index] > 0) if is_filled]
    dense = [run for run in runs if 2 * max(counts[index] for index in run) > max(counts)]
    if dense == runs:
        return range(width)
    return range(dense[0][0] if dense[0] != runs[0] else 0, dense[-1][-1] + 1 if dense[-1] != runs[-1] else width)


def _find_block(rows: list[Row], starts_at_top: bool) -> list[Row]:
    """The longest run of rows between blank rows, with the runs before and after that continue it."""
    starts = [index for index, (above, row) in enumerate(pairwise(rows), 1) if row.number > above.number + 1]
    if not 0 < len(starts) <= _MAX_BLOCKS:
        return rows
    blocks = [rows[start:stop] for start, stop in pairwise([0, *starts, len(rows)])]
    longest = max(blocks[: 2 if starts_at_top and len(blocks[0]) < 3 else 1 if starts_at_top else None], key=len)
    if len(longest) < 4:
        return rows
    index, profile = blocks.index(longest), TableProfile(longest[len(longest) // 4 :])
    headers = [row.cells for row in longest[:_MAX_HEADER_ROWS] if profile.compare_row(row).is_header]

    def is_continuation(block: list[Row]) -> bool:
        """It holds data, under no header or under the table's own."""
        fits = [profile.compare_row(row) for row in block[:_MAX_HEADER_ROWS]]
        own_headers = [row.cells for row, fit in zip(block, fits, strict=False) if fit.is_header]
        is_same_table = not own_headers or any(cells in headers for cells in own_headers)
        return is_same_table and any(fit.is_data and fit.matches for fit in fits)

    above = blocks[:index]
    if headers and not starts_at_top:
        above = list(
            takewhile(lambda block: any(row.cells in headers for row in block[:_MAX_HEADER_ROWS]), above[::-1])
        )[::-1]
    headers += [row.cells for row in chain(*above)][:_MAX_HEADER_ROWS]
    last = max((other for other in range(index + 1, len(blocks)) if is_continuation(blocks[other])), default=index)
    return list(chain(*above, *blocks[index : last + 1]))


def _split_header(rows: list[Row], header_row: int | None) -> tuple[Row | None, list[Row]]:
    """The row of column names, if any, and the rows of data."""
    start = 0 if header_row else _count_titles(rows)
    if header_row == 0 or not (header_row or TableProfile(rows[start + 1 :]).could_be_header(rows[start])):
        if header_row is None and start and _is_short_header(rows[start - 1], len(rows[start].cells)):
            return rows[start - 1], rows[start:]
        # With no header to mark the start, only a lone piece of text is surely not data.
        return None, rows[next((index for index in range(start) if not _is_lone_text(rows[index])), start) :]

    end = start + 1
    while end < min(len(rows) - 1, start + _MAX_HEADER_ROWS):
        # Later header rows must not count as data in the profile.
        fit = TableProfile(rows[end + 1 :]).compare_row(rows[end])
        if fit.matches or not (fit.mismatches > 1 or (fit.mismatches and _has_gap(rows[end - 1], rows[end]))):
            break
        end += 1
    # Group names above the header, and units or types below it, repeat themselves or leave gaps.
    return rows[start] if header_row else max(rows[start:end], key=_count_names), rows[end:]


def _count_titles(rows: list[Row]) -> int:
    """The leading rows that are clearly less filled than the table's own."""
    top = rows[: 2 * MARGIN]
    typical = median_high(map(_count_filled, top[len(top) // 2 :]))
    return next((index for index, row in enumerate(top[:MARGIN]) if _count_filled(row) >= 0.75 * typical), 0)


def _count_names(row: Row) -> int:
    """A title of several cells has values and labels that end in a colon, which are no column names."""
    return sum(bool(name) and not name.endswith(":") for name in set(map(normalize_cell, row.cells)))


def _has_gap(*rows: Row) -> bool:
    return any(_count_filled(row) < len(row.cells) for row in rows)


def _is_short_header(row: Row, width: int) -> bool:
    return _count_filled(row) >= max(2, width / 2) and all(parse_amount(cell.strip()) is None for cell in row.cells)


def _is_lone_text(row: Row) -> bool:
    return _count_filled(row) == 1 and parse_amount(_get_first_text(row)) is None


def _find_end(rows: list[Row]) -> int:
    """The index after the last row that is not a labeled summary or a remark, such as the data's source."""

    def is_footer(row: Row) -> bool:
        if _is_lone_text(row) and _count_filled(rows[0]) > 1:
            is_misplaced = len(row.cells) == 1 or parse_amount(_get_first_text(rows[0])) is not None
            return is_misplaced or bool(_REMARK.match(_get_first_text(row)))
        return bool(_SUMMARY_LABEL.fullmatch(_get_first_text(row)))

    end = len(rows)
    while end > max(2, len(rows) - MARGIN) and is_footer(rows[end - 1]):
        end -= 1
    # A class can be called "average" too, but then the word recurs.
    counts = Counter(_get_first_text(row) for row in rows[-1000:])
    return end if all(counts[_get_first_text(row)] == 1 for row in rows[end:]) else len(rows)


def _describe_skipped(rows: list[Row], header: Row | None, data: list[Row]) -> list[str]:
    used = {row.number for row in data} | {header.number if header else 0}

    def locate_row(row: Row) -> str:
        if row.number < data[0].number:
            return "above the data"
        return "below the data" if row.number > data[-1].number else "where the header is repeated"

    groups = groupby((row for row in rows if row.number not in used), locate_row)
    return [describe_skipped_rows(list(skipped), location) for location, skipped in groups]


def describe_skipped_rows(rows: list[Row], location: str) -> str:
    first_words = normalize_cell(" ".join(rows[0].cells))
    return f"Skipped {format_rows([row.number for row in rows])} {location}: {quote_text(first_words)}."


def _get_first_text(row: Row) -> str:
    return next((cell.strip() for cell in row.cells if cell.strip()), "")


def _count_filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _has_unnamed_row_names(rows: list[Row], names: int) -> bool:
    """R writes a name before each row, and nothing above those names."""
    return (
        all(len(row.cells) == names + 1 for row in rows)
        and any(row.cells[-1].strip() for row in rows)
        and len({row.cells[0] for row in rows}) == len(rows) > 2
    )


def _make_rectangular(rows: list[Row], width: int, separator: str | None) -> list[str]:
    """Bring every row to `width` cells, in place, and return the notes on that."""
    short = []
    for number, cells in rows:
        if len(cells) == width:
            continue
        # Between spaces an empty cell leaves no trace, so nothing tells which value a short row lacks.
        if "".join(cells[width:]).strip() or separator == " ":
            raise InputError(
                f"Row {number} has {format_count(len(cells), 'value')}, but the table has "
                f"{format_count(width, 'column')}. Put quotes around a value that contains "
                f"{quote_text(separator or ',')}, and write NA for a missing one."
            )
        if len(cells) < width:
            short.append(number)
        cells[:] = cells[:width] + [""] * (width - len(cells))
    return [f"Too few values in {format_rows(short)}: the last columns count as missing."] if short else []
