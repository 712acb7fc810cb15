"""During a drag, requests for the plot overlap only while the server is fast, and never show out of order."""

import pytest

from tests.support.browser import wait_until_idle

# Holds each request for the plot until the test releases it, with a Server-Timing of the test's choice.
HOLD_REQUESTS = """([serverMs, response]) => {
  window.held = [];
  window.fetch = async (url) => {
    const trees = Number(new URL(url, location).searchParams.get("trees"));
    if (!url.startsWith("api/forest")) return new Promise(() => {});
    if (window.isHolding) await new Promise((release) => held.push({ trees, release }));
    return new Response(JSON.stringify(response), { headers: { "Server-Timing": `total;dur=${serverMs}` } });
  };
  performance.now = () => 0;
}"""


def move_slider(page, values):
    for value in values:
        page.get_by_role("slider", name="Number of trees").fill(str(value))


@pytest.fixture
def start_drag(visit):
    def hold_requests(server_ms):
        page = visit("panels=scores")
        page.evaluate(
            HOLD_REQUESTS, [server_ms, page.evaluate("forestModules['state/store.js'].state.result.response")]
        )
        move_slider(page, [9])
        wait_until_idle(page)
        page.evaluate("isHolding = true; drawn.length = 0")
        move_slider(page, range(10, 20))
        return page

    return hold_requests


def test_slow_server_gets_one_request_at_a_time(start_drag):
    page = start_drag(server_ms=50)
    assert page.evaluate("held.map(({ trees }) => trees)") == [10]
    page.evaluate("held[0].release()")
    page.wait_for_function("() => held.length === 2")
    assert page.evaluate("held[1].trees") == 19


def test_older_response_never_replaces_a_newer_one(start_drag):
    page = start_drag(server_ms=3)
    assert page.evaluate("held.map(({ trees }) => trees)") == [10, 11, 12, 13, 14]
    page.evaluate("held[3].release()")
    page.wait_for_function("() => held.length === 6")
    page.evaluate("held[5].release()")
    page.wait_for_function("() => drawn.length === 2")
    page.evaluate("held.forEach(({ release }) => release())")
    wait_until_idle(page)
    assert page.evaluate("drawn.map(({ settings }) => settings.trees)") == [13, 19]
