"""Which columns a forest could only memorise, or learn nothing from."""

import re

import numpy as np
from numpy.typing import NDArray

from forest.data.limits import MAX_CLASSES
from forest.data.table import Column

EMPTY = "empty"
CONSTANT = "the same in every row"
ROW_NUMBERS = "row numbers"
IDS = "IDs"
DATES = "dates or times"
FREE_TEXT = "names or free text"
# The column that gives the order of the classes in a drawing's CSV.
CLASS_NUMBER = "class number"

# In fewer rows, values differ or count upwards by chance.
_MIN_ROWS = 10
_MAX_CATEGORIES = 500

_ID_NAME = re.compile(r"(.* )?(id|uuid|guid|serial)|id .*|index|idx|no|nr|row ?(names?|number)?|unnamed 0")
# These also name counts and categories, so only a column without any repeat is an ID.
_KEY_NAME = re.compile(r".+ (number|num|no|nr|code|key|ref|reference)|.*nummer|invoice|receipt|ticket|sku|isbn")
_TIME_NAME = re.compile(r"(.* )?(years?|age|jahr|año|année)( .*)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    r"([^\W\d]{2,9}\.?,? )?("  # a weekday
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{2,4}|\d{4}[-/](0\d|1[0-2])|\d\d?/\d{4}"
    r"|\d\d?\.?(?:[ /-]| de )?[^\W\d]{3,10}\.?(?:[ /,-]{1,2}| de )?\d\d(\d\d)?"
    rf"|{_MONTH}[ /-]\d\d?(st|nd|rd|th)?(,? \d{{4}}|[/-]\d{{2,4}})?|{_MONTH}[ /-]\d{{4}}"
    rf"|\d\d?(st|nd|rd|th)?[ /-]{_MONTH}"
    r"|(\d{2,4} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일]|\d{4} ?[年년] ?\d\d? ?[月월]|\d\d?:[0-5]\d(:[\d.]+)?([ap]m)?"
    r")([ T,].*)?",
    re.IGNORECASE,
)


def normalize_name(name: str) -> str:
    """The same for PassengerId, passenger_id and Passenger ID: lower-case words between single spaces."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def list_distinct_values(column: Column) -> NDArray[np.float64]:
    return np.unique(column.values[~np.isnan(column.values)])


def are_integers(values: NDArray[np.float64]) -> bool:
    return bool((values == np.floor(values)).all())


def find_exclusion_reason(column: Column, is_index: bool = False, may_be_id: bool = False) -> str | None:
    """`is_index` marks a first column that the header leaves unnamed; `may_be_id`, the first if there is no header."""
    if column.name == CLASS_NUMBER:
        return "the order of the classes"
    distinct = list_distinct_values(column)
    present = int(np.count_nonzero(~np.isnan(column.values)))
    if not present:
        return EMPTY
    if len(distinct) == 1:
        # One mark and blanks, as in a column of ticks, still tells rows apart.
        return CONSTANT if present == len(column.values) else None

    all_distinct = len(distinct) == present
    name = normalize_name(column.name)
    is_key = all_distinct and present >= _MIN_ROWS and (column.name.endswith("#") or _KEY_NAME.fullmatch(name))
    named_as_id = is_index or bool(is_key or _ID_NAME.fullmatch(name))
    is_id = named_as_id and (all_distinct or len(distinct) > MAX_CLASSES)
    if column.categories is None:
        if not are_integers(distinct):
            return None
        if all_distinct and _are_row_numbers(distinct, named_as_id) and not _TIME_NAME.fullmatch(name):
            return ROW_NUMBERS
        # Unnamed, only many digits tell an ID from a measurement; and prices are round.
        is_long = present >= _MIN_ROWS and np.median(distinct) >= 1e5 and np.mean(distinct % 10 == 0) < 0.5
        return IDS if is_id or (may_be_id and is_long and len(distinct) > 0.9 * present) else None

    if is_id:
        return IDS
    if all(map(_DATE.fullmatch, column.categories[:20])):
        return DATES
    mostly_distinct = len(distinct) > max(MAX_CLASSES, present / 2)
    if mostly_distinct or len(distinct) > _MAX_CATEGORIES or (all_distinct and present >= _MIN_ROWS):
        return FREE_TEXT
    return None


def _are_row_numbers(distinct: NDArray[np.float64], named_as_id: bool) -> bool:
    """Whether these integers fill their range so densely that measurements would have had a repeat."""
    range_size = float(distinct[-1]) - float(distinct[0]) + 1
    if named_as_id:
        return range_size == len(distinct)
    no_repeat_probability = np.prod(1 - np.arange(len(distinct)) / range_size)  # the birthday problem
    return bool(np.median(np.diff(distinct)) == 1 and no_repeat_probability < 1e-3)
