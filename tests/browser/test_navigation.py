"""Browser history, the settings restored after a lesson, and state that must stay in view."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import wait_until_idle

DRAWING_QUERY = "dataset=drawn#v=1&frame=0,10,0,10&class=blue&class=orange&points=MNQMNQAw1AtxsB&check=4d3ea560"
DISABLE_STORAGE = "Object.defineProperty(window, 'sessionStorage', { get() { throw new DOMException('denied'); } })"


def open_lesson(page):
    page.get_by_role("link", name="More trees").click()
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#step-title")).to_have_text("Two scores")
    wait_until_idle(page)


@pytest.mark.parametrize("reloads", [False, True])
@pytest.mark.parametrize("query", ["dataset=spiral&trees=7", DRAWING_QUERY], ids=["settings", "drawing"])
def test_leaving_lesson_restores_settings_and_data(visit, query, reloads):
    page = visit(query)
    expected = (wait_until_idle(page), page.url)
    open_lesson(page)
    if reloads:
        page.reload()
        wait_until_idle(page)
    page.get_by_role("button", name="Leave the lesson").click()
    assert (wait_until_idle(page), page.url) == expected


def test_leaving_lesson_restores_settings_without_session_storage(visit):
    page = visit("trees=7")
    page.add_init_script(DISABLE_STORAGE)
    page.reload()
    wait_until_idle(page)
    open_lesson(page)
    page.get_by_role("button", name="Leave the lesson").click()
    assert wait_until_idle(page)["settings"]["trees"] == 7


def test_dataset_change_adds_history_entry_and_slider_does_not(visit):
    page = visit()
    history_length = page.evaluate("history.length")
    page.get_by_role("radio", name="Spiral").check()
    page.get_by_label("Max depth", exact=True).fill("3")
    assert page.evaluate("history.length") == history_length + 1
    page.go_back()
    expect(page.get_by_role("radio", name="Moons")).to_be_checked()
    page.go_forward()
    settings = wait_until_idle(page)["settings"]
    assert (settings["dataset"], settings["depth"]) == ("spiral", 3)


def test_reset_clears_link_notices(visit):
    page = visit("depth=99&lesson=unknown")
    expect(page.locator("#notices .notice")).to_have_count(2)
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#notices .notice")).to_have_count(0)


def test_more_summary_counts_changed_settings(visit):
    page = visit("flip=30")
    expect(page.locator("#more summary")).to_have_text("More 1 changed")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#more summary")).to_have_text("More")


def test_tap_on_phone_scrolls_votes_into_view(visit):
    page = visit(width=360, height=740, has_touch=True, is_mobile=True)
    page.locator("#plot-box").tap()
    expect(page.locator("#spot-votes > :first-child")).to_be_in_viewport(ratio=1)
    expect(page.locator("#plot-box")).to_be_in_viewport(ratio=0.99)
    plot = page.locator("#plot-box").bounding_box()
    assert page.locator("#spot-heading").bounding_box()["y"] >= plot["y"] + plot["height"]


def test_points_follow_axis_drag(visit):
    page = visit()
    page.get_by_role("button", name="Zoom out").click()  # so that no point is dragged out of view
    wait_until_idle(page)
    get_leftmost_pixel = """() => {
        const { width, height } = markers;
        const { data } = markers.getContext("2d").getImageData(0, 0, width, height);
        for (let x = 0; x < width; x++) for (let y = 0; y < height; y++) if (data[4 * (y * width + x) + 3]) return x;
    }"""
    initial_x = page.evaluate(get_leftmost_pixel)
    axis = page.locator("#plotly .ewdrag").bounding_box()
    x, y = axis["x"] + axis["width"] / 2, axis["y"] + axis["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y, steps=3)
    assert page.evaluate(get_leftmost_pixel) == pytest.approx(initial_x + 60, abs=2)
    page.mouse.up()
    wait_until_idle(page)
    assert page.evaluate(get_leftmost_pixel) == pytest.approx(initial_x + 60, abs=2)
