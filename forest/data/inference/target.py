"""Which column a table's author most likely wants predicted, and whether it holds classes."""

import re
from statistics import mode

from forest.data.inference.axes import measure_predictability
from forest.data.inference.exclusions import FREE_TEXT, are_integers, list_distinct_values, normalize_name
from forest.data.limits import MAX_CLASSES
from forest.data.table import Column, Table

_MAX_INTEGER_CLASSES = 12

# The surest names come first.
_TARGET_NAMES = [
    re.compile(r"(class )?labels?|target( class| variable| value)?|outcome"),
    re.compile(r"(is |has )?(survived|died|churn(ed)?|attrition|fraud|spam|approved|passed|diagnosis)"),
    re.compile(r"class|species|variety"),
]
# These also name features, so they count only where the last column holds no classes.
_LIKELY_NAME = re.compile(r"result|response|quality|(.* )?(price|sales|salary|label|target)")
_CLASS_NAME = re.compile(r"(.* )?(class|label|category|species|digit|cluster)")
_METADATA_NAME = re.compile(r"(.* )?(year|month|day|date|timestamp|fold|split|notes?|comments?|remarks?)")


def infer_target(table: Table) -> int:
    columns = table.columns
    candidates = _list_candidates(table)
    names = {index: normalize_name(columns[index].name) for index in reversed(candidates)}
    for pattern in _TARGET_NAMES:
        for index, name in names.items():
            if pattern.fullmatch(name):
                return index
    # Beside a plain x, y is more likely a coordinate.
    if "y" in names.values() and "x" not in names.values():
        return next(index for index, name in names.items() if name == "y")

    first, last = candidates[0], candidates[-1]
    if not is_class_column(columns[last]):
        for index, name in names.items():
            if _LIKELY_NAME.fullmatch(name):
                return index
    return first if _is_target_first(table, candidates) else last


def is_class_column(column: Column) -> bool:
    """True for text, and for whole numbers that take few values and repeat them."""
    if column.categories is not None:
        return True
    distinct = list_distinct_values(column)
    if len(distinct) <= 2:
        return True
    if not are_integers(distinct):
        return False
    if _CLASS_NAME.fullmatch(normalize_name(column.name)):
        return len(distinct) <= MAX_CLASSES
    rows = len(column.values)
    # Three values in a tiny table need one repeat; more must occur twice each, on average.
    return len(distinct) <= min(_MAX_INTEGER_CLASSES, rows - 1, max(3, rows // 2))


def _list_candidates(table: Table) -> list[int]:
    """The columns that could be a label. Each condition is waived if no column meets it."""
    columns = table.columns
    values = [len(list_distinct_values(column)) for column in columns]
    conditions = (
        lambda index: values[index] > 1,
        lambda index: columns[index].categories is None or values[index] <= MAX_CLASSES,
        lambda index: columns[index].exclusion_reason is None,
        lambda index: not _METADATA_NAME.fullmatch(normalize_name(columns[index].name)),
    )
    candidates = list(range(len(columns)))
    for condition in conditions:
        candidates = list(filter(condition, candidates)) or candidates
    return candidates


def _is_target_first(table: Table, candidates: list[int]) -> bool:
    """Labels stand at one end of a table, and usually at the last."""
    if len(candidates) < 3 or table.columns[candidates[0]].exclusion_reason:
        return False
    first, *middle, last = (table.columns[index] for index in candidates)
    # A table that names each row at its end is laid out backwards, unless plain classes precede the name.
    if candidates[0] == 0 and _is_row_name_column(table.columns[-1]):
        return last.categories is None and len(list_distinct_values(last)) > 2
    if not is_class_column(first):
        return False
    # Without a header: if the last column is one more of those in the middle, and the first is of another type.
    if first.name.startswith("Column ") and _get_type(first) != _get_type(last) == mode(map(_get_type, middle)):
        return len(list_distinct_values(last)) > 2  # labels are binary as often as features are
    # Tables are collected to predict their label, so the other columns say a lot about it.
    last_score = measure_predictability(last, [first, *middle]) if is_class_column(last) else 0
    return measure_predictability(first, [*middle, last]) > last_score + 0.4


def _get_type(column: Column) -> str:
    return "text" if column.categories else "integer" if are_integers(list_distinct_values(column)) else "float"


def _is_row_name_column(column: Column) -> bool:
    return column.exclusion_reason == FREE_TEXT and not _METADATA_NAME.fullmatch(normalize_name(column.name))
