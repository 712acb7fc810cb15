"""Every built-in step, as displayed: the scores that it states are on the screen, and its terms are standard."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.lessons.claims import SOLUTIONS, STEPS
from tests.support.browser import wait_until_idle
from tests.support.vocabulary import find_nonstandard_terms

LESSON_NAMES = list(dict.fromkeys(lesson for lesson, _ in STEPS))
SCORE = re.compile(r"\d+\.\d+%?|\d+%")


def get_result_text(page):
    """The visible text of the scores and the panels."""
    return " ".join(page.locator(":is(#scores, #side):visible").all_inner_texts())


def answer_question(page, question):
    if question["number"]:
        page.locator("#guess").fill("1")
    else:
        page.locator("#choices input").first.check()
    page.get_by_role("button", name="Answer").click()


@pytest.mark.parametrize("lesson", LESSON_NAMES)
def test_stated_scores_are_displayed(new_page, server, lesson):
    page = new_page(width=1280, height=720)
    page.set_default_timeout(60_000)  # a sweep fits up to 300 forests
    steps = [(name, step) for name, step in STEPS.items() if name[0] == lesson and "see" in step["html"]]
    for number, (name, step) in enumerate(steps, 1):
        solution = {key: int(value) if value is False else value for key, value in SOLUTIONS.get(name, {}).items()}
        page.goto(f"{server.url}?{urlencode({'lesson': lesson, 'step': number} | solution)}")
        expect(page.locator("#step-title")).to_have_text(step["title"])
        wait_until_idle(page)
        result_text = get_result_text(page)
        if step.get("question"):
            answer_question(page, step["question"])
        if step["staging"]["then"]:
            page.locator("#show-me").click()
        page.locator("#step-see summary").click()
        wait_until_idle(page)
        result_text += " " + get_result_text(page)
        stated_scores = SCORE.findall(re.sub(r"<math.*?</math>", "", step["html"]["see"]))
        assert set(stated_scores) <= set(SCORE.findall(result_text)), step["title"]
        assert find_nonstandard_terms(page.locator("body").inner_text()) == [], step["title"]
