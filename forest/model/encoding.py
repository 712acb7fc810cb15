"""Encoding arrays, sparse matrices, lists of rows and data frames as a feature matrix."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from forest.model.arrays import BoolArray, FloatArray
from forest.model.features import FeatureMatrix
from forest.model.missing import is_missing, is_missing_number

_UNKNOWN_CODE = -1.0  # equal to no category's code, so it goes right at every categorical split


@dataclass(frozen=True)
class FeatureEncoder:
    names: tuple[Any, ...] | None  # a data frame's column names
    categories: tuple[tuple[Any, ...] | None, ...]  # per column: its values, sorted as text; None for numbers

    @classmethod
    def fit(cls, X: Any) -> "FeatureEncoder":
        """Text is categorical unless all of it parses as numbers. A data frame's category columns always are."""
        names = tuple(X.columns) if hasattr(X, "columns") else None
        return cls(names, tuple(_infer_categories(column) for column in split_columns(X, names)))

    def transform(self, X: Any, model_name: str = "the model") -> FeatureMatrix:
        columns, n_features = split_columns(X, self.names), len(self.categories)
        if len(columns) != n_features:
            raise ValueError(
                f"X has {len(columns)} features, but {model_name} is expecting {n_features} features as input."
            )
        encoded = np.empty((n_features, len(columns[0])))
        for index, (column, categories) in enumerate(zip(columns, self.categories, strict=True)):
            try:
                encoded[index] = (
                    encode_numbers(column) if categories is None else _encode_categories(column, categories)
                )
            except (TypeError, ValueError) as error:
                name = self.names[index] if self.names else index
                raise ValueError(f"Column {name!r} of X does not have the type that it had in fit: {error}") from None
        if np.isinf(encoded).any():
            raise ValueError("X contains infinity. Use NaN for a missing value.")
        return FeatureMatrix(encoded.T, np.array([categories is not None for categories in self.categories]))


def split_columns(X: Any, names: tuple[Any, ...] | None = None) -> list[Any]:
    """The columns of `X`, with their own types. A data frame's are selected by `names`, if given."""
    if hasattr(X, "columns"):
        if len(set(X.columns)) < len(X.columns):
            raise ValueError("X has duplicate column names. Rename one.")
        if absent := [name for name in names or () if name not in X.columns]:
            raise ValueError(f"X lacks columns that the model was fitted with: {absent}.")
        shape, columns = X.shape, [X[name] for name in names or X.columns]
    else:
        array = convert_to_array(X)
        shape, columns = array.shape, list(array.T) if array.ndim == 2 else []
    if len(shape) != 2:
        raise ValueError(f"X must have shape (n_samples, n_features), got {shape}. Reshape your data.")
    if 0 in shape:
        axis = "feature" if shape[0] else "sample"
        raise ValueError(f"X has 0 {axis}(s) (shape={shape}) while a minimum of 1 is required.")
    return columns


def convert_to_array(values: Any) -> np.ndarray:
    """A dense array with NaN where `values` is masked. Lists keep the type of each element."""
    if hasattr(values, "toarray"):
        return np.asarray(values.toarray())
    if np.ma.is_masked(values):
        return np.where(values.mask, np.nan, values.data if values.dtype.kind == "f" else values.data.astype(object))
    return np.asarray(values, dtype=None if hasattr(values, "__array__") else object)


def encode_numbers(column: Any) -> FloatArray:
    """NaN where a value is missing. Raises ValueError for other text, and TypeError for other types."""
    array = np.asarray(column)
    if array.dtype.kind in "biuf":
        return array.astype(np.float64)
    if array.dtype.kind in "cmM":
        raise TypeError(f"its dtype is {array.dtype}")
    return np.array([np.nan if is_missing_number(value) else float(value) for value in array.tolist()])


def _infer_categories(column: Any) -> tuple[Any, ...] | None:
    if str(column.dtype) != "category":
        try:
            encode_numbers(np.asarray(column)[:1])  # text usually fails on its first value
            numbers = encode_numbers(column)
        except ValueError:
            pass
        except TypeError as error:
            kind = "Complex data" if np.iscomplexobj(column) else "Dates and other objects are"
            raise ValueError(f"{kind} not supported: X must contain real numbers or strings ({error}).") from None
        else:
            # Without a single number, "none" and "-" are categories.
            if not np.isnan(numbers).all() or all(map(is_missing, _list_values(column))):
                return None
    by_text = {str(value): value for value in dict.fromkeys(_list_values(column)) if not is_missing(value)}
    return tuple(by_text[text] for text in sorted(by_text))


def _encode_categories(column: Any, categories: tuple[Any, ...]) -> FloatArray:
    codes = np.empty(len(column))
    unmatched: BoolArray | slice = slice(None)
    # numpy finds exact matches in a string array without creating a Python string for each element.
    if isinstance(column, np.ndarray) and column.dtype.kind == "U" and set(map(type, categories)) == {str}:
        known = np.array(categories)
        index = known.searchsorted(column)
        codes[:], unmatched = index, known.take(index, mode="clip") != column
        column = column[unmatched]
    values = _list_values(column)
    codes[unmatched] = np.fromiter(map(_CategoryCodes(categories).__getitem__, values), np.float64, len(values))
    return codes


class _CategoryCodes(dict[Any, float]):
    """Each value's code. Categories match by value, so 2 is 2.0; and a number matches text that spells it."""

    def __init__(self, categories: tuple[Any, ...]) -> None:
        super().__init__((category, float(code)) for code, category in enumerate(categories))
        self._by_text = {str(category): code for category, code in self.items()}
        self._by_number = {(isinstance(value, str), _parse_number(value)): code for value, code in self.items()}

    def __missing__(self, value: Any) -> float:
        if is_missing(value):
            return np.nan
        # Only between text and a number: the codes "01" and "1" stay distinct.
        code = self._by_number.get((not isinstance(value, str), _parse_number(value)), _UNKNOWN_CODE)
        return self.setdefault(value, self._by_text.get(str(value), code))


def _parse_number(value: Any) -> float:
    """If it is no number, a new NaN, which matches no dictionary key."""
    with suppress(TypeError, ValueError):
        return float(value)
    return float("nan")


def _list_values(column: Any) -> list[Any]:
    # Through a data frame's own conversion, which keeps integer categories integers beside missing values.
    values: list[Any] = column.tolist() if hasattr(column, "tolist") else list(column)
    return values
