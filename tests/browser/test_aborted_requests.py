"""The page aborts a slow request that other settings have superseded, unless the server can reuse its work."""

from tests.support.browser import wait_until_idle

# Never answers a request for 150 trees, until it is aborted.
HOLD_REQUEST = """() => {
  const send = fetch;
  window.fetch = (url, options) => {
    if (!url.includes("trees=150")) return send(url, options);
    window.heldSignal = options.signal;
    return new Promise((_, reject) => options.signal.addEventListener("abort", reject));
  };
}"""


def test_superseded_request_is_aborted_unless_only_trees_rose(visit):
    page = visit("panels=scores")
    page.evaluate(HOLD_REQUEST)
    page.clock.install()
    slider = page.get_by_role("slider", name="Number of trees")
    slider.fill("150")
    page.wait_for_function("() => window.heldSignal")
    for trees, expected in [("150", False), ("160", False), ("7", True)]:
        slider.fill(trees)
        page.clock.run_for(1000)
        assert page.evaluate("heldSignal.aborted") == expected
    wait_until_idle(page)
    assert page.evaluate("drawn.at(-1).settings.trees") == 7
    assert "not answering" not in page.inner_text("body")
