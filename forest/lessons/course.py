"""The course: the lessons that ship with the project, and a teacher's own."""

import re
from functools import cache
from pathlib import Path

import msgspec

from forest.data.published import PublishedTables
from forest.errors import InputError
from forest.lessons.parser import Lesson, read_lesson
from forest.lessons.validation import CheckValidator, validate_lesson
from forest.paths import TEMPLATES_DIRECTORY

BUILTIN_LESSONS_DIRECTORY = TEMPLATES_DIRECTORY / "lessons"


def load_course(
    directory: Path | None = None, tables: PublishedTables | None = None, validate_checks: CheckValidator | None = None
) -> list[Lesson]:
    """A lesson in `directory` replaces the built-in lesson of the same name; the others are appended."""
    custom_lessons = _load_custom_lessons(directory, tables or {}, validate_checks) if directory else {}
    return list((_load_builtin_lessons() | custom_lessons).values())


def encode_course(
    directory: Path | None = None, tables: PublishedTables | None = None, validate_checks: CheckValidator | None = None
) -> bytes:
    return msgspec.json.encode(load_course(directory, tables, validate_checks))


@cache
def _load_builtin_lessons() -> dict[str, Lesson]:
    return {lesson.name: lesson for lesson in map(read_lesson, _list_lesson_files(BUILTIN_LESSONS_DIRECTORY))}


def _load_custom_lessons(
    directory: Path, tables: PublishedTables, validate_checks: CheckValidator | None
) -> dict[str, Lesson]:
    if not directory.is_dir():
        raise InputError(f"The lessons directory {directory} does not exist.")
    lessons: dict[str, Lesson] = {}
    paths: dict[str, Path] = {}
    for path in _list_lesson_files(directory):
        lesson = read_lesson(path, tables)
        if lesson.name in lessons:
            raise InputError(f"{path}: duplicate lesson name “{lesson.name}”. Rename one of the files.")
        lessons[lesson.name] = msgspec.structs.replace(lesson, added=lesson.name not in _load_builtin_lessons())
        paths[lesson.name] = path
    if not lessons:
        raise InputError(f"There are no lessons in {directory}. A lesson's file name ends in .md or .txt.")
    for name, path in paths.items():
        validate_lesson(lessons[name], path, _load_builtin_lessons() | lessons, tables, validate_checks)
    return lessons


def _list_lesson_files(directory: Path) -> list[Path]:
    """In natural sort order (2 before 10), excluding a README and hidden or temporary files."""
    files = (
        path
        for path in directory.iterdir()
        if path.suffix.lower() in (".md", ".txt") and path.stem.lower() != "readme" and path.name[0] not in ".~"
    )
    return sorted(files, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(9), path.name.lower()))
