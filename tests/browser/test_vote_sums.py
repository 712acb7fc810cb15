"""The tiles and sums that explain the prediction at a point."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import fetch_json


def add_tiles(page, selector="[data-tree]"):
    return sum(float(text.replace("−", "-")) for text in page.locator(f"#spot {selector} b").all_inner_texts())


def test_displayed_probabilities_add_up_to_displayed_prediction(visit):
    page = visit("dataset=spiral&depth=5&point=25")
    expect(page.locator("#spot [data-tree] small")).to_have_text([str(tree) for tree in range(1, 61)])
    expect(page.locator(".vote-sums")).to_contain_text("More trees vote orange, but the probabilities favor blue.")
    for name in ("blue", "orange"):
        page.locator("#spot .prediction").get_by_role("button", name=name).click()
        rows = page.locator("#spot .vote-sums tr").filter(has_text=name).all_inner_texts()
        for row, selector in zip(rows, ("[data-tree]", "[data-tree]:not(.in-bag)"), strict=True):
            total, tree_count, percent = map(float, re.search(r"([\d.]+) ÷ (\d+) = (\d+)%", row).groups())
            assert tree_count == page.locator(f"#spot {selector}").count()
            assert add_tiles(page, selector) == pytest.approx(total, abs=0.05)
            assert round(100 * total / tree_count) == percent


def test_regression_tiles_are_paged_and_reached_by_keyboard(visit):
    page = visit("dataset=xsinx&trees=70&spot=5,0&focus=spot")
    first_page_sum = add_tiles(page)
    page.get_by_role("button", name="Later votes").click()
    expect(page.locator("#spot [data-tree]")).to_have_count(10)
    [expected] = fetch_json("spot", dataset="xsinx", trees=70, spot="5,0")["prediction"]
    assert (first_page_sum + add_tiles(page)) / 70 == pytest.approx(expected, abs=0.001)
    page.locator("[data-tree='61']").press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#spot [data-tree][aria-pressed=true]")).to_have_attribute("data-tree", "62")
    expect(page.locator("[data-tree='62']")).to_be_focused()
