"""The grades as a CSV: one row per hand-in file, and two columns per question or goal."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from forest.grading.grader import Grade, Item, iterate_items
from forest.lessons import Lesson

_MAX_CELL_LENGTH = 2000


def format_report(grades: Mapping[str, Grade | str], lessons: Sequence[Lesson], own_lessons: Sequence[Lesson]) -> str:
    """`grades` maps a file's name to its grade, or to why it cannot be read.

    If `own_lessons` have questions or goals, only those are totaled, so that no learner can change another's grade.
    """
    attempted = {item.lesson for grade in grades.values() if isinstance(grade, Grade) for item in grade.marks}
    graded_lessons = [lesson for lesson in lessons if lesson in own_lessons or lesson.name in attempted]
    items = [item for item, _ in iterate_items(graded_lessons)]
    totaled_items = [item for item, _ in iterate_items(own_lessons)] or items
    titles = [f"{item.lesson} {item.step_number} {item.kind}" for item in items]
    rows: list[Sequence[str | int]] = [
        ["file", "name", "points", "out of", "notes", *titles, *(f"{title} detail" for title in titles)]
    ]
    for file_name, grade in grades.items():
        if isinstance(grade, Grade):
            rows.append([file_name, *_list_cells(grade, items, totaled_items)])
        else:
            rows.append([file_name, "", "", "", grade, *[""] * 2 * len(items)])
    output = io.StringIO()
    csv.writer(output).writerows(
        [_escape_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return output.getvalue()


def _list_cells(grade: Grade, items: list[Item], totaled_items: list[Item]) -> list[str | int]:
    marks = [grade.marks.get(item) for item in items]
    points: list[str | int] = [int(mark.is_correct) if mark else "" for mark in marks]
    details = [mark.detail if mark else "" for mark in marks]
    total = sum(mark.is_correct for item, mark in grade.marks.items() if item in totaled_items)
    return [grade.name, total, len(totaled_items), " ".join(grade.notes), *points, *details]


def _escape_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from reading a formula, a number or a date."""
    text = re.sub(r"[\s\0-\x1f]+", " ", text).strip()
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
    text = re.sub(r';(?=[ "]*[-=+@])', ";'", text[:_MAX_CELL_LENGTH])
    return text if not text or text[0].isalpha() else f"'{text}"
