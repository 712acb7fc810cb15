"""Panels, files, drawings and lessons in the exported site."""

import io

import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle
from tests.support.static_site import STARTUP_TIMEOUT_MS


def test_sweep_streams_on_stage(page, site_url):
    page.goto(f"{site_url}?dataset=iris&trees=5&focus=sweep&sweep=depth")
    expect(page.locator("#sweep-note")).to_contain_text("over 5 cross-validation folds", timeout=STARTUP_TIMEOUT_MS)
    expect(page.locator(".on-stage .key")).to_contain_text("cross-validated")


def encode_workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def encode_cp1252_csv(rows):
    return "\n".join(";".join(map(str, row)) for row in rows).encode("cp1252")


def encode_arff(rows):
    attributes = [f"@attribute {name} {kind}" for name, kind in zip(rows[0], ["real", "real", "string"], strict=True)]
    return "\n".join(["@relation r", *attributes, "@data", *(",".join(map(str, row)) for row in rows[1:])]).encode()


def test_legacy_encoding_is_decoded_in_browser(pyodide_page):
    content = "\n".join(["重量,品种", *(f"{row}.5,{'甲乙'[row % 2]}类" for row in range(20))]).encode("gbk")
    pyodide_page.set_input_files("#file-input", {"name": "table", "mimeType": "", "buffer": content})
    pyodide_page.get_by_label("Encoding").select_option("gbk")
    expect(pyodide_page.locator("#preview-summary")).to_contain_text("predict 品种")
    pyodide_page.get_by_role("button", name="Cancel").click()


@pytest.mark.parametrize(("encode", "row_count"), [(encode_cp1252_csv, 40), (encode_workbook, 50), (encode_arff, 60)])
def test_file_is_parsed_in_browser(pyodide_page, encode, row_count):
    content = encode(
        [("größe", "age", "label"), *((n * 7 % 23, n * 5 % 17, "aé"[n % 23 > 9]) for n in range(row_count))]
    )
    pyodide_page.set_input_files("#file-input", {"name": "table", "mimeType": "", "buffer": content})
    pyodide_page.get_by_role("button", name="Show the forest").click()
    pyodide_page.wait_for_function("(count) => drawn.at(-1).oob_scored === count", arg=row_count)
    assert (
        wait_until_idle(pyodide_page)["oob_accuracy"] == fetch_json("forest", content, dataset="file")["oob_accuracy"]
    )
    expect(pyodide_page.locator("#legend")).to_contain_text("é")


def test_evaluation_views_draw_on_the_stage(pyodide_page):
    reset = """(changes) => {
      const { update, getDefaults } = forestModules["state/store.js"];
      update({ ...getDefaults(), ...changes });
    }"""
    for changes, selector in [
        ({"dataset": "penguins", "test_size": 25, "focus": "confusion"}, "table button"),
        ({"dataset": "penguins", "focus": "dependence"}, ".js-line"),
        ({"dataset": "penguins", "focus": "comparison", "compare": "rivals"}, ".js-line"),
        ({"focus": "comparison", "compare": "boosting"}, ".js-line"),
        ({"focus": "sweep", "sweep": "depth"}, ".js-line"),
        ({"dataset": "xsinx", "points": 30, "focus": "sweep", "sweep": "depth", "measure": "bias"}, ".js-line"),
        ({"focus": "builder", "splits": "r_2_0.3"}, ".leaf"),
    ]:
        pyodide_page.evaluate(reset, {"trees": 8} | changes)
        wait_until_idle(pyodide_page)
        assert pyodide_page.locator(f".on-stage {selector}").count() > 0, changes
        expect(pyodide_page.locator("[data-error]")).to_have_count(0)
    pyodide_page.evaluate(reset, {})
    wait_until_idle(pyodide_page)


def test_stage_replays_bootstrap_and_downloads(pyodide_page):
    page = pyodide_page
    update_settings = "(changes) => forestModules['state/store.js'].update(changes)"
    page.evaluate(update_settings, {"dataset": "marbles", "focus": "sample"})
    wait_until_idle(page)
    page.get_by_role("button", name="Draw one").click()
    first_row = fetch_json("sample", dataset="marbles")["draws"][0] + 1
    expect(page.locator("#draws-tray .marble").first).to_have_text(str(first_row))
    expect(page.locator("#draws-chart .xtitle")).to_have_text("Draws")
    page.get_by_role("button", name="Numbers and downloads").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download PNG").click()
    image = Image.open(io.BytesIO(download.value.path().read_bytes()))
    assert image.width > 2 * page.locator(".on-stage").bounding_box()["width"]
    page.keyboard.press("Escape")
    page.evaluate(update_settings, {"dataset": "moons", "focus": ""})
    wait_until_idle(page)


def test_drawing_retrains(pyodide_page):
    pyodide_page.get_by_role("button", name="Reset").click()
    wait_until_idle(pyodide_page)
    pyodide_page.locator("#draw").click()
    assert wait_until_idle(pyodide_page)["oob_scored"] == 200
    pyodide_page.locator("#drawing-canvas").click(position={"x": 60, "y": 50})
    result = wait_until_idle(pyodide_page)
    assert (result["settings"]["dataset"], result["oob_scored"]) == ("drawn", 201)


def test_custom_lesson_is_included(pyodide_page):
    pyodide_page.locator("#open-lessons").click()
    pyodide_page.get_by_role("link", name="Our own lesson").click()
    assert (
        wait_until_idle(pyodide_page)["training_accuracy"]
        == fetch_json("forest", trees=1, depth=1)["training_accuracy"]
    )
