"""Categories match by value, and values are missing by the same rule as in a file."""

import numpy as np
import pandas as pd
import pytest

from forest import RandomForestClassifier, RandomForestRegressor
from forest.model.encoding import FeatureEncoder

RNG = np.random.default_rng(0)
NUMBERS = RNG.normal(size=400)


@pytest.mark.parametrize(
    "X_new",
    [
        pd.DataFrame({"k": pd.Categorical([1, 2, 3, None])}),
        pd.DataFrame({"k": [1, 2, 3, None]}),
        pd.DataFrame({"k": pd.array([1, 2, 3, None], dtype="Int64")}),
        np.array([[1], [2], [3], [np.nan]]),
        [["1"], ["2.0"], ["3"], ["?"]],
    ],
)
@pytest.mark.parametrize("categories", [[1, 2, 3], [1.0, 2.0, 3.0], [1, 2, 3, None]])
def test_numeric_categories_match_by_value(categories, X_new):
    frame = pd.DataFrame({"k": pd.Categorical(categories * 20)})
    model = RandomForestClassifier().fit(frame, frame["k"] == 2)
    assert model.predict(X_new).tolist() == [False, True, False, False]
    assert model.score(frame.to_numpy(), frame["k"] == 2) == 1


def test_text_codes_that_spell_the_same_number_stay_distinct():
    model = RandomForestClassifier().fit([["01"], ["1"], ["x"]] * 10, [0, 1, 0] * 10)
    assert model.encoder_.transform([["01"], ["1"], ["001"]]).columns.tolist() == [[0, 1, -1]]


@pytest.mark.parametrize("marker", ["", " ", "?", "NA", "n/a", "#DIV/0!", "-", "None", pd.NA])
@pytest.mark.parametrize("convert", [float, str])
def test_missing_marker_among_numbers_is_nan(marker, convert):
    X, X_with_nan = ([[first], *([convert(value)] for value in NUMBERS[1:])] for first in (marker, np.nan))
    model, expected = (RandomForestClassifier().fit(rows, NUMBERS > 0) for rows in (X, X_with_nan))
    assert model.encoder_.categories == (None,)
    assert np.array_equal(model.predict_proba(X), expected.predict_proba(X_with_nan))


@pytest.mark.parametrize(
    ("values", "categories"), [(["a", "?", "", "none", "NA"], ("a", "none")), (["-", "none"], ("-", "none"))]
)
def test_missing_markers_among_words(values, categories):
    model = RandomForestClassifier(1).fit([[value] for value in values], range(len(values)))
    assert model.encoder_.categories == (categories,)


@pytest.mark.parametrize("dtype", [float, int, str])
def test_masked_values_are_missing(dtype):
    X = np.ma.masked_array(np.array([[1], [2], [1], [2]] * 5).astype(dtype), mask=[[0], [0], [1], [1]] * 5)
    assert RandomForestClassifier().fit(X, list("aabb") * 5).predict([[1], [None]]).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("estimator", "y"),
    [
        (RandomForestClassifier, ["a", "b", np.nan, "a"]),
        (RandomForestClassifier, np.array(["a", "b", "", "a"])),
        (RandomForestClassifier, pd.Series(["a", "b", None, "a"], dtype="string")),
        (RandomForestClassifier, np.ma.masked_equal([0, 1, 9, 0], 9)),
        (RandomForestRegressor, [1.5, 2, "?", 3]),
        (RandomForestRegressor, np.ma.masked_equal([0.5, 1, 9, 0], 9)),
    ],
)
def test_missing_label_raises_error_with_its_index(estimator, y):
    with pytest.raises(ValueError, match="missing at index 2"):
        estimator().fit([[0], [1], [2], [3]], y)


def test_class_may_be_named_na():
    assert RandomForestClassifier().fit([[0], [1]], ["NA", "EU"]).classes_.tolist() == ["EU", "NA"]


@pytest.mark.parametrize("fitted_values", [[None, None], [1, 2]])
def test_text_in_numeric_column_at_prediction_names_column_and_value(fitted_values):
    model = RandomForestClassifier().fit(pd.DataFrame({"a": [0, 1], "note": fitted_values}), [0, 1])
    with pytest.raises(ValueError, match=r"Column 'note'.*'late'"):
        model.predict(pd.DataFrame({"a": [0], "note": ["late"]}))


@pytest.mark.parametrize("unit", ["D", "ns"])
def test_dates_are_rejected(unit):
    with pytest.raises(ValueError, match="Dates"):
        RandomForestClassifier().fit(np.array([["2024-01-01"], ["2024-02-01"]], f"datetime64[{unit}]"), [0, 1])


@pytest.mark.parametrize("dtype", [str, object])
def test_known_unknown_and_missing_strings_get_their_codes(dtype):
    encoder = FeatureEncoder.fit([["b"], ["dd"], ["?"], ["B"]])
    column = np.array(["dd", "b", "B", "A", "c", "d", "ddd", "?", ""], dtype)
    codes = encoder.transform(column[:, None]).columns[0]
    np.testing.assert_array_equal(codes, [2, 1, 0, -1, -1, -1, -1, np.nan, np.nan])
