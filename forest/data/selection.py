"""From a table and a selection of target, task and features to the data set that a forest learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from forest.data.inference.exclusions import CLASS_NUMBER, ROW_NUMBERS
from forest.data.inference.target import infer_target, is_class_column
from forest.data.limits import MAX_CLASSES
from forest.data.messages import format_count, format_list, quote_text
from forest.data.synthetic import COLOR_NAMES
from forest.data.table import Column, Dataset, Table
from forest.errors import InputError


@dataclass(frozen=True)
class ColumnSelection:
    """Columns are given by their index in `Table.columns`."""

    target: int
    is_regression: bool
    features: tuple[int, ...]


def select_columns(
    table: Table,
    target: int | None = None,
    is_regression: bool | None = None,
    features: Sequence[int] | None = None,
) -> ColumnSelection:
    """Infer whatever is None, and check the rest. The label is never among the features."""
    if target is None:
        target = infer_target(table)
    if features is None:
        features = _list_usable_features(table, target)
    for index in (target, *features):
        if not 0 <= index < len(table.columns):
            raise InputError(f"There is no column {index + 1}. {_format_columns(table)}")
    column = table.columns[target]
    if is_regression is None:
        is_regression = not is_class_column(column)
    if is_regression and column.categories is not None:
        raise InputError(
            f"Regression needs numbers, but {quote_text(column.name)} holds text such as "
            f"{quote_text(column.categories[0])}. Choose classification, or another label."
        )
    return ColumnSelection(target, is_regression, tuple(index for index in dict.fromkeys(features) if index != target))


def find_column(table: Table, name_or_number: str) -> int:
    """The index of a column given by its name, in any letter case, or else by its number from 1."""
    names = [column.name.casefold() for column in table.columns]
    numbers = [str(number) for number in range(1, len(names) + 1)]
    requested = name_or_number.strip().casefold()
    for spellings in (names, numbers):
        if requested in spellings:
            return spellings.index(requested)
    raise InputError(f"There is no column {quote_text(name_or_number)}. {_format_columns(table)}")


def build_dataset(table: Table, selection: ColumnSelection) -> Dataset:
    """The rows that have a label. The notes are about this selection; they don't repeat the table's."""
    target = table.columns[selection.target]
    name = quote_text(target.name)
    is_labeled = ~np.isnan(target.values)
    if not is_labeled.any():
        raise InputError(f"The label {name} is empty in every row. Fill it in, or choose another label.")
    if not selection.features:
        raise InputError(f"There is no column to predict {name} from. {_advise_on_features(table, selection)}")
    if selection.is_regression and np.nanmax(np.abs(target.values)) > 1e150:
        raise InputError("The label holds numbers beyond 1e150, whose squares overflow. Scale it down.")

    def select_labeled(column: Column) -> Column:
        return replace(column, values=column.values[is_labeled])

    unlabeled_count = int(np.count_nonzero(~is_labeled))
    row_numbers = np.arange(1, len(is_labeled) + 1) if table.row_numbers is None else table.row_numbers
    target = select_labeled(target)
    if not selection.is_regression:
        class_numbers = [select_labeled(column) for column in table.columns if column.name == CLASS_NUMBER]
        target = _restore_drawing_order(_convert_to_classes(target), class_numbers)
    notes = (f"Left out {format_count(unlabeled_count, 'row')} with no value for {name}.",) if unlabeled_count else ()
    features = tuple(select_labeled(table.columns[index]) for index in selection.features)
    return Dataset(features, target, notes, row_numbers[is_labeled])


def count_duplicate_rows(dataset: Dataset) -> int:
    """How many rows repeat an earlier one in every feature and in the label."""
    rows = np.column_stack([dataset.matrix, dataset.target.values])
    # Rows are compared as bytes, so every NaN and every zero must have one bit pattern.
    rows = np.where(np.isnan(rows), np.inf, rows + 0.0)
    return dataset.row_count - len({row.tobytes() for row in rows})


def _list_usable_features(table: Table, target: int) -> list[int]:
    others = {index: column for index, column in enumerate(table.columns) if index != target}
    usable = [index for index, column in others.items() if column.exclusion_reason is None]
    # With nothing else beside the label, 1, 2, 3... is the x of a series.
    return usable or [index for index, column in others.items() if column.exclusion_reason == ROW_NUMBERS]


def _convert_to_classes(target: Column) -> Column:
    distinct, codes = np.unique(target.values, return_inverse=True)
    if len(distinct) > MAX_CLASSES:
        advice = "Choose regression, or another label" if target.categories is None else "Choose another label"
        raise InputError(
            f"{quote_text(target.name)} has {len(distinct):,} different values, and the limit is "
            f"{MAX_CLASSES} classes. {advice}."
        )
    if target.categories is None:
        classes = tuple(repr(value + 0.0).removesuffix(".0") for value in distinct.tolist())
    else:
        classes = tuple(target.categories[int(code)] for code in distinct)
    if len(classes) == 1:
        raise InputError(
            f"{quote_text(target.name)} is always {quote_text(classes[0])}, so there is nothing to tell apart. "
            "Add rows of a second class, or choose another label."
        )
    return Column(target.name, codes.astype(np.float64), classes)


def _restore_drawing_order(target: Column, class_numbers: list[Column]) -> Column:
    """Classes are sorted by name. But a drawing's CSV keeps its order, and so its colors."""
    classes = target.categories or ()
    if class_numbers:
        order = class_numbers[0].values[np.unique(target.values, return_index=True)[1]].argsort(kind="stable")
    elif set(classes) == set(COLOR_NAMES[: len(classes)]):
        order = np.array([classes.index(name) for name in COLOR_NAMES[: len(classes)]])
    else:
        return target
    codes = order.argsort()[target.values.astype(np.intp)]
    return Column(target.name, codes.astype(np.float64), tuple(classes[index] for index in order))


def _advise_on_features(table: Table, selection: ColumnSelection) -> str:
    others = [column for index, column in enumerate(table.columns) if index != selection.target]
    if not others:
        return "Add a second column, and separate the columns by commas, semicolons or tabs."
    if any(column.exclusion_reason is None for column in others):
        return "Choose at least one."
    reasons = [f"{quote_text(column.name)} ({column.exclusion_reason})" for column in others]
    return f"Left out: {format_list(reasons)}. Add a column of measurements or categories."


def _format_columns(table: Table) -> str:
    columns = [f"{number} {quote_text(column.name)}" for number, column in enumerate(table.columns, 1)]
    return f"The columns are {format_list(columns, max_items=40)}."
