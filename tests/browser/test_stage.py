"""The stage, each panel's downloads, and the plot's aspect ratio."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from forest.settings import TAB_PANELS
from tests.support.api import fetch_json
from tests.support.browser import FIND_LAYOUT_DEFECTS, wait_until_idle
from tests.support.server import Server

PANELS = [name for names in TAB_PANELS.values() for name in names]


def get_font_size(locator):
    return locator.evaluate("(element) => parseFloat(getComputedStyle(element).fontSize)")


def set_focus(page, name):
    """As Back and Forward do, without a reload."""
    page.evaluate(
        """(name) => {
          const url = new URL(location);
          url.searchParams.set("focus", name);
          history.replaceState(null, "", url);
          dispatchEvent(new PopStateEvent("popstate"));
        }""",
        name,
    )
    wait_until_idle(page)


def download_panel(page, *formats):
    page.locator(".on-stage").get_by_role("button", name="Numbers and downloads").click()
    paths = []
    for name in formats:
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download {name}", exact=True).click()
        paths.append(download.value.path())
    return paths


def read_csv(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_button_swaps_panel_and_plot_and_escape_restores_them(visit):
    page = visit()
    panel, plot = page.locator("#curve"), page.locator("#plot")
    plot_box, font_size = plot.bounding_box(), get_font_size(page.locator("#curve .xtitle"))
    expect(panel.locator(".panel-tools")).to_have_css("opacity", "0")
    panel.hover()
    panel.get_by_role("button", name="Fill the stage").click()
    wait_until_idle(page)
    assert "focus=curve" in page.url
    assert panel.bounding_box() == pytest.approx(plot_box, abs=2)
    assert plot.bounding_box()["x"] >= plot_box["x"] + plot_box["width"]
    assert get_font_size(page.locator("#curve .xtitle")) > 1.3 * font_size

    panel.get_by_role("button", name="Numbers and downloads").click()
    page.keyboard.press("Escape")
    assert "focus=curve" in page.url
    page.keyboard.press("Escape")
    wait_until_idle(page)
    assert "focus" not in page.url
    assert plot.bounding_box() == plot_box


def test_unknown_panel_shows_notice(visit):
    page = visit("focus=legend")
    expect(page.locator("#notices")).to_contain_text("Could not use focus=legend: it must be one of curve, spot,")
    expect(page.locator(".on-stage")).to_have_count(0)


def test_embed_shows_panel_alone_and_offers_a_way_back(visit):
    page = visit("embed=1&focus=matrix", width=360, height=480)
    for selector in ("#plot-box", "#scores", "#controls", "#tabs", "#diversity"):
        expect(page.locator(selector)).to_be_hidden()
    expect(page.locator("#matrix-key")).to_contain_text("out-of-bag")
    assert page.locator("#matrix").bounding_box() == pytest.approx({"x": 0, "y": 0, "width": 360, "height": 460}, abs=5)
    page.get_by_role("button", name="Leave the stage").click()
    expect(page.locator("#plot-box")).to_be_visible()
    expect(page.get_by_role("button", name="Fill the stage")).to_be_visible()


def test_embed_shows_plot_error_in_place_of_panel(new_page, server):
    page = new_page()
    page.goto(f"{server.url}?embed=1&focus=curve&dataset=iris&label=99")
    expect(page.locator("#plot-error")).to_be_visible(timeout=20_000)


def test_composer_embeds_panel_alone(visit):
    page = visit("focus=curve")
    page.get_by_role("button", name="Share / Embed").click()
    link, preview = page.locator("#share-embed-link"), page.frame_locator("#share-preview iframe")
    expect(link).to_have_value(re.compile(r"\?embed=1&focus=curve$"))
    page.get_by_label("Fill the frame with").select_option("diversity")
    page.locator("#share-controls").get_by_label("Max depth").check()
    expect(link).to_have_value(re.compile(r"\?controls=depth&embed=1&focus=diversity$"))
    expect(preview.locator(".figures")).to_be_visible(timeout=20_000)
    expect(preview.get_by_role("slider", name="Max depth")).to_be_visible()
    page.get_by_label("Fill the frame with").select_option("")
    expect(link).to_have_value(re.compile(r"\?embed=1$"))


def test_lesson_step_sets_focus(new_page, tmp_path):
    steps = "## Bag\n\nscene: dataset=marbles&focus=sample\n\nDraw.\n\n## Plot\n\nscene: trees=1\n\nLook.\n"
    (tmp_path / "01-bag.md").write_text(f"format: 1\n\n# Bag\n\nA summary.\n\n{steps}", "utf-8")
    with Server("--lessons", str(tmp_path)) as server:
        page = new_page()
        page.goto(f"{server.url}?lesson=bag")
        wait_until_idle(page)
        expect(page.locator(".on-stage #draws-bag .marble")).to_have_count(9)
        page.locator("#next-step").click()
        expect(page.locator(".on-stage")).to_have_count(0)


@pytest.mark.parametrize(("width", "height"), [(360, 720), (1280, 720)])
def test_every_panel_takes_the_stage_without_layout_defects(visit, width, height):
    page, defects = visit("point=5&trees=20&compare=switches", width=width, height=height), {}
    for name in PANELS:
        set_focus(page, name)
        expect(page.locator("#side [data-panel]:visible")).to_have_attribute("data-panel", name)
        defects[name] = page.evaluate(FIND_LAYOUT_DEFECTS)
    assert defects == {name: [] for name in PANELS}


def test_every_panel_downloads_svg_png_and_csv(visit):
    page = visit("point=5&trees=20&compare=switches&build=steps")
    for name in PANELS:
        set_focus(page, name)
        svg_path, png_path, csv_path = download_panel(page, "SVG", "PNG", "CSV")
        root, pixels = ElementTree.parse(svg_path).getroot(), np.asarray(Image.open(png_path).convert("L"))
        assert root.findall(".//{*}text"), name
        assert not root.findall(".//{*}foreignObject"), name
        assert (pixels < 200).mean() > 0.005, name
        expect(page.locator("#export-tables thead").first.locator("th")).to_have_text(read_csv(csv_path)[0])
        page.keyboard.press("Escape")


def test_csv_holds_unrounded_numbers(visit):
    [path] = download_panel(visit("dataset=iris&focus=importance"), "CSV")
    _, *rows = read_csv(path)
    expected = fetch_json("importance", dataset="iris")
    assert [(name, float(impurity), float(permutation)) for name, impurity, permutation in rows] == list(
        zip(expected["names"], expected["impurity"], expected["permutation"], strict=True)
    )


def test_spiral_is_round_in_every_layout(visit):
    page = visit("dataset=spiral&trees=5&compare=switches")
    left, right, bottom, top = fetch_json("forest", dataset="spiral", trees=5, grid=1)["grid"]["frame"]

    def assert_round(selector):
        wait_until_idle(page)
        box = page.locator(selector).first.bounding_box()
        assert box["width"] / box["height"] == pytest.approx((right - left) / (top - bottom), rel=0.02)

    assert_round("#plotly image")
    for tab, selector in (("Trees", "#gallery-trees img"), ("Compare", "#cards img")):
        page.get_by_role("tab", name=tab).click()
        assert_round("#plotly image")
        assert_round(selector)
    set_focus(page, "comparison")
    assert_round("#plotly image")
    assert_round("#cards img")
