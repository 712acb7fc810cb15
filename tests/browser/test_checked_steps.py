"""Questions, goals and the hand-in, on the server's page."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import ROOT
from tests.support.browser import wait_until_idle
from tests.support.server import Server

DOCUMENTED = re.search(r"```markdown\n(format: 2.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.DOTALL)[1]
CONCEALED = "\n## As it stands\nanswer: oob_accuracy ± 1%\npanels: scores, curve\n### Predict\nWhat is it?\n"
BY_HAND = "\n## By hand\ncontrols: none\npanels: builder\ngoal: manual_test_accuracy >= 75%, manual_leaves <= 2\n"
ARABIC = """format: 2
language: ar

# الغابة العشوائية

درس قصير عن الأشجار.

## كم شجرة تكفي؟

scene: trees=1
then: trees=60

نبدأ بشجرة واحدة، ثم نرفع **Number of trees** إلى 60. المتوسط هو $y = a - b$ دائمًا.

1. انظر إلى الحدود.
2. قارن بين الدقتين.

### Predict: توقّع

ماذا يحدث لحدود القرار (decision boundary)؟

- [ ] تصبح أكثر تعرجًا
  > كل شجرة متعرجة، ولكن في أماكن مختلفة.
- [x] تصبح أنعم

### Try: جرّب

حرّك المؤشر.

### See: ماذا ترى

الحدود أنعم.
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("lessons")
    (directory / "checked.md").write_text(DOCUMENTED + CONCEALED + BY_HAND, "utf-8")
    (directory / "arabic.md").write_text(ARABIC, "utf-8")
    with Server("--lessons", str(directory), "--workers", "1") as server:
        yield server


def set_number(page, name, value):
    page.locator(f"#controls input[type=number][name={name}]").fill(str(value))


def test_choice_comes_before_the_result_and_is_final(visit):
    page = visit("lesson=checked")
    expect(page.locator("#show-me")).to_be_hidden()
    assert page.locator("#controls").evaluate("(element) => element.inert")
    page.get_by_label("It gets more jagged").check()
    page.click("#submit-answer")
    expect(page.locator("#feedback")).to_contain_text("Each tree is jagged")
    page.click("#show-me")
    assert wait_until_idle(page)["settings"]["trees"] == 60
    page.reload()
    expect(page.locator("#verdict")).to_have_text("Not quite.")
    expect(page.get_by_label("It gets smoother")).to_be_disabled()


def test_number_is_compared_with_the_score_after_the_change(visit):
    page = visit("lesson=checked&step=2")
    page.click("#submit-answer")
    expect(page.locator("#feedback")).to_be_hidden()
    page.fill("#guess", "60")
    page.keyboard.press("Enter")
    page.click("#show-me")
    wait_until_idle(page)
    score = page.inner_text("#oob-score").replace(".0%", "%")
    expect(page.locator("#verdict")).to_have_text(f"60% is too low: after the change, it is {score}, give or take 3%.")


def test_score_that_is_asked_for_is_covered(visit):
    page = visit("lesson=checked&step=4")
    for selector in ("#oob-score", "#curve"):
        expect(page.locator(selector)).to_be_hidden()
    expect(page.locator("#training-score")).to_be_visible()
    page.fill("#guess", "90")
    page.click("#submit-answer")
    expect(page.locator("#oob-score")).to_be_visible()


def test_goal_is_checked_live_and_remembered(visit):
    page = visit("lesson=checked&step=3")
    expect(page.locator("#goal-status")).to_have_text("Not met yet.")
    expect(page.locator("#step-see")).to_be_hidden()
    set_number(page, "max_leaves", 6)
    expect(page.locator("#goal-status")).to_have_text("Goal met.")
    expect(page.locator("#step-see")).to_be_visible()
    set_number(page, "max_leaves", 30)
    expect(page.locator("#goal-status")).to_contain_text("earlier")
    page.reload()
    page.click("#restore-solution")
    expect(page.locator("#goal-status")).to_have_text("Goal met.")
    assert wait_until_idle(page)["settings"]["max_leaves"] == 6


def test_link_cannot_win_by_changing_a_locked_setting(visit):
    page = visit("lesson=checked&step=3&noise=0&max_leaves=6")
    expect(page.locator("#goal-status")).to_contain_text("This step locks Noise")
    page.click("#restore-locked")
    settings = wait_until_idle(page)["settings"]
    assert (settings["noise"], settings["max_leaves"], settings["trees"]) == (None, 6, 1)


def test_goal_measures_the_hand_built_tree(visit):
    page = visit("lesson=checked&step=5&splits=r_2_0.3")
    expect(page.locator("#goal-status")).to_have_text("Goal met.")
    page.click("#restart-step")
    expect(page.locator("#goal-conditions b")).to_have_text(["50%", "1"])
    page.click("#restore-solution")
    expect(page.locator("#goal-status")).to_have_text("Goal met.")


def test_clearing_reopens_the_question(visit):
    page = visit("lesson=checked")
    page.get_by_label("It gets smoother").check()
    for button in ("submit-answer", "open-hand-in", "clear-progress", "confirm-clear", "close-hand-in"):
        page.click(f"#{button}")
    page.reload()
    expect(page.get_by_label("It gets smoother")).to_be_enabled()


def test_sandboxed_frame_keeps_progress_and_shows_the_hand_in(new_page, server):
    page = new_page()
    page.set_content(
        f'<iframe sandbox="allow-scripts" width=1200 height=700 src="{server.url}?lesson=checked&embed=1">'
    )
    frame = page.frame_locator("iframe")
    frame.get_by_label("It gets smoother").check()
    for button in ("submit-answer", "next-step", "previous-step"):
        frame.locator(f"#{button}").click()
    expect(frame.locator("#verdict")).to_have_text("Correct.")
    frame.locator("#open-hand-in").click()
    expect(frame.locator("#storage-warning")).to_be_visible()
    steps = json.loads(frame.locator("#hand-in-text").input_value())["steps"]
    assert steps == [{"lesson": "checked", "step": "More trees", "answer": "It gets smoother"}]


def test_arabic_lesson_reads_from_the_right(visit):
    page = visit("lesson=arabic")
    assert page.get_attribute("#lesson", "lang") == "ar"
    expect(page.locator("#step-predict h3")).to_have_text("توقّع")
    radio, text = (page.locator(f"#choices {tag}").first.bounding_box() for tag in ("input", ".prose"))
    assert radio["x"] > text["x"]
    symbols = [symbol.bounding_box()["x"] for symbol in page.locator("#step-text mi").all()]
    assert symbols[0] < symbols[1] < symbols[2]
