"""A visitor's file or drawing. Their browser stores it; a copy is cached in memory, under a secret that they chose."""

import hashlib
from dataclasses import dataclass

from forest.data.options import ReadOptions
from forest.data.readers import is_workbook, read_table
from forest.data.readers.drawing import read_drawing
from forest.data.table import Bounds, Table
from forest.errors import DataRequiredError, InputError
from forest.training.budget import CostBudget
from forest.training.cache import Cache

UPLOADED_DATASETS = ("drawn", "file")
MIN_KEY_LENGTH = 32


@dataclass(frozen=True)
class Upload:
    content: bytes
    digest: str
    file_name: str = ""  # of a published table, which is read as an upload is

    @property
    def nbytes(self) -> int:
        return len(self.content)


@dataclass(frozen=True, eq=False)
class ParsedUpload:
    table: Table
    bounds: Bounds | None = None  # of a drawing

    @property
    def nbytes(self) -> int:
        return self.table.nbytes


def resolve_upload(cache: Cache[Upload], dataset_name: str, content: bytes, key: str) -> Upload:
    """The content of this request, or else the content that was sent earlier with the same key."""
    if 0 < len(key) < MIN_KEY_LENGTH:
        raise InputError(f"The data's key must be a secret of at least {MIN_KEY_LENGTH} characters.")
    cache_key = (dataset_name, hashlib.sha256(key.encode()).digest())
    if content:
        upload = Upload(content, hashlib.sha256(content).hexdigest())
        return cache.put(cache_key, upload) if key else upload
    if cached := cache.get(cache_key):
        return cached
    raise DataRequiredError(f"dataset={dataset_name} needs its data in the body of a POST.")


def parse_upload(dataset_name: str, content: bytes, options: ReadOptions, budget: CostBudget) -> ParsedUpload:
    if dataset_name == "drawn":
        return ParsedUpload(*read_drawing(content))
    # A workbook is compressed, and is opened in a subprocess.
    budget.schedule(10_000_000 + 3000 * len(content) if is_workbook(content) else 10 * len(content))
    return ParsedUpload(read_table(content, options))
