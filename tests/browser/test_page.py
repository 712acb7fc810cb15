"""The first screen: controls, plot and URL."""

import io
import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import get_screen_position, wait_until_idle
from tests.support.server import Server

MOONS = fetch_json("forest", grid=1)["data"]


def get_plot_image(page):
    return page.locator("#plotly image").get_attribute("href")


def test_url_reproduces_plot(visit, new_page):
    page = visit()
    page.get_by_role("radio", name="Blobs").check()
    page.get_by_label("Points", exact=True).fill("450")
    page.get_by_label("Noise", exact=True).fill("0.55")
    page.get_by_label("Random feature per split").uncheck()
    page.get_by_role("button", name="New data").click()
    page.get_by_role("button", name="New forest").click()
    page.get_by_text("More", exact=True).click()
    page.get_by_label("Impurity").select_option("entropy")
    page.get_by_role("button", name="Zoom in").click()
    result = wait_until_idle(page)
    settings = {"dataset": "blobs", "points": 450, "noise": 0.55, "random_feature": 0, "seed": 1, "forest_seed": 1}
    assert result["oob_accuracy"] == fetch_json("forest", criterion="entropy", **settings)["oob_accuracy"]

    second_page = new_page()
    second_page.goto(page.url)
    assert wait_until_idle(second_page) == result
    assert get_plot_image(second_page) == get_plot_image(page)


def test_slider_drag_updates_plot_in_order_with_bounded_requests(visit):
    page = visit()
    page.evaluate("""() => {
      const originalFetch = fetch;
      let inFlight = 0;
      window.maxInFlight = 0;
      window.fetch = async (url, options) => {
        const increment = Number(url.startsWith("api/forest"));
        maxInFlight = Math.max(maxInFlight, (inFlight += increment));
        return originalFetch(url, options).finally(() => (inFlight -= increment));
      };
    }""")
    slider = page.get_by_label("Number of trees").bounding_box()
    page.mouse.move(slider["x"] + 5, slider["y"] + 10)
    page.mouse.down()
    page.mouse.move(slider["x"] + slider["width"], slider["y"] + 10, steps=60)
    assert wait_until_idle(page)["settings"]["trees"] == 200  # with the button still down
    trees = page.evaluate("drawn.slice(1).map((detail) => detail.settings.trees)")
    assert len(trees) > 2
    assert trees == sorted(trees)
    assert page.evaluate("maxInFlight") <= 5
    expect(page).to_have_url(re.compile(r"\?trees=200$"))


def test_tree_count_input_accepts_values_up_to_limit(visit):
    page = visit()
    number_input = page.locator("input[name=trees][type=number]")
    number_input.fill("2000")
    assert wait_until_idle(page)["settings"]["trees"] == 2000
    number_input.press("Enter")
    number_input.clear()
    number_input.press_sequentially("2001")
    number_input.press("Enter")
    expect(page.locator("#notices")).to_contain_text("from 1 to 2,000")
    expect(number_input).to_have_value("2000")


def test_invalid_query_values_fall_back_to_defaults_with_notice(visit):
    page = visit("trees=9999999&depth=<b>abc</b>&dataset=xor")
    assert {"trees": 60, "depth": 12, "dataset": "xor"}.items() <= wait_until_idle(page)["settings"].items()
    expect(page.locator("#notices")).to_contain_text("trees=9999999")
    expect(page.locator("#notices")).to_contain_text("depth=<b>abc</b>")


@pytest.mark.parametrize(("query", "expected_text"), [("zoom=1,0,0,1", "zoom=1,0,0,1"), ("tress=5", "tress")])
def test_invalid_zoom_or_unknown_setting_shows_notice(visit, query, expected_text):
    expect(visit(query).locator("#notices")).to_contain_text(expected_text)


def test_over_budget_request_shows_error_until_reset(visit):
    page = visit("points=10000&depth=64&useless=1&random_feature=0&trees=1")
    page.locator("input[name=trees][type=number]").fill("2000")
    expect(page.get_by_role("alert")).to_contain_text("Lower trees")
    page.get_by_role("button", name="Reset").click()
    assert wait_until_idle(page)["settings"]["trees"] == 60
    expect(page.get_by_role("alert")).to_be_hidden()


def test_hover_shows_class_probabilities(visit):
    page = visit()
    page.mouse.move(*get_screen_position(page, MOONS["frame"], 2.5, 1.7))
    blue, orange = fetch_json("probe", spot="2.5,1.7")["prediction"]
    expect(page.locator("#tooltip")).to_contain_text(f"orange{orange:.0%}blue{blue:.0%}")


def test_markers_and_background_align_with_axes(visit):
    page = visit("dataset=quadrants&points=16&trees=1&bootstrap=0&random_feature=0")
    data = fetch_json("forest", dataset="quadrants", points=16, grid=1)["data"]
    screenshot = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    colors = page.locator("#legend .marker path").evaluate_all(
        "(paths) => paths.map((path) => path.getAttribute('fill'))"
    )
    for x, y, label in zip(*(data["marks"][name] for name in ("x", "y", "label")), strict=True):
        screen_x, screen_y = get_screen_position(page, data["frame"], x, y)
        assert "#" + bytes(screenshot[round(screen_y), round(screen_x)]).hex() == colors[int(label)]
    assert page.locator("#plotly image").bounding_box() == pytest.approx(
        page.locator("#markers").bounding_box(), abs=0.6
    )


def test_mistakes_checkbox_toggles_highlight(visit):
    page = visit("depth=2")
    count_painted_bytes = (
        "() => markers.getContext('2d').getImageData(0, 0, markers.width, markers.height).data.filter(Boolean).length"
    )
    before = page.evaluate(count_painted_bytes)
    page.get_by_label("Mark mistakes").check()
    assert page.evaluate(count_painted_bytes) > 1.1 * before
    page.get_by_label("Mark mistakes").uncheck()
    assert page.evaluate(count_painted_bytes) == before


def test_drag_zoom_renders_at_device_resolution(visit):
    page = visit(device_scale_factor=2)
    page.mouse.move(*get_screen_position(page, MOONS["frame"], 0, 1))
    page.mouse.down()
    page.mouse.move(*get_screen_position(page, MOONS["frame"], 1, 0), steps=4)
    with page.expect_response(re.compile("api/forest.*zoom")) as response:
        page.mouse.up()
    grid, area = response.value.json()["grid"], page.locator("#markers").bounding_box()
    assert grid["frame"] == pytest.approx([0, 1, 0, 1], abs=0.02)
    # The side that is fitted to the aspect ratio is rounded up: to a device pixel in the grid, and to a CSS pixel here.
    assert sorted((2 * area["width"] - grid["width"], 2 * area["height"] - grid["height"])) in ([0, 0], [0, 1])
    assert wait_until_idle(page)["settings"]["spot"] == ""
    page.get_by_role("button", name="Show all the data").click()
    assert wait_until_idle(page)["settings"]["zoom"] == ""


@pytest.mark.parametrize(("query", "color"), [("", (0, 114, 178)), ("dataset=xsinx", (213, 94, 0))])
def test_png_download_contains_background_and_markers(visit, query, color):
    page = visit(query)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as PNG").click()
    image = np.asarray(Image.open(download.value.path()).convert("RGB"), int)
    assert (image == color).all(axis=-1).sum() > 2000
    assert (np.ptp(image, axis=-1) > 40).mean() > (0.005 if query else 0.5)


def test_page_recovers_after_server_restart(new_page):
    with Server("--workers", "1") as server:
        page = new_page()
        page.goto(server.url)
        wait_until_idle(page)
    page.get_by_label("Max depth").fill("3")
    expect(page.locator("#notices")).to_contain_text("not answering")
    page.get_by_label("Number of trees").fill("9")
    with server:
        assert {"depth": 3, "trees": 9}.items() <= wait_until_idle(page)["settings"].items()
        expect(page.locator("#notices")).to_be_empty()


def test_page_retries_after_503(visit):
    page = visit()
    page.route("**/api/forest*", lambda route: route.fulfill(status=503, headers={"Retry-After": "1"}), times=1)
    page.get_by_label("Max depth").fill("4")
    assert wait_until_idle(page)["settings"]["depth"] == 4


def test_placeholder_and_scores_show_before_plotly_loads(new_page, server):
    page, pending_routes, hosts = new_page(), [], set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2] if request.url[:4] == "http" else None))
    page.route("**/plotly.min.js", lambda route: pending_routes.append(route))
    page.goto(server.url, wait_until="commit")
    expect(page.locator("#placeholder")).to_be_visible()
    expect(page.get_by_label("Training accuracy")).to_have_text("100%")
    page.get_by_label("Max depth").fill("1")
    expect(page.get_by_label("Training accuracy")).not_to_have_text("100%")
    pending_routes[0].continue_()
    assert wait_until_idle(page)["settings"]["depth"] == 1
    assert hosts - {None} == {f"127.0.0.1:{server.port}"}


def test_phone_plot_stays_visible_and_allows_touch_scroll(visit):
    page = visit(width=360, height=700, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    cdp_session = page.context.new_cdp_session(page)
    for event_type, y in [("touchStart", 300), *(("touchMove", y) for y in range(280, 120, -20)), ("touchCancel", 0)]:
        cdp_session.send(
            "Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [{"x": 200, "y": y}] if y else []}
        )
    page.wait_for_function("() => scrollY > 100")
    page.get_by_label("Noise", exact=True).scroll_into_view_if_needed()
    expect(page.locator("#markers")).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(*get_screen_position(page, MOONS["frame"], 2.5, 1.7))
    expect(page).to_have_url(re.compile(r"spot=2\.[45]\d*,1\.[67]"))


def test_inapplicable_controls_are_hidden(visit):
    page = visit("dataset=iris")
    expect(page.get_by_label("Noise", exact=True)).to_be_hidden()
    page.get_by_role("radio", name="Abs").check()
    expect(page.get_by_label("Noise", exact=True)).to_be_visible()
    expect(page.get_by_label("Random feature per split")).to_be_hidden()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_tabs_have_no_serious_axe_violations(visit, theme):
    page = visit("point=14&tree=2&node=ry&compare=switches", color_scheme=theme)
    assert page.locator("html").get_attribute("data-theme") == theme
    for tab in page.get_by_role("tab").all():
        tab.click()
        wait_until_idle(page)
        violations = Axe().run(page).response["violations"]
        serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
        assert [(violation["id"], violation["nodes"][0]["html"]) for violation in serious] == []
