"""The file that a learner downloads. It holds their answers and settings, and no verdict."""

from pathlib import Path

import msgspec

from forest.errors import InputError

# Every format version up to this one must stay readable.
FORMAT_VERSION = 1
_MAX_BYTES = 2**20


class StepWork(msgspec.Struct, frozen=True):
    lesson: str  # its name
    step: str  # its title, which survives a change in the order of the steps
    answer: str | float | None = None  # a choice's text, or a number as it was typed
    settings: str | None = None  # the attempt at the goal, as a query string


class HandIn(msgspec.Struct, frozen=True):
    format: int
    name: str
    steps: list[StepWork]


def list_hand_in_files(directory: Path) -> list[Path]:
    """Includes subdirectories, in which course platforms deliver each learner's files. Excludes hidden files."""
    if not directory.is_dir():
        raise InputError(f"The hand-in directory {directory} does not exist.")
    paths = (path.relative_to(directory) for path in directory.rglob("*") if path.is_file())
    return [directory / path for path in sorted(paths) if not any(part.startswith(".") for part in path.parts)]


def read_hand_in(path: Path) -> HandIn:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise InputError("It is too large to be a hand-in.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None
    try:
        # An editor may have added a byte order mark to a pasted hand-in.
        hand_in = msgspec.json.decode(content.decode("utf-8-sig"), type=HandIn)
    except (UnicodeDecodeError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"It is not a hand-in ({error}).") from None
    if hand_in.format > FORMAT_VERSION:
        raise InputError(f"Its format {hand_in.format} is unsupported. Update Forest Playground.")
    return hand_in
