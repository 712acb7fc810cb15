"""Text for cell values, numbers and split rules."""

import math

import numpy as np

from forest.data.table import Column
from forest.model.tree import MISSING_THRESHOLD


def format_cell(column: Column, value: float) -> str:
    if math.isnan(value):
        return ""
    return column.categories[int(value)] if column.categories else f"{value:.12g}"


def format_number(value: float, digits: int | None = None) -> str:
    """Rounded to `digits` significant digits, though never within the integer part."""
    if digits:
        value = round(value) if 10**digits <= abs(value) < 1e15 else float(f"{value:.{digits}g}")
    # Four digits may be a year, which takes no comma.
    return format(value + 0, "," if abs(value) >= 10_000 else "").removesuffix(".0").replace("-", "−", value < 0)


def format_sample_count(count: float) -> str:
    """Sample weights may make a count fractional."""
    return f"{count:,.1f}".removesuffix(".0")


class RuleFormatter:
    """The split rules on one column. A displayed threshold leaves every row, and `query_value`, on its own side."""

    def __init__(self, column: Column, query_value: float = math.nan) -> None:
        self._column = column
        self._sorted_values = np.sort(np.append(column.values, query_value))
        self._is_boolean = sorted(map(str.lower, column.categories or ())) in (["no", "yes"], ["false", "true"])
        self.has_missing = bool(np.isnan(column.values).any())

    def format_rule(self, threshold: float) -> str:
        name = self._column.name
        if threshold == MISSING_THRESHOLD:
            return f"{name} is missing?"
        if self._is_boolean:
            return f"{name.rstrip('?')}?"
        if self._column.categories:
            return f"{name} is {self._column.categories[int(threshold)]}?"
        return f"{name} ≤ {format_number(self.round_threshold(threshold))}?"

    def get_branch_labels(self, threshold: float) -> tuple[str, str]:
        """The answers to the rule that lead left and right."""
        # "You confess is no?" is shown as "you confess?", which swaps the answers.
        is_boolean = threshold != MISSING_THRESHOLD and self._is_boolean
        is_negated = is_boolean and format_cell(self._column, threshold).lower() in ("no", "false")
        return ("no", "yes") if is_negated else ("yes", "no")

    def round_threshold(self, threshold: float, min_digits: int = 3) -> float:
        rank = self._sorted_values.searchsorted(threshold, "right")
        # A float32 threshold of 0 is equivalent to a float64 one of 7e-46.
        rounded = (
            float(f"{threshold:.{digits}g}") if abs(threshold) > 1e-45 or digits > min_digits else 0.0
            for digits in range(min_digits, 17)
        )
        return next((value for value in rounded if self._sorted_values.searchsorted(value, "right") == rank), threshold)
