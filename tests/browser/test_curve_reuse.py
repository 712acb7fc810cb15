"""The page draws the curve for fewer trees from one that it already has."""

from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle


def test_trees_slider_requests_a_curve_only_beyond_the_known_one(visit):
    page, urls = visit(""), []
    wait_until_idle(page)
    page.on("request", lambda request: "api/curve" in request.url and urls.append(request.url))
    for name, value, trees, depth, request_count in [
        ("Number of trees", 20, 20, 12, 0),
        ("Number of trees", 70, 70, 12, 1),
        ("Number of trees", 85, 85, 12, 1),
        ("Max depth", 2, 85, 2, 2),
    ]:
        page.get_by_role("slider", name=name).fill(str(value))
        wait_until_idle(page)
        expected = fetch_json("curve", trees=trees, depth=depth)["oob"]
        traces = page.evaluate("document.querySelector('#curve .js-plotly-plot').data")
        assert expected in [trace["y"] for trace in traces]
        assert len(urls) == request_count
