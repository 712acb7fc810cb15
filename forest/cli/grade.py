"""Recompute the answers and goals in learners' hand-in files, and write a CSV."""

import argparse
import sys
from pathlib import Path

from forest.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hand_in_directory", type=Path, metavar="DIRECTORY", help="the hand-in files")
    parser.add_argument("--lessons", type=Path, metavar="DIRECTORY", help="the lessons that the learners were given")
    parser.add_argument("--data", type=Path, metavar="DIRECTORY", help="the tables that the learners were given")
    parser.add_argument("--output", type=Path, metavar="FILE", help="the CSV to write (default: standard output)")


def run_command(options: argparse.Namespace) -> None:
    from forest.cli.tables import load_tables
    from forest.data.messages import format_count
    from forest.grading.grader import Grade, Grader
    from forest.grading.hand_in import list_hand_in_files, read_hand_in
    from forest.grading.report import format_report
    from forest.lessons import load_course

    tables = load_tables(options.data)
    grader = Grader(tables)
    lessons = load_course(options.lessons, tables, grader.validate_checks)
    output_path = options.output and options.output.resolve()
    paths = [path for path in list_hand_in_files(options.hand_in_directory) if path.resolve() != output_path]
    if not paths:
        raise InputError(f"There are no files in {options.hand_in_directory}.")

    grades: dict[str, Grade | str] = {}
    for path in paths:
        file_name = path.relative_to(options.hand_in_directory).as_posix()
        try:
            grade = grades[file_name] = grader.grade_hand_in(read_hand_in(path), lessons)
        except InputError as error:
            grades[file_name] = f"Not graded. {error}"
            print(f"{path}: not graded. {error}", file=sys.stderr)
            continue
        if grade.notes:
            steps = format_count(len(grade.notes), "step")
            print(f"{path}: no lesson has {steps} of this file. Check --lessons.", file=sys.stderr)

    own_lessons = [lesson for lesson in lessons if lesson not in load_course()]
    _write_report(format_report(grades, lessons, own_lessons), options.output)
    graded_count = sum(isinstance(grade, Grade) for grade in grades.values())
    print(f"Graded {graded_count:,} of {format_count(len(paths), 'file')}.", file=sys.stderr)


def _write_report(report: str, path: Path | None) -> None:
    content = report.encode("utf-8-sig", "replace")  # without the byte order mark, Excel would garble names
    if path is None:
        sys.stdout.buffer.write(content)
        return
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
