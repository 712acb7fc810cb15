"""Weka's ARFF format into a grid."""

import re
from itertools import islice

from forest.data.limits import MAX_COLUMNS, MAX_ROWS, make_column_limit_error
from forest.data.readers.grid import Grid, Row
from forest.errors import InputError

_OPENING = re.compile(r"(?:\s*+%.*+)*+\s*+@relation\b", re.IGNORECASE)
# The library has no date type.
_DATE_TYPE = re.compile(
    r"^(@attribute[ \t]+(?:'[^'\n]*'|\"[^\"\n]*\"|\S+)[ \t]+)date\b.*", re.IGNORECASE | re.MULTILINE
)


def is_arff(text: str) -> bool:
    return bool(_OPENING.match(text))


def read_arff(text: str) -> Grid:
    """The attribute names are row 1, and each instance is a further row."""
    import arff

    try:
        document = arff.loads(_DATE_TYPE.sub(r"\1string", text), return_type=arff.DENSE_GEN)
        names = [name for name, _ in document["attributes"]]
        if len(names) > MAX_COLUMNS:
            raise make_column_limit_error()
        instances = list(islice(document["data"], MAX_ROWS + 1))
    except InputError:
        raise
    except (arff.ArffException, ValueError, TypeError, IndexError) as error:
        # The library's message has a placeholder for a line number that it lacks while generating instances.
        is_unnumbered = isinstance(error, arff.ArffException) and error.line < 0
        cause = re.sub(r",? (at|in) line -1", "", str(error)) if is_unnumbered else str(error)
        raise InputError(f"This ARFF file cannot be read: {cause[:200]}") from None
    rows = [names, *(["" if value is None else str(value).removesuffix(".0") for value in row] for row in instances)]
    return Grid([Row(number, cells) for number, cells in enumerate(rows, 1)], header_row=1)
