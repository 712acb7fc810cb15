import random
from contextlib import suppress

import numpy as np
import pytest

from forest.data.inference.axes import infer_axes
from forest.data.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from forest.data.readers import read_table
from forest.data.selection import build_dataset, count_duplicate_rows, select_columns
from forest.errors import InputError

HEADER = "length,legs,kind\n"
BODY = "1.5,6,bee\n2.25,8,café spider\n0.5,6,bee\n3.5,,café spider\n1.75,6,bee\n"
CLEAN = HEADER + BODY
EXPECTED = {
    "length": [1.5, 2.25, 0.5, 3.5, 1.75],
    "legs": [6, 8, 6, None, 6],
    "kind": ["bee", "café spider", "bee", "café spider", "bee"],
}


def read_text(text):
    return read_table(text.encode())


def list_cells(column):
    values = [None if np.isnan(value) else value for value in column.values.tolist()]
    if column.categories is None:
        return values
    return [None if value is None else column.categories[int(value)] for value in values]


def list_contents(table):
    return {column.name: list_cells(column) for column in table.columns}


def read_single_column(values, separator="\t"):
    table = read_text(f"v{separator}w\n" + "".join(f"{value}{separator}1\n" for value in values))
    return list_cells(table.columns[0]), " ".join(table.notes)


SAME_TABLE = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "spaces around values": CLEAN.replace(",", " , "),
    "separator after each row": CLEAN.replace("\n", ",\n"),
    "empty rows": "\n" + HEADER + "  \n,,\n" + BODY + ",,\n\n",
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": "".join(f"| {line} |\n" for line in (HEADER + "---,---,---\n" + BODY).splitlines()).replace(",", "|"),
    "separate accents": CLEAN.replace("é", "e\u0301", 1),
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_file_variants_give_same_table(text):
    table = read_text(text)
    assert list_contents(table) == EXPECTED
    assert table.notes == ()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Garden survey\n\n" + CLEAN, "row 1 above the data: “Garden survey”"),
        ("Garden survey,,\nYear,2024,\n,,\n" + CLEAN, "rows 1 and 2 above"),
        ("Body,Body,Name\n" + CLEAN, "row 1 above"),
        (HEADER + "cm,pairs,\n" + BODY, "row 2 above"),
        (CLEAN + "Total,26,\n", "row 7 below"),
        (CLEAN + "\nSource: the garden\n", "row 8 below"),
        (CLEAN.replace("0.5,", HEADER + "0.5,"), "row 4 where the header is repeated"),
        (CLEAN.replace(",", ";").replace(".", ","), "decimal marks"),
        (CLEAN.replace("0.5,6,bee", "0.5,6,BEE."), "“BEE.” as “bee”"),
        (CLEAN.replace(",,", ",eight,"), "“eight” in row 5 counts as missing"),
        (CLEAN.replace(",,", ",NA,"), "“NA” counts as missing in “legs”"),
        (CLEAN.replace(",,", ",-,"), "“-” counts as missing in “legs”"),
        (CLEAN.replace(",,", ",?,").replace("café spider", '"café spider"').replace(",", "   "), "“?” counts"),
        (CLEAN.replace(",,", ",inf,"), "infinite in row 5"),
    ],
)
def test_normalization_adds_note(text, note):
    table = read_text(text)
    assert list_contents(table) == EXPECTED
    assert [note in sentence for sentence in table.notes] == [True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_encodings(encoding):
    assert list_contents(read_table(CLEAN.encode(encoding))) == EXPECTED


@pytest.mark.parametrize("label", ["<b>x</b>", "<=50K", "%{x}", "°C", "Æble 猫", "👩‍🔬", "none", "-", "Na"])
def test_labels_are_kept_as_typed(label):
    assert read_single_column([label, "b", label])[0] == [label, "b", label]


def test_escaped_formula_is_read_as_typed():
    assert read_single_column(["'=1+1", "'@home", "'tis"])[0] == ["=1+1", "@home", "'tis"]
    assert read_single_column(["'+1", "'-1", "0", "0"])[0] == ["+1", "-1", "0", "0"]


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["1,234.5", "2,000", "7"], [1234.5, 2000, 7]),
        (["1.234,5", "2.000", "7"], [1234.5, 2000, 7]),
        (["1\xa0234,5", "2 000", "7"], [1234.5, 2000, 7]),
        (["1.5", "2,5", "3.5"], [1.5, 2.5, 3.5]),
        (["$1,200.50", "-$3", "$4"], [1200.5, -3, 4]),
        (["12 kg", "3.5 kg", "4"], [12, 3.5, 4]),
        (["1e-3", "\N{MINUS SIGN}2", "3."], [0.001, -2, 3]),
        (["1e999", "1.7e308", "None"], [None, 1.7e308, None]),
        (["1_1", "1_2", "1_1"], ["1_1", "1_2", "1_1"]),
        (["1st", "2nd", "3rd"], ["1st", "2nd", "3rd"]),
    ],
)
def test_formatted_numbers(written, values):
    assert read_single_column(written)[0] == values


def test_ambiguous_comma_follows_separator_and_adds_note():
    assert read_single_column(["1,234", "5,678"], ";") == (
        [1.234, 5.678],
        "In “v”, “1,234” was read as 1.234. If that is wrong, set the decimal mark to point.",
    )
    assert read_single_column(["1,234", "5,678"]) == (
        [1234, 5678],
        "In “v”, “1,234” was read as 1234. If that is wrong, set the decimal mark to comma.",
    )


def test_word_recurring_among_few_numbers_is_category():
    values, notes = read_single_column(["0", "1", "2", "3+"] * 5)
    assert values[:4] == ["0", "1", "2", "3+"]
    assert "“3+” in rows 5, 9" in notes


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("5.1,3.5,a\n4.9,3.0,b", ["Column 1", "Column 2", "Column 3"], 2),
        ("p,x,s\ne,x,y\np,b,s\ne,b,?\n", ["Column 1", "Column 2", "Column 3"], 4),
        ("1,,\n4,5,6\n7,8,9\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("7,4;0,7\n7,8;0,88\n", ["Column 1", "Column 2"], 2),
        ('18.0   8  3504.\t"a b"\n15.0   6  ?\t"c d"\n', ["Column 1", "Column 2", "Column 3", "Column 4"], 2),
        ("sky,play\nsun,yes\nrain,no\nsun,yes\n", ["sky", "play"], 3),
        ("x,X,,x\n1,2,3,4\n5,6,7,8\n", ["x", "X (2)", "Column 3", "x (3)"], 2),
        (",x,y\n0,2,a\n1,6,b\n", ["Column 1", "x", "y"], 2),
        ("x y\nr1 2 3\nr2 4 5\nr3 6 7\n", ["Column 1", "x", "y"], 3),
        ("0,1,2\n" + "0.5,1.5,7\n" * 12, ["0", "1", "2"], 12),
        ("full name,age\nAn Ant,1\nA Bee,2\nA Cat,\n", ["full name", "age"], 3),
        ("grade,x\ngood,1\ngood,2\naverage,3\naverage,4\n", ["grade", "x"], 4),
        ('text,x\n"two\nlines, one cell",1\nb,2\n', ["text", "x"], 2),
    ],
)
def test_header_and_rows(text, names, rows):
    table = read_text(text)
    assert [column.name for column in table.columns] == names
    assert len(table.columns[0].values) == rows


def test_short_row_is_kept_with_note():
    table = read_text(CLEAN.replace("0.5,6,bee", "0.5,6"))
    assert list_cells(table.columns[2])[2] is None
    assert "row 4" in table.notes[0]


def test_uninformative_columns_are_excluded():
    rows = (f"{i},{900 + 7 * i},Guest {i},2024-01-{i % 9 + 1:02},x,,{i * i},{'x' * (i % 2)}\n" for i in range(40))
    table = read_text("n,PatientID,guest,seen,site,spare,dose,ticked\n" + "".join(rows))
    assert [column.exclusion_reason for column in table.columns] == [
        "row numbers",
        "IDs",
        "names or free text",
        "dates or times",
        "the same in every row",
        "empty",
        None,
        None,
    ]


REFUSED = {
    "empty": b" \n\n",
    "no rows": HEADER.encode(),
    "Row 4 has 4 values, but the table has 3 columns": CLEAN.replace("0.5", "0,5").encode(),
    "Row 3 has 2 values": b"a b c\n1 2 3\n4 5\n6 7 8\n",
    "Row 2 has a quote": CLEAN.replace("bee", '"bee', 1).encode(),
    "not look like a table": b'[{"a": 1, "b": 2}]',
    "Save it as CSV": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "20 MB": bytes(MAX_BYTES + 1),
    "100,000 rows": b"a,b\n" + b"1,2\n" * (MAX_ROWS + 1),
    "200 columns": (b"1," * MAX_COLUMNS + b"1\n") * 2,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_errors_name_their_cause(cause):
    with pytest.raises(InputError, match=cause):
        read_table(REFUSED[cause])


def test_table_at_limits_is_read():
    assert len(read_text("a,b\n" + "1,2\n" * MAX_ROWS).columns[0].values) == MAX_ROWS
    assert len(read_text(("1," * MAX_COLUMNS + "\n") * 2).columns) == MAX_COLUMNS


def corrupt_file(rng):
    pieces = [*b",;\t|\"' \n\r.-e019\x00\xff", b"NA", b"1e308", b"-1e308", b"Total", b"'=", "²٣\xa0".encode()]
    content = bytearray(rng.choice(list(SAME_TABLE.values())).encode())
    for _ in range(rng.randrange(1, 12)):
        start, piece = rng.randrange(len(content) + 1), rng.choice(pieces)
        content[start : start + rng.choice([0, 0, 1, 3, 40])] = [piece] if isinstance(piece, int) else piece
    return bytes(content)


def test_corrupted_files_give_valid_table_or_error():
    rng = random.Random(0)
    trained = 0
    for _ in range(600):
        with suppress(InputError):
            table = read_table(corrupt_file(rng))
            assert len({len(column.values) for column in table.columns}) == 1
            assert len({column.name for column in table.columns}) == len(table.columns)
            assert not any(np.isinf(column.values).any() for column in table.columns)
            data = build_dataset(table, select_columns(table))
            assert infer_axes(data)[0] < len(data.features)
            assert count_duplicate_rows(data) < data.row_count
            trained += 1
    assert trained > 100
