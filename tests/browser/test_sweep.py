"""The sweep panel, the overlaid refits and the Bayes boundary."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from forest.settings import SETTING_SCHEMAS
from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle

COMPARISON_COUNT = len(SETTING_SCHEMAS["compare"]["enum"])
SMALL = {"points": 60, "trees": 8}
SMALL_QUERY = "points=60&trees=8&tab=compare"
READ_LINES = """(id) => document.querySelector(`#${id} .graph`).data.filter((trace) => !trace.fill)
  .map(({ x, y }) => ({ x, y }))"""
# The number of pixels in the test set's color, on the diagonal of a canvas whose axes have equal ranges, and off it.
COUNT_BOUNDARY_PIXELS = """(canvas) => {
  const context = document.createElement("canvas").getContext("2d");
  context.fillStyle = getComputedStyle(canvas).getPropertyValue("--test");
  context.fillRect(0, 0, 1, 1);
  const [color, { width, height }] = [String(context.getImageData(0, 0, 1, 1).data), canvas];
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  const counts = [0, 0];
  for (let index = 0; index < width * height; index += 1) {
    const offset = (index % width) / width + Math.floor(index / width) / height - 1;
    if (String(data.subarray(4 * index, 4 * index + 4)) === color) counts[Number(Math.abs(offset) > 0.03)] += 1;
  }
  return counts;
}"""


def compute_means(name, **settings):
    runs = {}
    for index in range(fetch_json("sweep", **settings)["page_count"]):
        page = fetch_json("sweep", page=index, **settings)
        for value, result in zip(page["values"], page["results"][name], strict=True):
            runs.setdefault(value, []).append(result)
    return np.mean(list(runs.values()), axis=1)


def read_lines(page, container="sweep-chart"):
    names = page.locator(f"#{container} .key > span").all_text_contents()
    return dict(zip(names, page.evaluate(READ_LINES, container), strict=True))


def test_click_and_arrow_keys_set_value_without_refetching(visit):
    page = visit(SMALL_QUERY)
    page.get_by_role("radio", name="Sweep").check()
    page.locator("#sweep-parameter").select_option("depth")
    wait_until_idle(page)
    lines = read_lines(page)
    assert list(lines) == ["test", "out-of-bag", "training", "Bayes error"]
    expected = compute_means("test", sweep="depth", **SMALL)
    assert lines["test"]["y"] == pytest.approx(expected)
    expect(page.locator("#sweep-note")).to_contain_text(f"{expected.min():.1%}, at max depth {expected.argmin() + 1}.")

    urls = []
    page.on("request", lambda request: urls.append(request.url))
    area = page.locator("#sweep-chart .nsewdrag").bounding_box()
    page.mouse.click(area["x"] + area["width"] * 0.19, area["y"] + area["height"] / 2)
    expect(page.locator("#depth")).to_have_value("5")
    wait_until_idle(page)
    for _ in range(2):  # without waiting for the chart between them
        page.locator("#sweep-chart .graph").press("ArrowRight")
    expect(page.locator("#depth")).to_have_value("7")
    assert wait_until_idle(page)["settings"]["depth"] == 7
    assert [url for url in urls if "api/sweep" in url] == []


def test_feature_counts_and_pinned_forest_overlay(visit):
    page = visit(f"dataset=friedman&{SMALL_QUERY}&sweep=depth&overlay=features&pin=trees%3D2")
    lines, settings = read_lines(page), {"dataset": "friedman", "sweep": "depth", **SMALL}
    changes = {
        "test, m = √p = 3 (this forest)": {},
        "test, m = p = 10": {"features": 10},
        "test, m = p/2 = 5": {"features": 5},
        "test, pinned: number of trees 2": {"trees": 2},
    }
    assert list(lines) == [*changes, "noise"]
    for name, change in changes.items():
        assert lines[name]["y"] == pytest.approx(compute_means("test", **settings | change))


def test_choosing_features_per_split_turns_its_switch_on(visit):
    page = visit("dataset=iris&trees=5&random_feature=0&tab=compare&sweep=features")
    assert next(iter(read_lines(page))) == "cross-validated"
    page.locator("#sweep-chart .graph").press("ArrowLeft")
    expect(page.get_by_label("Random feature per split")).to_be_checked()
    expect(page.locator("#features")).to_be_visible()  # while More is closed
    expect(page.locator("#features")).to_have_value("3")


def test_sweep_streams_and_yields_to_slider(visit):
    page, held_routes = visit(SMALL_QUERY), []
    page.route(re.compile(r"api/sweep.*page=2"), lambda route: held_routes.append(route))
    with page.expect_request(re.compile(r"api/sweep.*page=2")):
        page.get_by_role("radio", name="Sweep").check()
    expect(page.locator("#sweep-note")).to_contain_text("results so far")
    expect(page.locator("#sweep-chart .scatterlayer .trace").first).to_be_attached()
    assert page.get_by_role("progressbar").evaluate("(bar) => bar.value") == pytest.approx(2 / 6)
    page.locator("#depth").fill("2")
    page.wait_for_function("() => drawn.at(-1).settings.depth === 2")
    page.unroute_all()
    wait_until_idle(page)
    assert read_lines(page)["test"]["y"] == pytest.approx(compute_means("test", depth=2, **SMALL))


def test_rejected_page_keeps_earlier_points(visit):
    page = visit(SMALL_QUERY)
    page.route(re.compile(r"api/sweep.*page=1"), lambda route: route.fulfill(status=400, json={"error": "Too large."}))
    page.get_by_role("radio", name="Sweep").check()
    expect(page.locator("#sweep-note")).to_contain_text("stopped early. Too large.")
    wait_until_idle(page)
    assert read_lines(page)["test"]["x"] == fetch_json("sweep", **SMALL)["values"]


@pytest.mark.parametrize(
    ("query", "panel", "view_count"),
    [
        ("compare=switches", "comparison", COMPARISON_COUNT + 1),
        ("panels=compare", "comparison", COMPARISON_COUNT + 1),
        ("panels=comparison&sweep=depth", "comparison", COMPARISON_COUNT),
        ("panels=sweep", "sweep", 0),
        ("focus=sweep", "sweep", 0),
    ],
)
def test_compare_tab_shows_one_panel(visit, query, panel, view_count):
    page = visit(f"{SMALL_QUERY}&{query}")
    expect(page.locator("#compare-panel .panel:visible")).to_have_id(panel)
    expect(page.locator("#compare-views").get_by_role("radio")).to_have_count(view_count)


def test_sweep_stays_open_after_leaving_stage(visit):
    page = visit(f"{SMALL_QUERY}&focus=sweep")
    page.keyboard.press("Escape")
    expect(page.get_by_role("radio", name="Sweep")).to_be_checked()
    expect(page.locator("#sweep-chart")).to_be_visible()


def test_refits_accumulate_and_lead_to_bias_and_variance(visit):
    page = visit("dataset=xsinx&points=30&trees=8&tab=compare&compare=refits")
    for card in range(2):
        expect(page.locator("#cards .outlines").nth(card).locator("img").nth(2)).to_be_attached(timeout=20_000)
    page.get_by_role("button", name="Measure bias and variance").click()
    wait_until_idle(page)
    settings = {"dataset": "xsinx", "points": 30, "measure": "bias"}
    assert read_lines(page)["bias²"]["y"] == pytest.approx(compute_means("bias_squared", **settings))
    page.locator("#sweep-measure").select_option("variance")
    wait_until_idle(page)
    assert read_lines(page)["ρσ² + (1 − ρ)σ²/B"]["y"] == pytest.approx(compute_means("formula", **settings))  # noqa: RUF001
    page.get_by_role("radio", name="Moons").check()
    expect(page.locator("#sweep-heading")).to_have_text("Error against number of trees")


def test_link_draws_bayes_boundary_on_plot_and_cards(visit):
    page = visit("dataset=diagonal&trees=5&bayes=1&tab=compare&compare=refits")
    expect(page.locator("#cards")).to_contain_text("on the test set")
    page.get_by_role("button", name="Pause").click()
    wait_until_idle(page)
    expect(page.locator("#caption")).to_contain_text("The dashed line is the Bayes boundary")
    for canvas in (page.locator("#markers"), page.locator("#cards canvas").last):
        on_diagonal, elsewhere = canvas.evaluate(COUNT_BOUNDARY_PIXELS)
        assert (on_diagonal > 100, elsewhere) == (True, 0)
    page.locator("#refit-bayes input").uncheck()
    expect(page.locator("#caption")).not_to_contain_text("Bayes")
    assert page.locator("#markers").evaluate(COUNT_BOUNDARY_PIXELS) == [0, 0]


def test_refit_cards_do_not_touch_on_stage(visit):
    page = visit("trees=5&focus=comparison&compare=refits")
    expect(page.locator("#cards figure")).to_have_count(2)
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#comparison")).to_have_attribute("aria-busy", "false")
    tree, forest = (card.bounding_box() for card in page.locator("#cards figure").all())
    assert tree["x"] + tree["width"] + 10 < forest["x"]


def test_score_chart_shows_bayes_limit(visit):
    page = visit("flip=20")
    ceiling = 1 - fetch_json("bayes")["error"]
    assert set(read_lines(page, "curve-chart")[f"Bayes limit{ceiling:.1%}"]["y"]) == {ceiling}


@pytest.mark.parametrize("dataset", ["moons", "friedman"])
def test_controls_fit_first_screen(visit, dataset):
    page = visit(f"dataset={dataset}", width=1280, height=720)
    for element in (page.get_by_role("radio", name="Friedman"), page.locator("#more summary")):
        expect(element).to_be_in_viewport(ratio=1)
