"""What the exported site shows until Python has started, or if it cannot start."""

import base64
import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle
from tests.support.static_site import (
    STARTUP_TIMEOUT_MS,
    serve_directory,
)


def test_prerendered_plot_shows_for_matching_settings_until_python_starts(page, site_url):
    pending_routes = []
    page.context.route("**/packages.zip", lambda route: pending_routes.append(route))
    page.goto(site_url)
    placeholder, score = page.locator("#placeholder"), page.locator("#oob-score")
    expect(placeholder).to_be_visible()
    assert float(score.inner_text().rstrip("%")) == pytest.approx(100 * fetch_json("forest")["oob_accuracy"], abs=0.5)
    violations = Axe().run(page).response["violations"]
    assert [violation["id"] for violation in violations if violation["impact"] in ("serious", "critical")] == []

    slider = page.get_by_role("slider", name="Number of trees")
    slider.fill("3")
    expect(placeholder).to_be_hidden()
    expect(score).to_be_hidden()
    expect(page.get_by_text("Starting Python")).to_be_visible()
    slider.fill("60")
    expect(placeholder).to_be_visible()

    for _ in range(600):
        if not pending_routes:
            page.wait_for_timeout(50)
    pending_routes[0].continue_()
    wait_until_idle(page)
    expect(page.get_by_text("Starting Python")).to_be_hidden()
    image = page.locator("#plotly image").get_attribute("href")
    size, area = Image.open(io.BytesIO(base64.b64decode(image.partition(",")[2]))).size, page.locator("#markers")
    assert size == (area.bounding_box()["width"], area.bounding_box()["height"])


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_prepare_option_prerenders_link(page, site_url, theme):
    page.context.route("**/pyodide.js", lambda route: None)
    page.goto(f"{site_url}?noise=.1&dataset=spiral&theme={theme}")
    expected = fetch_json("forest", dataset="spiral", noise=0.1, dark=int(theme == "dark"), grid=720)
    expect(page.locator("#placeholder")).to_have_attribute("src", expected["grid"]["image"])


@pytest.mark.parametrize("missing_file", ["pyodide.js", "pyodide.asm.wasm", "packages.zip"])
def test_missing_runtime_file_shows_error(page, site_url, missing_file):
    page.context.route(f"**/{missing_file}", lambda route: route.fulfill(status=404))
    page.goto(site_url)
    expect(page.locator("#plot-error")).to_contain_text("Python could not start", timeout=STARTUP_TIMEOUT_MS)


def test_file_url_shows_error(page, site_directory):
    page.goto((site_directory / "index.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("web server")


def test_wrong_script_mime_type_is_named_in_error(page, site_directory):
    with serve_directory(site_directory, mime_types={".js": "text/plain"}) as url:
        page.goto(url)
        expect(page.locator("#load-error")).to_contain_text("sends .js files with “text/plain”")


def test_missing_module_suggests_reload(page, site_url):
    page.context.route("**/main.js", lambda route: route.fulfill(status=404, content_type="text/html"))
    page.goto(site_url)
    expect(page.locator("#load-error")).to_contain_text("Reload")
