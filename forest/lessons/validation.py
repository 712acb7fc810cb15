"""Checks that what a lesson refers to exists: controls, panels, columns, rows and other lessons."""

import difflib
import html
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl

import msgspec

from forest.data.builtin import BUILTIN_TABLES, load_builtin_table
from forest.data.messages import format_count
from forest.data.published import PublishedTables
from forest.data.readers import read_table
from forest.data.selection import build_dataset, find_column, select_columns
from forest.data.synthetic import SYNTHETIC_DATASETS
from forest.data.table import Table
from forest.errors import InputError
from forest.lessons.parser import Lesson, Step, locate_errors
from forest.settings import CONTROL_NAMES, PANEL_NAMES, Settings, parse_settings

# Raises InputError if a step's goal or answer cannot be computed. That takes a forest, which this package cannot fit.
CheckValidator = Callable[[Step], None]


def validate_lesson(
    lesson: Lesson,
    path: Path,
    course: Mapping[str, Lesson],
    tables: PublishedTables,
    validate_checks: CheckValidator | None,
) -> None:
    read_cached = cache(read_table)
    for number, step in enumerate(lesson.steps, 1):
        with locate_errors(path, number, step.title):
            for values in (step.staging.scene, step.staging.scene | step.staging.then):
                settings = msgspec.convert(values, Settings)
                _validate_names("controls", settings.controls, CONTROL_NAMES)
                _validate_names("panels", settings.panels, PANEL_NAMES)
                _validate_data_settings(settings, tables, read_cached)
            for query in re.findall(r'<a href="\?([^"#]*)', " ".join(_list_html(step))):
                _validate_link(parse_settings(dict(parse_qsl(html.unescape(query))), tables), course)
            if validate_checks:
                validate_checks(step)


def _list_html(step: Step) -> list[str]:
    parts = list(msgspec.to_builtins(step.html).values())
    if step.question:
        parts += [step.question.feedback_html, *(choice.feedback_html for choice in step.question.choices)]
    return parts


def _validate_names(key: str, names: str, valid_names: tuple[str, ...]) -> None:
    for name in names.split(","):
        if name not in (*valid_names, "none", ""):
            raise InputError(f"“{name}” is not one of the {key}. Choose from {', '.join(valid_names)}, or none.")


def _validate_data_settings(settings: Settings, tables: PublishedTables, read_cached: Callable[..., Table]) -> None:
    if spec := SYNTHETIC_DATASETS.get(settings.dataset):
        _validate_indices(settings, len(spec.feature_names) + 1, settings.points or spec.default_points)
    elif builtin := BUILTIN_TABLES.get(settings.dataset):
        table = load_builtin_table(settings.dataset)
        _validate_table_settings(settings, table, find_column(table, builtin.target))
    elif published := tables.get(settings.dataset):
        _validate_table_settings(settings, read_cached(published.content, settings.get_read_options()), None)


def _validate_table_settings(settings: Settings, table: Table, default_target: int | None) -> None:
    _validate_indices(settings, len(table.columns), len(table.columns[0].values))
    target = settings.label - 1 if settings.label else default_target
    is_regression = None if settings.task == "auto" else settings.task == "regression"
    build_dataset(table, select_columns(table, target, is_regression))


def _validate_indices(settings: Settings, column_count: int, row_count: int) -> None:
    last_column = max(map(int, settings.columns.split(","))) if settings.columns else None
    columns = {"label": settings.label, "x": settings.x, "y": settings.y, "columns": last_column}
    rows = {"row": settings.row, "point": settings.point}
    for numbers, count, noun in ((columns, column_count, "column"), (rows, row_count, "row")):
        for name, number in numbers.items():
            if number and number > count:
                raise InputError(f"The step sets {name}={number}, but the data has {format_count(count, noun)}.")


def _validate_link(settings: Settings, course: Mapping[str, Lesson]) -> None:
    if not settings.lesson:
        return
    if settings.lesson not in course:
        similar = difflib.get_close_matches(settings.lesson, course, n=1)
        advice = f"Did you mean {similar[0]}?" if similar else f"Choose from {', '.join(course)}."
        raise InputError(f"A link leads to lesson={settings.lesson}, which does not exist. {advice}")
    if settings.step > (step_count := len(course[settings.lesson].steps)):
        raise InputError(
            f"A link leads to step={settings.step}, but {settings.lesson} has {format_count(step_count, 'step')}."
        )
