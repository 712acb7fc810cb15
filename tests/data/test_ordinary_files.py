"""Files as people save them give the same data set as clean ones."""

import io
import re

import numpy as np
import openpyxl
import pytest

from forest.data.options import ReadError, ReadOptions
from forest.data.readers import read_table
from forest.data.selection import build_dataset, select_columns
from forest.errors import InputError
from tests.data.test_workbook import make_xlsx

ROW_COUNT = 36
rng = np.random.default_rng(3)
AREAS = rng.integers(30, 140, ROW_COUNT).tolist()
FLOORS = rng.integers(1, 6, ROW_COUNT).tolist()
RENTS = [area * 13 + floor for area, floor in zip(AREAS, FLOORS, strict=True)]
KINDS = ["house" if area > 80 else "flat" for area in AREAS]
NUMERIC_ROWS = [list(row) for row in zip(AREAS, FLOORS, RENTS, strict=True)]
CLASS_ROWS = [list(row) for row in zip(AREAS, FLOORS, KINDS, strict=True)]


def make_text(*rows, separator=";"):
    return "\n".join(separator.join(map(str, row)) for row in rows).encode()


def make_columns(**columns):
    return make_text(columns, *zip(*columns.values(), strict=True))


def load_dataset(content, **options):
    table = read_table(content, ReadOptions(**options))
    return build_dataset(table, select_columns(table))


def list_rows(dataset):
    columns = [*dataset.features, dataset.target]
    cells = [[c.categories[int(value)] if c.categories else value for value in c.values] for c in columns]
    return [list(row) for row in zip(*cells, strict=True)]


def list_names(dataset):
    return [column.name for column in (*dataset.features, dataset.target)]


@pytest.mark.parametrize(
    "format_rent",
    [
        lambda rent: f"{rent:,}".replace(",", "."),
        lambda rent: "R$ " + f"{rent:,}".replace(",", ".") + ",00",
        lambda rent: f"USD {rent}",
        lambda rent: "CHF " + f"{rent:,}".replace(",", "'"),
        lambda rent: f"{rent} ₽",
        lambda rent: f"{rent} m²",
    ],
    ids=["thousands-points", "real", "code", "apostrophe", "ruble", "unit"],
)
def test_formatted_amounts_are_numbers(format_rent):
    dataset = load_dataset(make_columns(area=AREAS, floor=FLOORS, rent=map(format_rent, RENTS)))
    assert list_rows(dataset) == NUMERIC_ROWS


def test_thousands_points_survive_conversion_to_commas():
    rows = [[area, floor, f"{rent:,}".replace(",", ".")] for area, floor, rent in NUMERIC_ROWS]
    assert list_rows(load_dataset(make_text(["area", "floor", "rent"], *rows, separator=","))) == NUMERIC_ROWS


def test_parentheses_are_negative():
    margins = [rent - 1000 for rent in RENTS]
    cells = [f"({-margin:.2f})" if margin < 0 else f"{margin:.2f}" for margin in margins]
    assert min(margins) < 0
    assert load_dataset(make_columns(area=AREAS, margin=cells)).target.values.tolist() == margins


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Booking Number", range(7001, 7001 + ROW_COUNT)),
        ("entry", [number for number in range(1, ROW_COUNT + 2) if number != 9]),
        ("when", [f"{row % 28 + 1:02}-Mar-24" for row in range(ROW_COUNT)]),
        ("when", [f"{row % 6 + 6}:{row % 2 * 30:02}" for row in range(ROW_COUNT)]),
        ("when", [f"2024年3月{row % 9 + 1}日" for row in range(ROW_COUNT)]),
    ],
)
def test_identifiers_and_dates_are_excluded(name, cells):
    content = make_columns(**{name: cells}, area=AREAS, floor=FLOORS, kind=KINDS)
    assert list_rows(load_dataset(content)) == CLASS_ROWS


@pytest.mark.parametrize(("spellings", "category_count"), [(["BB", "Bb", "bb"], 3), (["Yes", "yes", "YES", "No"], 2)])
def test_letter_case_merges_words_but_not_codes(spellings, category_count):
    table = read_table(make_columns(value=spellings * (ROW_COUNT // len(spellings)), kind=KINDS))
    assert len(table.columns[0].categories) == category_count


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (make_text([650, 700, "kind"], *CLASS_ROWS), ["650", "700", "kind"]),
        (make_text(["area", "floor", "kind"], "ccd", ["", "", "class"], *CLASS_ROWS, separator="\t"), None),
        (make_xlsx(a=[["Lettings", "Office:", "North"], [], ["area", "floor", "kind"], *CLASS_ROWS]), None),
        (
            make_xlsx(
                a=[["area", "floor", "kind", None, "Count", 36], [*CLASS_ROWS[0], None, "Max", 139], *CLASS_ROWS[1:]]
            ),
            None,
        ),
        (
            make_xlsx(
                notes=[["Read me"], *[[]] * 90, [None] * 20 + ["end"]], data=[["area", "floor", "kind"], *CLASS_ROWS]
            ),
            None,
        ),
        (make_text(["area", "floor", "kind"], *CLASS_ROWS, [], ["kind", "count"], ["flat", 20], ["house", 16]), None),
    ],
    ids=["numeric-header", "three-line-header", "wide-title", "side-summary", "sparse-sheet", "second-table"],
)
def test_table_is_found_among_other_cells(content, names):
    dataset = load_dataset(content)
    assert (list_names(dataset), list_rows(dataset)) == (names or ["area", "floor", "kind"], CLASS_ROWS)


def test_unlabeled_total_row_is_skipped_with_note():
    table = read_table(make_xlsx(a=[["area", "floor", "rent"], *NUMERIC_ROWS, [sum(AREAS), sum(FLOORS), sum(RENTS)]]))
    assert table.columns[2].values.tolist() == RENTS
    assert f"row {ROW_COUNT + 2}" in " ".join(table.notes)


def test_merged_label_cells_fill_their_rows():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["area", "kind"], *([area, None] for area in AREAS[:12])]:
        book.active.append(row)
    for first_row, kind in [(2, "flat"), (8, "house")]:
        book.active[f"B{first_row}"] = kind
        book.active.merge_cells(f"B{first_row}:B{first_row + 5}")
    book.save(file)
    assert [row[1] for row in list_rows(load_dataset(file.getvalue()))] == ["flat"] * 6 + ["house"] * 6


def test_headerless_label_follows_identifier():
    identifiers = rng.choice(9_000_000, ROW_COUNT, replace=False) + 1_000_000
    rows = [
        [key, kind, area / 7, floor / 3, rent / 9]
        for key, kind, (area, floor, rent) in zip(identifiers, KINDS, NUMERIC_ROWS, strict=True)
    ]
    assert list_names(load_dataset(make_text(*rows))) == ["Column 3", "Column 4", "Column 5", "Column 2"]


ARFF_HEADER = b"""% Homes, by size, and floor
@RELATION homes
@attribute 'floor area' numeric
@attribute floor integer
@attribute kind {flat,house}
@data
"""


def test_arff_is_read():
    dataset = load_dataset(ARFF_HEADER + make_text(*CLASS_ROWS, separator=","))
    assert (list_names(dataset), list_rows(dataset)) == (["floor area", "floor", "kind"], CLASS_ROWS)


@pytest.mark.parametrize(("line", "cause"), [(b"1,2,castle", "castle not found"), (b"1,2", "Bad @DATA instance")])
def test_arff_error_names_its_cause(line, cause):
    with pytest.raises(InputError, match=cause) as error:
        read_table(ARFF_HEADER + line)
    assert not re.search("%|-1", str(error.value))


@pytest.mark.parametrize(("encoding", "name"), [("gbk", "房屋类型"), ("shift_jis", "住宅の種類"), ("cp1251", "жильё")])
def test_legacy_encoding_is_named_as_cause_and_can_be_set(encoding, name):
    content = make_text(["area", "floor", name], *CLASS_ROWS).decode().encode(encoding)
    with pytest.raises(ReadError, match="encoding"):
        read_table(content)
    assert load_dataset(content, encoding=encoding).target.name == name


@pytest.mark.parametrize(("cells", "marker"), [(["EU", "NA", "APAC"], "NA"), ([4, "-", 7], "-")])
def test_missing_marker_gets_note(cells, marker):
    table = read_table(make_columns(value=cells * 12, kind=KINDS))
    assert np.isnan(table.columns[0].values).sum() == 12
    assert [note for note in table.notes if marker in note and "missing" in note]


def test_options_override_sheet_header_and_decimal_mark():
    book = make_xlsx(large=[["area", "floor", "kind"], *CLASS_ROWS], small=[["a", "b"], [1, "u"], [2, "v"]])
    assert list_names(load_dataset(book, sheet="small")) == list_names(load_dataset(book, sheet="2")) == ["a", "b"]
    text = make_text([1, 2], ["1.250", 5], ["2.500", 7], ["3.125", 4])
    assert [column.name for column in read_table(text, ReadOptions(header_row=1)).columns] == ["1", "2"]
    for decimal, expected in [("point", [1, 1.25, 2.5, 3.125]), ("comma", [1, 1250, 2500, 3125])]:
        assert read_table(text, ReadOptions(header_row=0, decimal=decimal)).columns[0].values.tolist() == expected
