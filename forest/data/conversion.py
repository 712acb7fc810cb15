"""Conversions between a Dataset, the model's inputs, and the X and y of a Python user."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from forest.data.table import Column, Dataset
from forest.errors import InputError
from forest.model.encoding import FeatureEncoder, convert_to_array, encode_numbers
from forest.model.features import FeatureMatrix
from forest.model.missing import is_missing_label
from forest.model.tasks import ClassificationTask, RegressionTask, Task


class DatasetArrays(NamedTuple):
    X: NDArray[Any]  # (n_samples, n_features); a category is a string
    y: NDArray[Any]  # indices into `classes`, or the numbers to predict
    features: list[str]
    classes: list[str] | None


def make_feature_matrix(dataset: Dataset) -> FeatureMatrix:
    return FeatureMatrix(dataset.matrix, np.array([column.categories is not None for column in dataset.features]))


def make_task(dataset: Dataset, hard_voting: bool = False) -> Task:
    if dataset.classes is None:
        return RegressionTask(dataset.target.values)
    return ClassificationTask(dataset.target.values.astype(np.intp), len(dataset.classes), hard_voting)


def make_feature_columns(X: Any, encoder: FeatureEncoder | None = None) -> list[Column]:
    """Encoded as a model was fitted, if its `encoder` is given. Unnamed columns are called x1, x2, ..."""
    encoder = encoder or FeatureEncoder.fit(X)
    names = encoder.names or [None] * len(encoder.categories)
    columns = zip(names, encoder.transform(X).columns, encoder.categories, strict=True)
    return [
        Column(
            name if isinstance(name, str) else f"x{number}",
            values,
            None if categories is None else tuple(map(str, categories)),
        )
        for number, (name, values, categories) in enumerate(columns, 1)
    ]


def make_target_column(y: Any, n_samples: int, classes: Any = None) -> Column:
    """Numbers stay numbers, unless a model's `classes` are given."""
    if np.shape(y) not in ((n_samples,), (n_samples, 1)):
        raise InputError(f"y must have shape ({n_samples},), one label per sample, got {np.shape(y)}.")
    name = y.columns[0] if hasattr(y, "columns") else getattr(y, "name", None)
    name = name if isinstance(name, str) else "label"
    labels = [None if is_missing_label(label) else label for label in convert_to_array(y).ravel().tolist()]
    present = [label for label in labels if label is not None]
    if classes is None:
        with suppress(ValueError):  # other text names classes
            if not any(isinstance(label, bool | np.bool_) for label in present):
                return Column(name, encode_numbers(np.array(labels, object)))
        classes = sorted(set(present), key=str)
    codes = {None: np.nan} | {label: float(index) for index, label in enumerate(classes)}
    if unknown := [label for label in present if label not in codes]:
        raise InputError(f"y contains {unknown[0]!r}, which is not one of the model's classes.")
    return Column(name, np.array([codes[label] for label in labels]), tuple(map(str, classes)))


def convert_to_arrays(dataset: Dataset, training_set: Dataset | None = None) -> DatasetArrays:
    """For a test set, give its `training_set`, so that both spell the categories alike."""
    X = np.column_stack(list(map(_decode_column, dataset.features, (training_set or dataset).features)))
    features = [column.name for column in dataset.features]
    if dataset.classes is None:
        return DatasetArrays(X, dataset.target.values.copy(), features, None)
    return DatasetArrays(X, dataset.target.values.astype(int), features, list(dataset.classes))


def _decode_column(column: Column, training_column: Column) -> NDArray[Any]:
    if column.categories is None:
        return column.values
    codes = np.nan_to_num(column.values, nan=-1).astype(int)
    used = np.unique(training_column.values[training_column.values >= 0]).astype(int)
    names = np.array([*column.categories, None], object)
    # Category order breaks ties between splits. If `fit` would reorder these or parse them as numbers, number them.
    if len(used) and FeatureEncoder.fit(names[used, None]).categories != (tuple(names[used]),):
        digits = len(str(len(column.categories)))
        names[:-1] = [f"{number:0{digits}}: {name}" for number, name in enumerate(column.categories, 1)]
    return names.take(codes)
