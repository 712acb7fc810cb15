"""Format 1 lesson files and links to built-in lessons stay compatible. course.json was recorded from release 0.1."""

import json
from pathlib import Path

from forest.lessons import encode_course

GOLDEN_DIRECTORY = Path(__file__).parent
EXPECTED = json.loads((GOLDEN_DIRECTORY / "course.json").read_bytes())


def test_format_1_lesson_matches_release():
    course = json.loads(encode_course(GOLDEN_DIRECTORY / "lessons"))
    assert course[-1] == EXPECTED["custom_lesson"]


def test_released_lesson_names_exist():
    names = {lesson["name"] for lesson in json.loads(encode_course())}
    assert names >= set(EXPECTED["builtin_names"])
