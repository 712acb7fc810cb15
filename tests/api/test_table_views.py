"""Axes and noise features change the view of a table, not its training columns, its rows or a custom sample."""

import numpy as np
import pytest

from tests.support.api import create_context, fetch_json

PEOPLE = "\n".join(
    ["Passengers", "name,age,fare,survived"]
    + [f"person {row} x,{'' if row == 1 else 20 + row * 7 % 40},{row * 13 % 50}.5,{row % 2}" for row in range(60)]
).encode()


def test_axis_adds_no_training_column():
    data = fetch_json("forest", PEOPLE, dataset="file", x=1)["data"]
    assert data["table"]["used"] == sorted(data["table"]["axes"]) == [2, 3]
    assert "cannot be an axis" in " ".join(data["notes"])


def test_row_numbers_are_those_of_the_spreadsheet():
    assert fetch_json("forest", PEOPLE, dataset="file", label=2)["data"]["row_numbers"][:3] == [3, 5, 6]


def test_noise_features_keep_the_slice_row():
    rows = [fetch_json("forest", dataset="mushrooms", trees=2, useless=flag)["slice_row"] for flag in (0, 1)]
    assert rows[0] == rows[1]


@pytest.mark.parametrize("feature_count", [3, 10])
@pytest.mark.parametrize("useless", [0, 1])
def test_custom_sample_keeps_its_columns_when_only_the_axes_are_trained_on(feature_count, useless):
    values = np.random.default_rng(0).random((30, feature_count)).round(3)
    header = ",".join([*(f"f{index}" for index in range(feature_count)), "class"])
    content = "\n".join([header, *(",".join([*map(str, row), "ab"[int(row[0] > 0.5)]]) for row in values)]).encode()
    described = fetch_json("form", content, dataset="file", point=4)["case_values"]
    case = ",".join("" if value is None else str(value) for value in described)
    fields = fetch_json("form", content, dataset="file", case=case, train="axes", x=3, y=1, useless=useless)["fields"]
    assert [(field["name"], field["value"]) for field in fields[:2]] == [("f2", values[3, 2]), ("f0", values[3, 0])]


def test_case_with_a_value_for_each_axis_is_in_axis_order():
    context = create_context(dataset="iris", train="axes", x=4, y=1, case="0.5,6")
    assert context.custom_sample.tolist() == [0.5, 6]
