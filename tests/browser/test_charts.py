"""The charts that the panels share."""

import pytest
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle

DRAW_CHART = """async (chart) => {
  const { drawChart } = forestModules["charts/chart.js"];
  const container = Object.assign(document.createElement("div"), { id: "example" });
  document.getElementById("spot").prepend(container);
  window.selected = [];
  await drawChart(container, { ...chart, onSelect: (x) => selected.push(x) });
}"""


def test_chart_has_titled_axes_and_hover_values_and_follows_theme(visit):
    page = visit()
    expect(page.locator("#curve .xtitle")).to_have_text("Number of trees")
    expect(page.locator("#curve .ytitle")).to_have_text("Accuracy")
    area = page.locator("#curve .nsewdrag").bounding_box()
    page.mouse.move(area["x"] + area["width"] - 1, area["y"] + 20)
    expect(page.locator("#curve .hoverlayer")).to_contain_text(f"out-of-bag: {fetch_json('curve')['oob'][-1]:.1%}")
    page.locator("#theme").click()
    wait_until_idle(page)
    expect(page.locator("#curve .js-line").nth(1)).to_have_css("stroke", "rgb(85, 199, 155)")


def test_chart_escapes_text_and_selects_by_click_and_key(visit):
    page, name = visit(height=1000), "<b>%{x}</b>"
    series = {"name": name, "xs": [1, 10, 100], "ys": [1, 3, 2], "band": {"low": [0, 2, 1], "high": [2, 4, 3]}}
    page.evaluate(
        DRAW_CHART, {"x": {"title": name, "log": True}, "y": {"title": "y"}, "series": [series], "marker": 10}
    )
    expect(page.locator("#example .xtitle")).to_have_text(name)
    rule, point = (page.locator(f"#example {part}").bounding_box() for part in (".shapelayer path", ".point >> nth=1"))
    assert rule["x"] + rule["width"] / 2 == pytest.approx(point["x"] + point["width"] / 2, abs=1)
    page.mouse.move(point["x"], point["y"])
    expect(page.locator("#example .hoverlayer")).to_contain_text(f"{name}: 3 (2 to 4)")
    page.mouse.click(point["x"], point["y"])
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight"):
        page.locator("#example .graph").press(key)
    assert page.evaluate("selected") == [10, 1, 10, 100]


@pytest.mark.parametrize(
    "axis",
    [
        {"range": [0, 1.02], "percent": True},
        {"range": [0.97, 1], "percent": True},
        {"range": [0, 9000]},
        {"range": [-0.00012, 0]},
        {"range": [1_000_000, 1_000_004]},
    ],
)
def test_axis_labels_and_titles_stay_inside_chart(visit, axis):
    page = visit(height=1000)
    series = {"name": "line", "xs": axis["range"], "ys": axis["range"]}
    page.evaluate(DRAW_CHART, {"x": {"title": "Width", **axis}, "y": {"title": "Height", **axis}, "series": [series]})
    graph = page.locator("#example .graph").bounding_box()
    boxes = [text.bounding_box() for text in page.locator("#example svg text:visible").all()]
    assert len(boxes) >= 5
    for box in boxes:
        for start, length in (("x", "width"), ("y", "height")):
            assert graph[start] - 1 <= box[start] <= graph[start] + graph[length] - box[length] + 1
