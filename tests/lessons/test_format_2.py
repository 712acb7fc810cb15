"""Parsing and validation of questions, goals and languages."""

import re

import pytest

from forest.checks import Condition, Measure
from forest.errors import InputError
from forest.grading.grader import Grader
from forest.lessons import load_course
from tests.support import ROOT

PROMPT = "\n\n### Predict\n\nWhich?\n\n"


@pytest.fixture
def load_lesson(tmp_path):
    def write_and_load(text):
        (tmp_path / "mine.md").write_text(text, "utf-8")
        return load_course(tmp_path, {}, Grader().validate_checks)[-1]

    return write_and_load


@pytest.fixture
def load_step(load_lesson):
    return lambda text, version=2: load_lesson(f"format: {version}\n# Title\n## Here\n\n{text}\n").steps[0]


def test_choices_have_text_feedback_and_key(load_step):
    step = load_step(PROMPT + "- [ ] *One* <b>\n  > Too few.\n- [X] $n^2$\n\n> For all.")
    first, second = step.question.choices
    assert step.html.predict == "<p>Which?</p>\n"
    assert (first.text, first.html, first.is_correct) == ("One <b>", "<em>One</em> &lt;b&gt;", False)
    assert (first.feedback_html, step.question.feedback_html) == ("<p>Too few.</p>\n", "<p>For all.</p>\n")
    assert (second.text, second.is_correct) == ("n^2", True)


def test_plain_list_is_not_a_question(load_step):
    assert not load_step(PROMPT + "- a\n- b").question


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("8", (8, 0, False)),
        ("87.3% ± 2%", (0.873, 0.02, True)),
        ("-0.5 +/- .1", (-0.5, 0.1, False)),
        ("leaves", (Measure("leaves"), 0, False)),
        ("oob_recall(blue) +- 3%", (Measure("recall", "oob", "blue"), 0.03, True)),
    ],
)
def test_answer_line(load_step, line, expected):
    number = load_step(f"answer: {line}{PROMPT}").question.number
    assert (number.answer, number.tolerance, number.is_percent) == expected


def test_computed_answer_applies_then(load_step):
    step = load_step(f"scene: trees=1&depth=3\nthen: trees=9&tab=votes\nanswer: leaves{PROMPT}")
    assert step.question.number.settings == {"trees": 9, "depth": 3}


def test_goal_unlocks_only_controls_and_unlock_line(load_step):
    goal = load_step("scene: noise=0.2\ncontrols: depth\nunlock: min_leaf\ngoal: test_accuracy≥90% and leaves < 9").goal
    assert goal.conditions == [Condition(Measure("accuracy", "test"), ">=", 0.9), Condition(Measure("leaves"), "<", 9)]
    assert (goal.scene, goal.unlocked) == ({"noise": 0.2}, ["depth", "min_leaf", "x", "y"])


def test_axes_are_locked_where_they_are_the_features(load_step):
    assert load_step("scene: dataset=iris&train=axes\ncontrols: depth\ngoal: depth = 1").goal.unlocked == ["depth"]


def test_format_1_reads_format_2_markup_as_text(load_step):
    step = load_step(f"Goal: leaves <= 8\n\nAnswer: 8{PROMPT}- [x] a\n- [ ] b", version=1)
    assert not step.is_checked
    assert step.html.text == "<p>Goal: leaves &lt;= 8</p>\n<p>Answer: 8</p>\n"
    with pytest.raises(InputError, match="goal: needs “format: 2”"):
        load_step("scene: trees=1\ngoal: leaves <= 8", version=1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("goal:", "is not a condition"),
        ("goal: leaves <= 8, be good", "“be good” is not a condition"),
        ("goal: leaves <= 1,000", "is not a condition"),
        ("goal: accuracy >= 90%", "There is no measure accuracy"),
        ("goal: manual_oob_accuracy >= 90%", "There is no measure"),
        ("goal: test_accuracy >= 90", "with its %"),
        ("goal: leaves <= 8%", "not a percentage"),
        ("goal: test_recall >= 90%", "needs a class"),
        ("goal: test_recall(pink) >= 90%", "There is no class “pink”. Choose from “blue”, “orange”"),
        ("goal: test_mse <= 1", "is a classification"),
        ("goal: trees >= 2", "already meets the goal"),
        ("scene: dataset=iris\ngoal: test_accuracy >= 90%", "Set test_size"),
        ("scene: dataset=drawn\ngoal: leaves <= 8", "dataset=drawn"),
        ("controls: noise\ngoal: leaves <= 8", "cannot let the learner change noise"),
        ("controls: new_forest\ngoal: leaves <= 8", "cannot let the learner change forest_seed"),
        ("unlock: test_size\ngoal: leaves <= 8", "cannot let the learner change test_size"),
        ("controls: none\ngoal: leaves <= 8", "can change nothing"),
        ("unlock: depth", "needs a goal"),
        ("Look.\n\ngoal: leaves <= 8", "directly under"),
        (PROMPT + "answer: 37% ± 2%", "directly under"),
        ("answer: 8", "question is missing"),
        ("answer: about 8" + PROMPT, "is not an answer"),
        ("answer: oob_accuracy" + PROMPT, "needs a tolerance"),
        ("answer: oob_accuracy ± 3" + PROMPT, "must end in %"),
        ("scene: bootstrap=0\nanswer: oob_accuracy ± 3%" + PROMPT, "has no value"),
        ("answer: 8" + PROMPT + "- [x] a\n- [ ] b", "one question"),
        (PROMPT + "- [ ] a\n- [ ] b", "before a correct one"),
        (PROMPT + "- [x] a\n- b", "Every choice must start"),
        (PROMPT + "- [x] a\n- [ ] a", "same text"),
        (PROMPT + "- [x] a\n- [ ] b\n  > [see](?lesson=votng)", "Did you mean voting"),
        ("goal: leaves <= 8\n## Here\ngoal: leaves <= 9", "same title"),
    ],
)
def test_invalid_check_error_names_file_step_and_cause(load_step, text, cause):
    with pytest.raises(InputError, match=r"mine\.md, step \d \(“Here”\): .*" + re.escape(cause)):
        load_step(text)


@pytest.mark.parametrize(
    ("lines", "direction"),
    [("language: ar-EG", "rtl"), ("language: fr", "ltr"), ("direction: rtl\n\nlanguage: az-Arab", "rtl")],
)
def test_direction_follows_language_unless_stated(load_lesson, lines, direction):
    lesson = load_lesson(f"format: 2\n{lines}\n# A\n## B\n### Try: جرّب\nx")
    assert (lesson.direction, lesson.steps[0].labels) == (direction, {"try": "جرّب"})


@pytest.mark.parametrize("line", ["language: Arabic!", "direction: up"])
def test_invalid_locale_is_rejected(load_lesson, line):
    with pytest.raises(InputError, match="must be"):
        load_lesson(f"format: 2\n{line}\n# A\n## B")


def test_documented_example_parses(load_lesson):
    example = re.search(r"```markdown\n(format: 2.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.DOTALL)[1]
    assert [step.is_checked for step in load_lesson(example).steps] == [True] * 3
