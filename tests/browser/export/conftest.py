"""One exported site, shared by the tests in this directory."""

import pytest

from tests.support.browser import RECORD_DRAWN_EVENTS, wait_until_idle
from tests.support.static_site import CAN_EXPORT, STARTUP_TIMEOUT_MS, export_site, serve_directory

SITE_PATH = "a%20course/week/playground/"
LESSON = "format: 1\n\n# Our own lesson\n\nAbout stumps.\n\n## A stump\n\nscene: trees=1&depth=1\n\nOne question.\n"


@pytest.fixture(scope="session")
def site_directory(tmp_path_factory):
    if not CAN_EXPORT:
        pytest.skip("the export needs npm")
    lessons = tmp_path_factory.mktemp("lessons")
    (lessons / "stumps.md").write_text(LESSON)
    site_directory = tmp_path_factory.mktemp("www") / "a course/week/playground"
    return export_site(site_directory, "--lessons", lessons, "--prepare", "?dataset=spiral&noise=0.10&embed=1")


@pytest.fixture(scope="session")
def site_url(site_directory):
    # Like many file servers, this one lacks the WebAssembly MIME type.
    with serve_directory(site_directory.parents[2], mime_types={".wasm": "application/octet-stream"}) as url:
        yield url + SITE_PATH


@pytest.fixture(scope="module")
def pyodide_page(browser, site_url):
    """A page with Pyodide loaded, shared because startup takes seconds. It may request only URLs under the site."""
    requested_urls, errors = [], []
    with browser.new_context() as context:
        context.add_init_script(RECORD_DRAWN_EVENTS)
        context.set_default_timeout(STARTUP_TIMEOUT_MS)
        context.on("request", lambda request: requested_urls.append(request.url))
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(site_url)
        wait_until_idle(page)
        archives = {url.rpartition("/")[2] for url in requested_urls if url.endswith(".zip")}
        assert archives == {"packages.zip", "python_stdlib.zip"}, "the file readers must load lazily"
        yield page
    assert [url for url in requested_urls if not url.startswith((site_url, "blob:", "data:"))] == errors == []


@pytest.fixture
def page(new_page):
    page = new_page()
    page.context.set_default_timeout(STARTUP_TIMEOUT_MS)
    return page
