"""What is cached for one number of trees serves the others, and never changes a response."""

import json

import pytest

from forest.api.dispatcher import Dispatcher
from forest.model import rasterizer, running

QUERIES = [
    {},
    {"dataset": "blobs", "vote": "majority", "max_leaves": "6"},
    {"dataset": "xsinx", "omit": "values,data"},
    {"dataset": "mushrooms", "test_size": "20"},
    {"dataset": "penguins", "x": "2"},
    {"dataset": "penguins", "y": "2", "bootstrap": "0"},
]


def parse_rounded(reply):
    """A regression's last digits depend on the order of summation."""
    return json.loads(reply.body, parse_float=lambda text: round(float(text), 10))


@pytest.mark.parametrize("query", QUERIES, ids=str)
def test_response_is_independent_of_earlier_requests(query, monkeypatch):
    monkeypatch.setattr(rasterizer, "_MAX_TRACED_PAIRS", 300)  # several chunks
    monkeypatch.setattr(running, "_CHUNK_VOTES", 10_000)
    dispatcher = Dispatcher()
    changes = [{"trees": "5"}, {"trees": "9"}, {"trees": "1"}, {"trees": "7", "row": "3"}, {"trees": "4", "depth": "2"}]
    for change in [*changes, {"trees": "8", "zoom": "0,1,0,1"}, {"trees": "6", "grid": "21"}]:
        request = {"grid": "30", "omit": "data"} | query | change
        for endpoint in ("forest", "curve"):
            reply = dispatcher.dispatch(endpoint, request)
            assert reply.status == 200
            assert parse_rounded(reply) == parse_rounded(Dispatcher().dispatch(endpoint, request))


@pytest.mark.parametrize("endpoint", ["forest", "curve"])
def test_fewer_trees_reuse_the_boxes_and_the_curve(endpoint, monkeypatch):
    dispatcher, expected = Dispatcher(), Dispatcher().dispatch(endpoint, {"trees": "12"})
    dispatcher.dispatch(endpoint, {"trees": "30"})
    monkeypatch.delattr(rasterizer, "_compute_boxes")
    monkeypatch.delattr(running.TreeCurve, "extend")
    assert dispatcher.dispatch(endpoint, {"trees": "12"}) == expected
