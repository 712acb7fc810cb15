"""The layout, in the wide font that `new_page` forces."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import FIND_LAYOUT_DEFECTS, wait_until_idle

HAS_NO_OVERFLOW = "(e) => e.scrollHeight <= e.clientHeight + 2 && e.scrollWidth <= e.clientWidth"
# Common screens, and both sides of the style sheets' main breakpoints.
WIDTHS = (320, 375, 559, 560, 600, 768, 899, 900, 1040, 1239, 1240, 1440, 1536, 1920)
VIEWS = {
    "first screen": "",
    "score": "tab=score&spot=0.5,0.25",
    "trees": "tab=trees&tree=1&node=r",
    "votes": "tab=votes",
    "compare": "tab=compare&compare=switches",
    "features": "tab=features&dataset=penguins&tree=1",
    "lesson": "lesson=voting",
    "embed": "embed=1",
    "stage": "focus=spot&point=5",
    "stage in an embed": "embed=1&focus=sample&dataset=marbles&controls=trees",
}


def sweep_widths(page):
    """Resize `page` to each of WIDTHS, and yield the width once the page is idle."""
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": page.viewport_size["height"]})
        wait_until_idle(page)
        yield width


def test_forced_font_is_as_wide_as_dejavu_sans(visit):
    width_em = (
        visit()
        .locator("#training-title")
        .evaluate("""(label) => {
      label.style.cssText = "font-size: 100px; font-weight: 400; width: max-content";
      return label.offsetWidth / 100;
    }""")
    )
    assert width_em >= 8.7


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (1280, 720), (1024, 768)])
def test_first_screen_fits_without_scrolling(visit, width, height):
    page = visit(width=width, height=height)
    for selector in ("html", "#left", "#scores", ".score.training", ".score.oob", "#tabs", "#top"):
        assert page.locator(selector).evaluate(HAS_NO_OVERFLOW), selector


@pytest.mark.parametrize("view", VIEWS)
def test_view_has_no_layout_defects_at_any_width(visit, view):
    page = visit(VIEWS[view], height=480 if "embed" in view else 768)
    expect(page.locator("#notices")).to_be_empty()
    widths_by_defect = {}
    for width in sweep_widths(page):
        for defect in page.evaluate(FIND_LAYOUT_DEFECTS):
            widths_by_defect.setdefault(defect, []).append(width)
    assert not widths_by_defect, "\n".join(f"{defect} at {widths}" for defect, widths in widths_by_defect.items())


@pytest.mark.parametrize(
    ("selector", "style", "expected_defect"),
    [
        ("#top", "min-width: 2000px", "horizontal overflow"),
        ("#oob-title", "display: block; width: 60px; overflow: hidden; white-space: nowrap", "clipped text"),
        (".thumbnails", "grid-template-columns: 1fr 0", "collapsed grid item"),
        (".thumbnails", "grid-template-columns: repeat(5, 20px)", "overlapping text"),
    ],
)
def test_injected_layout_defect_is_found(visit, selector, style, expected_defect):
    page = visit()
    page.locator(selector).first.evaluate("(element, style) => { element.style.cssText = style }", style)
    assert any(expected_defect in defect for defect in page.evaluate(FIND_LAYOUT_DEFECTS))


def test_embed_fits_widths_from_560_to_1100(visit):
    page = visit("embed=1")
    for width in (560, 700, 900, 1040, 1100):
        page.set_viewport_size({"width": width, "height": 480})
        wait_until_idle(page)
        for selector in ("html", "#scores", ".score.oob"):
            assert page.locator(selector).evaluate(HAS_NO_OVERFLOW), (width, selector)


def test_compare_cards_form_two_rows_and_two_columns(visit):
    page = visit("tab=compare&compare=switches")
    cards = page.locator("#cards figure")
    for width in sweep_widths(page):
        expect(cards).to_have_count(4)
        boxes = cards.evaluate_all("(cards) => cards.map((card) => card.getBoundingClientRect().toJSON())")
        assert (len({box["x"] for box in boxes}), len({box["y"] for box in boxes})) == (2, 2), width
        assert boxes[0]["right"] < boxes[1]["left"], width
