import pytest

from tests.support.browser import FORCE_WIDE_FONT, RECORD_DRAWN_EVENTS, launch_chromium, wait_until_idle
from tests.support.server import Server


@pytest.fixture(scope="session")
def server():
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """A page factory. An uncaught script error or a content security policy violation fails the test."""
    contexts, errors = [], []

    def create_page(width=1366, height=768, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        contexts[-1].add_init_script(RECORD_DRAWN_EVENTS)
        contexts[-1].add_init_script(FORCE_WIDE_FONT)
        contexts[-1].set_default_timeout(20_000)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        return page

    yield create_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def visit(new_page, server):
    """A function that opens the playground at `query` and waits until it is idle."""

    def open_query(query="", **options):
        page = new_page(**options)
        page.goto(f"{server.url}?{query}")
        wait_until_idle(page)
        return page

    return open_query
