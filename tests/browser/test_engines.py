"""The page, a sandboxed embed and a sandboxed export in WebKit and Firefox. The other tests use Chromium."""

import os

import pytest
from selenium.webdriver.common.by import By

from tests.support.api import fetch_json
from tests.support.static_site import CAN_EXPORT, CAN_FETCH, CORS_HEADERS, export_site, serve_directory
from tests.support.webdriver import (
    FIREFOX,
    GECKODRIVER,
    WEBKIT_DRIVER,
    XVFB,
    launch_firefox,
    launch_webkit,
    wait_for_value,
)

# Selenium's WebKitGTK driver calls a deprecated API of its own.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")

HOST_PAGE = """<!doctype html>
<script>messages = []; addEventListener("message", ({{ data }}) => messages.push(data))</script>
<iframe sandbox="allow-scripts" src="{url}?embed=1&trees=3" width="760" height="480"></iframe>"""
EXHAUST_HISTORY_QUOTA = """
  try {
    for (let index = 0; index < 1000; index++) history.replaceState(null, "", `#${index}`);
  } catch (error) {
    return error.name;
  }"""
GET_PLOT_IMAGE = "document.querySelector('#plotly image')?.getAttribute('href')"


def skip_unless_installed(is_installed, programs):
    if not is_installed and not os.environ.get("CI"):
        pytest.skip(f"needs {programs}")


@pytest.fixture(scope="module")
def webkit():
    skip_unless_installed(WEBKIT_DRIVER and XVFB, "WebKitWebDriver and Xvfb")
    with launch_webkit() as driver:
        yield driver


@pytest.fixture(scope="module")
def firefox():
    skip_unless_installed(FIREFOX and GECKODRIVER, "Firefox and geckodriver")
    with launch_firefox() as driver:
        yield driver


@pytest.fixture(params=["webkit", "firefox"])
def driver(request):
    driver = request.getfixturevalue(request.param)
    driver.set_window_size(1366, 900)
    yield driver
    driver.get("about:blank")


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    return export_site(tmp_path_factory.mktemp("www") / "site")


@pytest.fixture
def open_embed(tmp_path):
    """A function that opens a page of another origin, with the playground at `url` in a sandboxed frame."""
    with serve_directory(tmp_path) as host_url:

        def open_host(driver, url):
            (tmp_path / "index.html").write_text(HOST_PAGE.format(url=url))
            driver.get(host_url)
            assert_drawn_message_matches_api(driver, trees=3)

        yield open_host


def assert_drawn_message_matches_api(driver, trees):
    message = wait_for_value(
        driver, f"messages.find(({{ type, settings }}) => type === 'forest:drawn' && settings.trees === {trees})"
    )
    assert message["oob_accuracy"] == fetch_json("forest", trees=trees)["oob_accuracy"]


def assert_scores_match_api(driver, trees):
    expected = fetch_json("forest", trees=trees)
    for name in ("training", "oob"):
        score = driver.find_element(By.ID, f"{name}-score").text
        assert float(score.rstrip("%")) == pytest.approx(100 * expected[f"{name}_accuracy"], abs=0.5)


def wait_until_idle(driver):
    wait_for_value(driver, "!document.querySelector('[aria-busy=true]')")


def assert_slider_retrains(driver):
    """Click the middle of the slider, which is at 3 trees. Check the plot and the scores before and after."""
    first_image = wait_for_value(driver, GET_PLOT_IMAGE)
    wait_until_idle(driver)
    assert_scores_match_api(driver, trees=3)
    driver.find_element(By.CSS_SELECTOR, "[type=range][name=trees]").click()
    trees = int(driver.find_element(By.CSS_SELECTOR, "[type=number][name=trees]").get_property("value"))
    assert trees > 3
    wait_until_idle(driver)
    assert_scores_match_api(driver, trees)
    assert driver.execute_script(f"return {GET_PLOT_IMAGE}") != first_image
    assert driver.execute_script("return document.querySelector('#plotly image').getBoundingClientRect().width") > 200


def test_page_draws_retrains_and_opens_tab(driver, server):
    driver.get(f"{server.url}?trees=3")
    assert_slider_retrains(driver)
    driver.find_element(By.ID, "trees-tab").click()
    wait_for_value(driver, "document.querySelectorAll('#gallery img').length > 3")
    wait_for_value(driver, "[...document.querySelectorAll('#gallery img')].every((image) => image.naturalWidth)")


def test_sandboxed_embed_draws_and_retrains(driver, server, open_embed):
    open_embed(driver, server.url)
    driver.switch_to.frame(0)
    assert_slider_retrains(driver)


@pytest.mark.skipif(not CAN_EXPORT, reason="the export needs npm")
def test_sandboxed_export_retrains_and_fetches_from_own_host_only(driver, site_directory, open_embed):
    with (
        serve_directory(site_directory, headers=CORS_HEADERS) as own_url,
        serve_directory(site_directory, headers=CORS_HEADERS) as other_url,
    ):
        open_embed(driver, own_url)
        driver.switch_to.frame(0)
        assert_slider_retrains(driver)
        script = f"return ({CAN_FETCH})(arguments[0])"
        assert driver.execute_script(script, own_url) == {"page": True, "worker": True}
        assert driver.execute_script(script, other_url) == {"page": False, "worker": False}


def test_embed_replies_after_parent_exhausts_webkit_history_quota(webkit, server, open_embed):
    open_embed(webkit, server.url)
    assert webkit.execute_script(EXHAUST_HISTORY_QUOTA) == "SecurityError"
    webkit.execute_script("frames[0].postMessage({ type: 'forest:set', settings: { trees: 5 } }, '*')")
    reply = wait_for_value(webkit, "messages.find(({ type }) => type === 'forest:reply')")
    assert reply["applied"] == {"trees": 5}
    assert_drawn_message_matches_api(webkit, trees=5)
