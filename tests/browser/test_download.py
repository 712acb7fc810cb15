"""The legend and caption in a downloaded PNG."""

import pytest
from PIL import Image

# Records each text drawn on a canvas, with its right edge and vertical center in canvas pixels.
RECORD_TEXT = """() => {
    window.texts = [];
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        const end = this.getTransform().transformPoint({ x: x + this.measureText(text).width, y });
        texts.push({ text, right: end.x, y: end.y });
        fillText.call(this, text, x, y);
    };
}"""


@pytest.mark.parametrize(
    ("dataset", "expected_text"),
    [("moons", "unanimous"), ("penguins", "A slice through"), ("xsinx", "forest single trees true function")],
)
def test_png_contains_whole_legend_and_caption(visit, tmp_path, dataset, expected_text):
    page = visit(f"dataset={dataset}", width=360)
    page.evaluate(RECORD_TEXT)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as PNG").click()
    download.value.save_as(tmp_path / "plot.png")
    with Image.open(tmp_path / "plot.png") as image:
        width, height = image.size
    texts = page.evaluate("texts")
    footer = " ".join(entry["text"] for entry in texts)
    for expected in (expected_text, "out-of-bag", page.locator("#caption").inner_text()):
        assert expected in footer
    assert [entry for entry in texts if entry["right"] > width or entry["y"] > height - 12] == []
