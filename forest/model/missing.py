"""What counts as a missing value, in a file and in Python alike."""

from typing import Any

import numpy as np

MISSING_MARKERS = frozenset(
    {"", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
# Among words these can be real categories: an odor of "none", a test that came out "-".
_MISSING_NUMBER_MARKERS = frozenset(
    {marker.casefold() for marker in MISSING_MARKERS}
    | {"-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "..", "none", "missing", "n.a."}
)


def is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip() in MISSING_MARKERS
    # NaN, NaT, pandas' NA and numpy's masked constant are the values for which `value == value` is not True.
    return value is None or not ((is_equal := value == value) is True or is_equal is np.True_)


def is_missing_number(value: Any) -> bool:
    """Whether `value` is missing in a column of numbers."""
    return value.strip().casefold() in _MISSING_NUMBER_MARKERS if isinstance(value, str) else is_missing(value)


def is_missing_label(value: Any) -> bool:
    """Whether a class label from Python is missing. Unlike a file, Python has None, so "NA" can name a class."""
    return not value.strip() if isinstance(value, str) else is_missing(value)
