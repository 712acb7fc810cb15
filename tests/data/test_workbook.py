import datetime
import io
import random
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

from forest.data.limits import MAX_UNPACKED_BYTES, MEGABYTE
from forest.data.readers import read_table
from forest.errors import InputError

ROWS = [["size", "seen", "kind"], [1.234, datetime.date(2024, 1, 2), 1], [2, datetime.date(2024, 3, 4), "b"]]


def make_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def make_ods(*rows):
    """Each row is (times repeated, its cells as XML)."""
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>' for times, cells in rows
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{body}</table:table>')
    return file.getvalue()


def make_ods_number(value):
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


@pytest.mark.parametrize("platform", [sys.platform, "emscripten"])
def test_largest_sheet_is_read(platform, monkeypatch):
    content = make_xlsx(About=[["Read me"]], Data=[["Survey"], [], *([None, *row] for row in ROWS)])
    monkeypatch.setattr(sys, "platform", platform)
    table = read_table(content)
    size, seen, kind = table.columns
    assert (size.name, size.values.tolist()) == ("size", [1.234, 2])
    assert seen.exclusion_reason == "dates or times"
    assert kind.categories == ("1", "b")
    assert "“Data”" in table.notes[0]
    assert "row 1 above" in table.notes[1]


def test_error_cell_is_missing():
    table = read_table(make_xlsx(Data=[["a", "b"], [1, 2], ["#DIV/0!", 3]]))
    np.testing.assert_array_equal(table.columns[0].values, [1, np.nan])


def test_opendocument():
    table = read_table(make_ods((2, make_ods_number(1.5) + make_ods_number(7))))
    assert [column.values.tolist() for column in table.columns] == [[1.5, 1.5], [7, 7]]


def test_empty_workbook_is_rejected():
    with pytest.raises(InputError, match="empty"):
        read_table(make_xlsx(Data=[]))


def test_distant_cell_is_located_in_error():
    with pytest.raises(InputError, match=r"row 4 and column 702.*200 columns"):
        read_table(make_xlsx(Data=[*ROWS, {"ZZ": 1}]))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps the reader's memory")
def test_tiny_workbook_cannot_exhaust_memory():
    gap = '<table:table-cell table:number-columns-repeated="1000"/>'
    content = make_ods((1, make_ods_number(1)), (90_000, "<table:table-cell/>"), (1, gap + make_ods_number(2)))
    with pytest.raises(InputError, match="far outside"):
        read_table(content)


def test_uncompressed_size_is_limited():
    file = io.BytesIO()
    archive = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("sheet.xml", "w") as member:
        for _ in range(MAX_UNPACKED_BYTES // MEGABYTE + 1):
            member.write(bytes(MEGABYTE))
    with pytest.raises(InputError, match="100 MB"):
        read_table(file.getvalue())


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"], ids=["zip", "xls"])
def test_damaged_workbook_raises_error(start):
    with pytest.raises(InputError, match="damaged"):
        read_table(start + random.Random(0).randbytes(2000))
