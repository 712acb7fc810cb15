"""`forest grade`, from hand-in files to the CSV."""

import csv
import json

import pytest

from forest.cli import main
from forest.grading.grader import iterate_items
from forest.lessons import load_course

LESSON = """format: 2
# Unit
## Choose
### Predict
Which?
- [ ] Wrong
- [x] Right
## Count
scene: trees=1
then: trees=7
answer: trees ± 1
### Predict
How many?
## Reach
scene: noise=0.2&depth=1
controls: depth, trees
goal: oob_accuracy >= 90%
"""
# Teachers have files like this one. Never edit it to make a test pass.
FORMAT_1 = """{"format": 1, "name": "Zoë", "steps": [
  {"lesson": "unit", "step": "Choose", "answer": "Right"},
  {"lesson": "unit", "step": "Count", "answer": 8},
  {"lesson": "unit", "step": "Reach", "settings": "noise=0.2&depth=8"}]}"""


@pytest.fixture
def grade_files(tmp_path):
    def write_and_grade(files):
        for name, content in {"lessons/unit.md": LESSON, **{f"work/{k}": v for k, v in files.items()}}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        output_path = tmp_path / "work/grades.csv"
        main(["grade", str(tmp_path / "work"), "--lessons", str(tmp_path / "lessons"), "--output", str(output_path)])
        with output_path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return write_and_grade


def make_hand_in(*steps, name="A"):
    return json.dumps({"format": 1, "name": name, "steps": [{"lesson": "unit"} | step for step in steps]})


def test_correct_work_gets_every_point_and_regrading_skips_the_output(grade_files):
    for _ in range(2):
        (row,) = grade_files({"zoe/hand-in.json": FORMAT_1})
        assert list(row.values())[:8] == ["zoe/hand-in.json", "Zoë", "3", "3", "", "1", "1", "1"]
        assert row["unit 2 question detail"] == "Answered 8, expected 7"


def test_built_in_work_is_listed_but_changes_no_total(grade_files):
    item, step = next((item, step) for item, step in iterate_items(load_course()) if step.question.choices)
    answer = next(choice.text for choice in step.question.choices if choice.is_correct)
    extra = make_hand_in({"lesson": item.lesson, "step": step.title, "answer": answer})
    rows = grade_files({"a": FORMAT_1, "b": extra})
    assert [(row["points"], row["out of"]) for row in rows] == [("3", "3"), ("0", "3")]
    assert rows[1][f"{item.lesson} {item.step_number} question"] == "1"


@pytest.mark.parametrize(
    ("settings", "detail"),
    [
        ("noise=0.2&depth=1", "Out-of-bag accuracy at least 90%: "),
        ("noise=0&depth=8", "Changed locked settings: noise"),
        ("depth=8", "Changed locked settings: noise"),
        ("noise=0.2&trees=1&forest_seed=17", "Changed locked settings: forest_seed"),
        ("noise=0.2&trees=0", "Invalid settings: trees must be"),
        ("dataset=file", "Invalid settings"),
    ],
)
def test_claims_in_the_file_are_ignored(grade_files, settings, detail):
    (row,) = grade_files({"a": make_hand_in({"step": "Reach", "settings": settings, "is_met": True, "points": 1})})
    assert (row["points"], row["unit 3 goal"], row["unit 1 question"]) == ("0", "0", "")
    assert row["unit 3 goal detail"].startswith(detail)


def test_only_the_first_answer_counts(grade_files):
    answers = [{"step": "Choose", "answer": text} for text in ("Wrong", "Right")]
    assert grade_files({"a": make_hand_in(*answers, {"step": "Count", "answer": "7"})})[0]["points"] == "0"


def test_unreadable_files_are_named_and_the_rest_graded(grade_files, capsys):
    unreadable = {"a.pdf": b"%PDF\xff", "b.json": FORMAT_1[:50], "c.json": "[]", "d.json": "[" * 10**5}
    unreadable["e.json"] = FORMAT_1.replace('"format": 1', '"format": 2')
    rows = grade_files(unreadable | {".DS_Store": "", "f.json": FORMAT_1})
    errors = capsys.readouterr().err
    assert [(row["file"], row["points"]) for row in rows] == [*((name, "") for name in unreadable), ("f.json", "3")]
    assert all(f"{name}: not graded" in errors for name in unreadable)


def test_unknown_step_is_reported(grade_files, capsys):
    assert "“Old title”" in grade_files({"a": make_hand_in({"step": "Old title", "answer": 1})})[0]["notes"]
    assert "Check --lessons" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("=1+1", "'=1+1"),
        (" \t@SUM(A1)", "'@SUM(A1)"),
        ("-2", "'-2"),
        ("00123", "'00123"),
        ("a;=1+1", "a;'=1+1"),
        ("a\r\n=1", "a =1"),
        ("ليلى", "ليلى"),
    ],
)
def test_learner_text_stays_text(grade_files, name, expected):
    (row,) = grade_files({"=a.json": make_hand_in(name=name)})
    assert (row["file"], row["name"]) == ("'=a.json", expected)
