"""Writes a site to a directory, modifying only the files in the export's manifest."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from forest.errors import InputError

MANIFEST_NAME = ".forest-export.json"
_STAGING_NAME = ".forest-export.partial"


def read_manifest(directory: Path) -> set[str]:
    """Return the previous export's relative paths. Raises InputError for a non-empty directory with no manifest."""
    if directory.exists() and not directory.is_dir():
        raise InputError(f"{directory} is a file. Use a new or empty directory.")
    if (directory / MANIFEST_NAME).is_file():
        with suppress(ValueError, KeyError, TypeError):
            paths = json.loads((directory / MANIFEST_NAME).read_bytes())["files"]
            return {relative_path for relative_path in paths if _is_inside(directory, relative_path)}
    if directory.exists() and any(entry.name != _STAGING_NAME for entry in directory.iterdir()):
        raise InputError(f"{directory} is not empty and was not made by forest export. Use a new or empty directory.")
    return set()


def write_site(directory: Path, files: dict[str, bytes]) -> None:
    """Write all `files` to a staging directory, then move them to their paths in the order given."""
    previous_paths = read_manifest(directory)
    for relative_path in files.keys() - previous_paths:
        if (directory / relative_path).exists() or not _is_inside(directory, relative_path):
            raise InputError(f"{directory / relative_path} already exists and was not made by forest export. Move it.")

    staging_directory = directory / _STAGING_NAME
    staging_directory.mkdir(parents=True, exist_ok=True)
    try:
        for index, content in enumerate(files.values()):
            (staging_directory / str(index)).write_bytes(content)
        # List both old and new paths, so that the next export can clean up after an interruption.
        _write_manifest(directory, previous_paths | files.keys())
        for index, relative_path in enumerate(files):
            (directory / relative_path).parent.mkdir(parents=True, exist_ok=True)
            (staging_directory / str(index)).replace(directory / relative_path)
        for relative_path in previous_paths - files.keys():
            _remove_file(directory, relative_path)
        _write_manifest(directory, set(files))
    finally:
        shutil.rmtree(staging_directory)


def _is_inside(directory: Path, relative_path: str) -> bool:
    return directory.resolve() in (directory / relative_path).resolve().parents


def _write_manifest(directory: Path, relative_paths: set[str]) -> None:
    temp_path = directory / _STAGING_NAME / MANIFEST_NAME
    temp_path.write_text(json.dumps({"files": sorted(relative_paths)}, indent=1))
    temp_path.replace(directory / MANIFEST_NAME)


def _remove_file(directory: Path, relative_path: str) -> None:
    """Remove a file, and any parent directories that become empty."""
    (directory / relative_path).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in Path(relative_path).parents[:-1]:
            (directory / parent).rmdir()
