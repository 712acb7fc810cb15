"""The --data option, which several commands share."""

import sys
from pathlib import Path

from forest.data.published import PublishedTables, list_data_files, read_published_tables
from forest.settings import DATASET_NAMES


def load_tables(directory: Path | None) -> PublishedTables:
    return read_published_tables(list_data_files(directory)[0], DATASET_NAMES) if directory else {}


def publish_tables(directory: Path | None) -> PublishedTables:
    """Load the tables, and tell the user what becomes public."""
    if not directory:
        return {}
    paths, other_paths = list_data_files(directory)
    tables = read_published_tables(paths, DATASET_NAMES)
    lines = ["These files become public. Anyone who can open the page can download them whole:"]
    lines += [f"  {path} as dataset={name}" for path, name in zip(paths, tables, strict=True)]
    lines += [f"Not published, as it is not a table: {path}" for path in other_paths]
    print(*lines, sep="\n", file=sys.stderr, flush=True)
    return tables
