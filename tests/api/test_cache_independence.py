"""A response depends on its request alone, never on which forests earlier requests have left in the caches."""

import json

import pytest

from forest.api.dispatcher import HANDLERS, Dispatcher

# These need an upload, a lesson's check, or generated data.
ENDPOINTS = sorted(HANDLERS.keys() - {"preview", "goal", "guess", "bayes", "refit"})
EARLIER_MOVES = [{"trees": "7"}, {"trees": "9"}, {"trees": "23"}, {"trees": "23", "depth": "13"}, {"trees": "60"}]


@pytest.mark.parametrize("dataset", ["iris", "spiral", "hills"])
def test_response_after_slider_moves_equals_that_of_a_new_server(dataset):
    query = {"dataset": dataset, "trees": "41", "point": "5", "spot": "1,1", "grid": "40", "sweep": "depth"}
    query |= {"build": "steps", "test_size": "20"}
    used, new = Dispatcher(), Dispatcher()
    for move in EARLIER_MOVES:
        for endpoint in ("forest", "curve", "fold", "votes"):
            used.dispatch(endpoint, query | move)
    for endpoint in ENDPOINTS:
        actual, expected = (dispatcher.dispatch(endpoint, query) for dispatcher in (used, new))
        assert expected.status == 200, expected.body
        assert json.loads(actual.body) == json.loads(expected.body), endpoint
