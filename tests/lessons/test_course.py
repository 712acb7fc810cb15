"""The built-in course as a whole."""

import importlib
import re
from pathlib import Path

from forest.grading.grader import Grader
from forest.lessons import encode_course
from forest.lessons.course import BUILTIN_LESSONS_DIRECTORY
from tests.lessons.claims import STEPS
from tests.support import ROOT


def test_every_step_with_see_section_has_claims_test():
    paths = Path(__file__).parent.glob("test_claims_*.py")
    tests = [test for path in paths for test in vars(importlib.import_module(f"tests.lessons.{path.stem}")).values()]
    checked = [test.step for test in tests if hasattr(test, "step")]
    assert sorted(checked) == sorted(name for name, step in STEPS.items() if "see" in step["html"])


def test_every_step_except_summary_has_question_or_goal():
    unchecked = [name for name, step in STEPS.items() if not (step.get("question") or step.get("goal"))]
    assert unchecked == [("limits", "Where next")]


def test_course_ends_with_five_goals():
    assert [(lesson, bool(step.get("goal"))) for (lesson, _), step in STEPS.items()][-5:] == [("challenges", True)] * 5


def test_every_wrong_choice_has_feedback():
    choices = [choice for step in STEPS.values() if step.get("question") for choice in step["question"]["choices"]]
    assert [choice["text"] for choice in choices if not (choice["is_correct"] or choice["feedback_html"])] == []


def test_builtin_lessons_pass_custom_lesson_validation():
    assert encode_course(BUILTIN_LESSONS_DIRECTORY, {}, Grader().validate_checks) == encode_course()


def test_docs_reference_existing_lessons_and_steps():
    lessons = [lesson for lesson, _ in STEPS]
    plan = re.findall(r"lesson=([\w-]+)(?:&step=(\d+))?", (ROOT / "docs/class-plan.md").read_text("utf-8"))
    assert len(plan) > 5
    assert all(int(step or 1) <= lessons.count(lesson) for lesson, step in plan)
    manual = (ROOT / "docs/lessons.md").read_text("utf-8")
    assert all(f"| `{lesson}` | {lessons.count(lesson)} |" in manual for lesson in lessons)
