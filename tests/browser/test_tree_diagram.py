"""The tree diagram: folding, selecting, zooming, its link to the plot, and its downloads."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import get_screen_position, wait_until_idle

TREE = "tab=trees&tree=3&panels=flowchart,cut"


def get_node(page, path):
    return page.locator(f"#flowchart .node[data-key={path}]")


def get_bounds(page):
    return page.evaluate("['xaxis', 'yaxis'].flatMap((axis) => document.getElementById('plotly').layout[axis].range)")


def test_click_explains_split_and_toggles_branch(visit):
    page = visit(TREE)
    markers_image = page.locator("#markers").evaluate("(canvas) => canvas.toDataURL()")
    get_node(page, "ry").click()
    wait_until_idle(page)
    expect(page.locator("#cut")).to_contain_text(fetch_json("cut", tree=3, node="ry")["best_unsampled"]["best"]["rule"])
    expect(page.locator("#cut")).to_contain_text("better, but not sampled")
    assert page.locator("#markers").evaluate("(canvas) => canvas.toDataURL()") != markers_image
    assert "node=ry" in page.url

    get_node(page, "ry").locator(".toggle").click()
    expect(get_node(page, "ryy")).to_have_count(0)
    get_node(page, "ry").click()
    expect(get_node(page, "ryy")).to_be_visible()


def test_keyboard_follows_the_tree_pattern(visit):
    page = visit(TREE)
    page.get_by_role("tree").get_by_role("treeitem").first.focus()
    for key, path in [("ArrowRight", "ry"), ("ArrowDown", "ryy"), ("ArrowUp", "ry"), ("ArrowLeft", "ry")]:
        page.keyboard.press(key)
        expect(get_node(page, path)).to_be_focused()
    expect(get_node(page, "ry")).to_have_attribute("aria-expanded", "false")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(get_node(page, "rn")).to_have_attribute("aria-selected", "true")
    expect(get_node(page, "rn")).to_be_focused()
    rule = fetch_json("cut", tree=3, node="rn")["node"]["rule"]
    expect(page.get_by_role("treeitem", name=f"no: {rule}")).to_have_count(1)


def test_node_and_rectangle_highlight_each_other(visit):
    page = visit("tab=trees&tree=3&depth=2")
    get_node(page, "ryn").hover()
    region = page.locator("#hovered-regions .region").bounding_box()
    root = fetch_json("flowchart", tree=3, depth=2)
    ((_, right, bottom, _),) = root["boxes"]["ryn"]
    corner = (region["x"] + region["width"], region["y"] + region["height"])
    assert corner == pytest.approx(get_screen_position(page, get_bounds(page), right, bottom), abs=1.5)

    page.mouse.move(0, 0)
    expect(page.locator(".node.highlighted")).to_have_count(0)
    page.mouse.move(corner[0] - 5, corner[1] - 5)
    expect(page.locator(".node.highlighted")).to_have_attribute("data-key", "ryn")


@pytest.mark.parametrize("width", [360, 1280])
def test_decision_path_of_depth_12_fits_legibly(visit, width):
    paths = ((row, fetch_json("flowchart", dataset="spiral", point=row)["query_path"]) for row in range(1, 400))
    row = next(row for row, path in paths if len(path) == 13)
    page = visit(f"dataset=spiral&tab=trees&point={row}", width=width)
    box = page.locator("#flowchart .diagram-view").bounding_box()
    cards = [node.bounding_box() for node in page.locator("#flowchart .on-path").all()]
    assert len(cards) == 13
    for card in cards:
        assert box["x"] <= card["x"] <= box["x"] + box["width"] - card["width"]
        assert box["y"] <= card["y"] <= box["y"] + box["height"] - card["height"]
    assert page.locator("#flowchart [role=tree]").evaluate("(svg) => 12 * svg.getScreenCTM().a") > 8


def test_zoom_pan_and_fit(visit):
    page = visit("focus=flowchart")
    page.get_by_role("button", name="Unfold all").click()
    expect(page.locator("#flowchart .node")).to_have_count(2 * fetch_json("flowchart")["root"]["leaf_count"] - 1)
    fitted = get_node(page, "r").bounding_box()
    for _ in range(2):
        page.get_by_role("button", name="Zoom into the tree").click()
    zoomed = get_node(page, "r").bounding_box()
    assert zoomed["width"] == pytest.approx(2.25 * fitted["width"], rel=0.05)
    page.locator("#flowchart .diagram-view").hover()
    page.mouse.down()
    page.mouse.move(*(page.evaluate("[innerWidth / 2 + 80, innerHeight / 2]")), steps=4)
    page.mouse.up()
    assert get_node(page, "r").bounding_box()["x"] > zoomed["x"] + 20
    assert "node=" not in page.url
    page.get_by_role("button", name="Fit the tree").click()
    assert get_node(page, "r").bounding_box() == pytest.approx(fitted, abs=1)


def test_rules_download_holds_the_whole_tree(visit):
    page = visit(TREE)
    with page.expect_download() as download:
        page.get_by_role("button", name="Rules").click()
    assert Path(download.value.path()).read_text("utf-8") == fetch_json("rules", tree=3)["text"]
