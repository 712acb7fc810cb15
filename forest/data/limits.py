"""How large a user's table may be."""

from forest.errors import InputError

MEGABYTE = 1024 * 1024

MAX_BYTES = 20 * MEGABYTE
MAX_ROWS = 100_000
MAX_COLUMNS = 200
MAX_CLASSES = 30
MAX_DRAWN_POINTS = 10_000
MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_WORKBOOK_MEMORY = 768 * MEGABYTE
MAX_WORKBOOK_SECONDS = 20

# Room for titles, totals and empty columns around a table that is itself within the limits.
MARGIN = 100


def make_row_limit_error() -> InputError:
    return InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit. Keep a sample of them.")


def make_column_limit_error() -> InputError:
    return InputError(f"The table has more than {MAX_COLUMNS} columns, which is the limit. Remove some.")
