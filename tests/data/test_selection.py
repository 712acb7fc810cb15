import numpy as np
import pytest

from forest.data.inference.axes import infer_axes
from forest.data.readers import read_table
from forest.data.selection import ColumnSelection, build_dataset, count_duplicate_rows, find_column, select_columns
from forest.errors import InputError

ROWS = 120
rng = np.random.default_rng(0)
A, B, C = rng.random((3, ROWS)).round(3)
WORDS = np.where(A > 0.5, "high", "low")
COLORS = rng.choice(["red", "green", "blue"], ROWS)
GRADES = (A * 5).astype(int) + 3
CODES = rng.integers(1, 4, ROWS)
NAMES = [f"thing {row}" for row in range(ROWS)]


def make_table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return read_table("\n".join(",".join(map(str, row)) for row in rows).encode())


def make_dataset(text, **choices):
    table = read_table(text.encode())
    return build_dataset(table, select_columns(table, **choices))


@pytest.mark.parametrize(
    ("columns", "label", "is_regression"),
    [
        ({"a": A, "b": B, "c": WORDS}, "c", False),
        ({"a": A, "b": B, "c": GRADES}, "c", False),
        ({"a": COLORS, "b": B, "c": C}, "c", True),
        ({"a": A, "b": B, "c": (C * 1000).astype(int)}, "c", True),
        ({"a": A, "Target": B, "c": WORDS}, "Target", True),
        ({"a": A, "digit": np.arange(ROWS) % 20}, "digit", False),
        ({"survived": CODES % 2, "class": COLORS, "port": WORDS}, "survived", False),
        ({"x": A, "y": B, "colour": COLORS}, "colour", False),
        ({"y": A, "x1": B, "x2": C}, "y", True),
        ({"a": A, "SalePrice": B, "c": C}, "SalePrice", True),
        ({"a": A, "price": B, "c": COLORS}, "c", False),
        ({"a": A, "b": COLORS, "year": CODES + 2000}, "b", False),
        ({"a": A, "b": B, "c": CODES, "notes": NAMES}, "c", False),
        ({"a": A, "b": B, "c": CODES, "model": NAMES}, "a", True),
        ({"a": WORDS, "b": GRADES, "c": COLORS}, "a", False),
        ({"a": COLORS, "b": GRADES, "c": WORDS}, "c", False),
        ({"a": WORDS, "b": A, "c": C}, "a", False),
    ],
)
def test_target_and_task_are_inferred(columns, label, is_regression):
    table = make_table(**columns)
    selection = select_columns(table)
    assert (table.columns[selection.target].name, selection.is_regression) == (label, is_regression)


def test_excluded_columns_are_used_only_when_requested():
    table = make_table(id=range(ROWS), name=NAMES, a=A, kind=WORDS)
    assert select_columns(table) == ColumnSelection(3, False, (2,))
    assert select_columns(table, target=2) == ColumnSelection(2, True, (3,))
    assert select_columns(table, features=[1, 3, 1, 0]).features == (1, 0)


def test_row_number_column_is_used_if_it_is_the_only_feature():
    assert select_columns(make_table(x=range(ROWS), y=A)) == ColumnSelection(1, True, (0,))


def test_find_column_by_name_or_number():
    table = make_table(Size=A, kind=WORDS)
    assert [find_column(table, text) for text in (" size", "KIND", "1", "2")] == [0, 1, 0, 1]
    for text in ("0", "3", "weight"):
        with pytest.raises(InputError, match="1 “Size” and 2 “kind”"):
            find_column(table, text)


def test_numeric_classes_are_in_numeric_order():
    data = make_dataset("x,label\n1,100\n2,99\n3,-1\n4,0.5\n", is_regression=False)
    assert data.classes == ("-1", "0.5", "99", "100")
    assert data.target.values.tolist() == [3, 2, 0, 1]


def test_only_missing_target_drops_row():
    data = make_dataset("x,label\n1,a\n2,\n,b\n4,NA\n")
    np.testing.assert_array_equal(data.matrix, [[1], [np.nan]])
    assert data.notes == ("Left out 2 rows with no value for “label”.",)


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        ("x,c\n1,a\n2,a\n", {"target": 1}, "second class"),
        ("x,c\n1,\n2,\n", {"target": 1}, "empty in every row"),
        ("c\na\nb\n", {}, "Add a second column"),
        ("x,c\n1,a\n1,b\n", {}, "“x” .the same in every row"),
        ("x,c\n1,a\n2,b\n", {"features": []}, "Choose at least one"),
        ("x,c\n1,a\n2,b\n", {"is_regression": True}, "Regression needs numbers"),
        ("x,c\n1,a\n2,b\n", {"target": 2}, "no column 3"),
        ("x,c\n1,a\n2,b\n", {"features": [-1]}, "no column 0"),
        ("".join(f"{a},{b}\n" for a, b in zip(A, B, strict=True)), {"is_regression": False}, "30 classes"),
    ],
)
def test_invalid_selection_raises_error_with_advice(text, choices, message):
    with pytest.raises(InputError, match=message):
        make_dataset(text, **choices)


def infer_axis_names(**columns):
    table = make_table(**columns)
    return infer_axes(build_dataset(table, select_columns(table)))


def test_axes_are_most_predictive_pair():
    assert infer_axis_names(c=C, a=A, colour=COLORS, b=B, target=(A > 0.5) ^ (B > 0.5)) == (1, 3)
    assert infer_axis_names(c=C, a=A, b=B, target=(A + B) * 4e149) == (1, 2)
    assert infer_axis_names(a=A, target=WORDS) == (0, None)


def test_axes_avoid_missing_values_and_categories():
    gappy = np.where(C > 0.5, A, np.nan)
    assert infer_axis_names(gappy=gappy, word=WORDS, a=A, b=B, target=A + B > 1) == (2, 3)


def test_duplicate_rows_match_in_missing_values_and_target():
    assert count_duplicate_rows(make_dataset("x,z,label\n0,,a\n-0,NA,a\n0,,b\n1,2,b\n1,2,b\n1,2,b\n")) == 3


ANSWERS = rng.integers(1, 6, (3, ROWS))
CROSSED = np.where((A > 0.5) ^ (B > 0.5), "odd", "even")


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ([CROSSED, A, B], 0),
        ([CODES, A, B, C], 0),
        ([COLORS, *ANSWERS], 0),
        ([*ANSWERS, COLORS], 3),
        ([COLORS, A, B, (C * 1000).astype(int)], 3),
        ([COLORS, *ANSWERS % 2], 3),
    ],
)
def test_headerless_target_is_the_distinct_column(columns, label):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    assert select_columns(read_table("\n".join(rows).encode())).target == label
