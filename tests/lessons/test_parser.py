"""Parsing and validation of custom lesson files."""

import json
import re

import pytest

from forest.errors import InputError
from forest.lessons import encode_course
from tests.support import ROOT

# Teachers have files like this one. Never edit it to make a test pass.
FORMAT_1 = """format: 1

# Café lesson

Two steps,
that’s all.

## First

scene: http://localhost:8000/?dataset=spiral&trees=1&bootstrap=0&theme=dark&lesson=voting&step=3
controls: trees, depth
panels: scores curve
then: trees=60 noise=0.1

Note: it costs $5, or *maybe* $10.

### Predict

Is $n^2$ large?

### Try

Slide.

### See

| a |
|---|
| 1 |

## Second
"""


@pytest.fixture
def load_course(tmp_path):
    def write_and_load(content, name="mine.md"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return json.loads(encode_course(tmp_path))

    return write_and_load


def make_lesson_text(text):
    return f"format: 1\n# Title\n## Fine\n## Here\n\n{text}\n"


def test_format_1_file_parses_unchanged(load_course):
    lesson = load_course(FORMAT_1, "03 Café lesson.md")[-1]
    first, second = lesson.pop("steps")
    assert lesson == {"name": "café-lesson", "title": "Café lesson", "summary": "Two steps, that’s all.", "added": True}
    assert first["staging"] == {
        "scene": {
            "dataset": "spiral",
            "trees": 1,
            "bootstrap": False,
            "controls": "trees,depth",
            "panels": "scores,curve",
        },
        "then": {"trees": 60, "noise": 0.1},
        "fragment": "",
    }
    assert first["html"]["text"] == "<p>Note: it costs $5, or <em>maybe</em> $10.</p>\n"
    assert "<msup><mi>n</mi><mn>2</mn></msup>" in first["html"]["predict"]
    assert "<td>1</td>" in first["html"]["see"]
    assert second["title"] == "Second"
    assert second["staging"]["scene"] == {"controls": "trees,depth,bootstrap,random_feature", "panels": "scores,legend"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encoding_and_newline_do_not_change_result(load_course, encoding, newline):
    assert load_course(FORMAT_1.replace("\n", newline).encode(encoding)) == load_course(FORMAT_1)


def test_scene_url_keeps_drawing_fragment(load_course):
    staging = load_course(make_lesson_text("Scene: https://example.org/a/?dataset=drawn#v=1&p=2"))[-1]["steps"][1][
        "staging"
    ]
    assert (staging["scene"]["dataset"], staging["fragment"]) == ("drawn", "v=1&p=2")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "a <img src=x onerror=alert(1)>",
        r"$\text{<img src=x onerror=alert(1)>}$",
        r"$\text{&lt;img src=x&gt;}$",
        r"$\href{javascript:alert(1)}{x}$",
        "[x](javascript:alert(1))",
    ],
)
def test_html_and_script_urls_are_escaped(load_course, text):
    html = load_course(make_lesson_text(text))[-1]["steps"][1]["html"]["text"]
    assert not re.search(r"<script|<img|href=", html)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("scene: trees=0", "trees must be a whole number"),
        ("scene: tres=3", "Did you mean trees"),
        ("scene: a spiral", "There is no setting a"),
        ("scene: dataset=file", "does not contain the file"),
        ("then: depth=abc", "depth must be"),
        ("sceen: trees=3", "Check its spelling"),
        ("scene: trees=3\nLook at this.", "leave a blank line"),
        ("scene: trees=3\n\nscene: depth=3", "two scene: lines"),
        ("controls: tree", "“tree” is not one of the controls. Choose from"),
        ("then: panels=chart", "“chart” is not one of the panels"),
        ("scene dataset=spiral", "its colon"),
        ("scene=?dataset=spiral", "its colon"),
        ("controls trees, depth", "its colon"),
        ("Look.\n\nthen: trees=3", "directly under the step's heading"),
        ("Look.\n###See\nThe answer.", "“###See” needs a space"),
        ("##Next step", "needs a space"),
        ("#### See", "exactly three #"),
        ("scene: x=99", "x=99, but the data has 3 columns"),
        ("scene: dataset=iris\nthen: columns=1,9", "columns=9, but the data has 5 columns"),
        ("scene: points=50 point=51", "point=51, but the data has 50 rows"),
        ("scene: dataset=iris task=regression", "Regression needs numbers"),
        ("[next](?lesson=votng)", "Did you mean voting?"),
        ("[next](?lesson=mine&step=3)", "has 2 steps"),
        ("[next](?lesson=voting&trees=0)", "trees must be"),
        ("### Guess", "Predict, Try and See"),
        ("### See\n### See", "once each"),
        ("# Another", "one # title"),
        ("$x^$", "cannot be parsed"),
        (r"$\fraq{1}{2}$", r"\fraq, which is not a known command"),
        ("![a tree](tree.png)", "cannot contain an image"),
    ],
)
def test_invalid_step_error_names_file_step_and_cause(load_course, text, cause):
    with pytest.raises(InputError, match=r"mine\.md, step 2 \(“Here”\): .*" + re.escape(cause)):
        load_course(make_lesson_text(text))


def test_section_heading_at_step_level_is_rejected(load_course):
    with pytest.raises(InputError, match=r"mine\.md, step 3 .*### Predict"):
        load_course(make_lesson_text("## Predict"))


@pytest.mark.parametrize("text", ["Then look at the plot.", "Controls are on the left.", "Scene one", "#1 is first"])
def test_prose_that_resembles_markup_is_text(load_course, text):
    assert load_course(make_lesson_text(text))[-1]["steps"][1]["html"]["text"] == f"<p>{text}</p>\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "first line is “format: 1”"),
        (b"PK\x03\x04\x81\xff", "plain text file"),
        ("format: 3\n# A\n## B", "Update Forest Playground"),
        ("format: 1\n## B", "title"),
        ("format: 1\n# A\ntext", "no steps"),
    ],
)
def test_invalid_file_error_names_file_and_cause(load_course, content, cause):
    with pytest.raises(InputError, match=r"mine\.md: .*" + re.escape(cause)):
        load_course(content)


def test_custom_lessons_append_in_order_or_replace_builtin(load_course, tmp_path):
    builtin_names = [lesson["name"] for lesson in json.loads(encode_course())]
    for name in ("README.md", "._2 b.md", "notes.pdf"):
        (tmp_path / name).write_text("not a lesson")
    for name in ("10 a.md", "2 b.TXT", "voting.md"):
        lessons = load_course(make_lesson_text(""), name)
    assert [lesson["name"] for lesson in lessons] == [*builtin_names, "b", "a"]
    assert lessons[builtin_names.index("voting")]["title"] == "Title"
    with pytest.raises(InputError, match="duplicate lesson name “a”"):
        load_course(make_lesson_text(""), "a.md")


def test_empty_or_missing_directory_raises(tmp_path):
    with pytest.raises(InputError, match="There are no lessons in"):
        encode_course(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        encode_course(tmp_path / "absent")


def test_documented_example_parses(load_course):
    example = re.search(r"```markdown\n(.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.DOTALL)[1]
    assert list(load_course(example)[-1]["steps"][0]["html"]) == ["text", "predict", "try", "see"]
