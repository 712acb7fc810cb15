"""A teacher's tables, which `--data DIRECTORY` offers to every visitor as data sets."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from forest.data.limits import MAX_BYTES
from forest.data.readers import read_table
from forest.data.selection import build_dataset, select_columns
from forest.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".arff", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# Every JavaScript object has this key, so the page would find it among the built-in data sets.
_RESERVED_NAME = "constructor"


@dataclass(frozen=True)
class PublishedTable:
    """The file as it was when the command started. Every cache key and URL includes `digest`."""

    file_name: str
    content: bytes
    digest: str

    @classmethod
    def from_content(cls, file_name: str, content: bytes) -> "PublishedTable":
        return cls(file_name, content, hashlib.sha256(content).hexdigest())

    @property
    def path(self) -> str:
        """Where the file can be downloaded, relative to the page."""
        return f"data/{self.digest[:12]}/{self.file_name}"


# By data set name.
PublishedTables = Mapping[str, PublishedTable]


def list_data_files(directory: Path) -> tuple[list[Path], list[Path]]:
    """Return the tables in `directory`, and its other entries. Hidden and temporary files are in neither list."""
    try:
        paths = sorted(path for path in directory.iterdir() if path.name[0] not in ".~")
    except OSError as error:
        raise InputError(f"The data directory {directory} cannot be read: {error.strerror}.") from None
    tables = [path for path in paths if path.suffix.lower() in TABLE_SUFFIXES and path.stem.lower() != "readme"]
    if not tables:
        raise InputError(f"There are no tables in {directory}. A table's name ends in {', '.join(TABLE_SUFFIXES)}.")
    return tables, [path for path in paths if path not in tables]


def read_published_tables(paths: list[Path], taken_names: Collection[str]) -> PublishedTables:
    tables: dict[str, PublishedTable] = {}
    for path in paths:
        name = _derive_dataset_name(path)
        if name in (*taken_names, *tables, _RESERVED_NAME):
            owner = f" by {tables[name].file_name}" if name in tables else ""
            raise InputError(f"{path}: the name dataset={name} is taken{owner}. Rename the file.")
        try:
            tables[name] = PublishedTable.from_content(name + path.suffix.lower(), _read_valid_content(path))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return tables


def hash_tables(tables: PublishedTables) -> str:
    """Empty without tables."""
    description = repr([(table.file_name, table.digest) for table in tables.values()])
    return hashlib.sha256(description.encode()).hexdigest()[:12] if tables else ""


def _derive_dataset_name(path: Path) -> str:
    """The file “Heart disease.csv” gives heart_disease, also where the file system decomposes accents."""
    return "_".join(re.findall(r"(?:[^\W_]|-)+", unicodedata.normalize("NFC", path.stem).lower())) or "table"


def _read_valid_content(path: Path) -> bytes:
    """Raises InputError unless the table opens with the default settings."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from None
    table = read_table(content)
    build_dataset(table, select_columns(table))
    return content
