"""Python in the browser gives the same responses as the server."""

import base64
import io
import json
from urllib.parse import parse_qsl

import pytest
from PIL import Image

from forest.api.dispatcher import HANDLERS
from forest.data.builtin import BUILTIN_TABLES
from forest.data.synthetic import SYNTHETIC_DATASETS
from tests.support.api import fetch_json

FETCH_IN_PAGE = """async ([endpoint, params]) => {
  const { fetchEndpoint } = forestModules["api/client.js"];
  return fetchEndpoint(endpoint, params);
}"""
QUERIES = [
    *(f"dataset={name}" for name in (*SYNTHETIC_DATASETS, *BUILTIN_TABLES)),
    "dataset=blobs&criterion=entropy&vote=majority&flip=10&copies=10",
    "dataset=penguins&criterion=entropy&useless=1&sample=40&min_leaf=3",
    "dataset=penguins&label=6&task=regression",
    "dataset=imbalanced&class_weight=balanced&criterion=entropy&max_leaves=30&ccp_alpha=0.002",
    "dataset=mushrooms&label=4&trees=9",  # ten classes
    "dataset=mushrooms&label=4&trees=9&class_weight=balanced&criterion=entropy",
    "dataset=spiral&bootstrap=0&random_feature=0&zoom=0,1,0,1&dark=1",
    "seed=4294967295&forest_seed=4294967295&trees=2000&depth=64",
    "points=10000&trees=100&depth=24",
    "dataset=hills&points=10000&trees=30&depth=24",
]
MEASURE = {"quantity": "lowest_recall", "rows": "training"}
CHECKS = {
    "goal": {
        "conditions": [{"measure": MEASURE, "operator": ">=", "threshold": 0.9}],
        "scene": {"dataset": "penguins"},
        "unlocked": ["trees"],
    },
    "guess": {"question": {"answer": MEASURE, "tolerance": 0.02, "is_percent": True, "settings": {}}, "value": 90},
}


def normalize_response(response, convert_float=lambda value: value):
    """Replace PNG data URLs with their pixels, as two builds of zlib may compress them differently."""
    if isinstance(response, dict):
        return {name: normalize_response(value, convert_float) for name, value in response.items()}
    if isinstance(response, list):
        return [normalize_response(value, convert_float) for value in response]
    if isinstance(response, str) and response.startswith("data:image/png"):
        return Image.open(io.BytesIO(base64.b64decode(response.partition(",")[2]))).convert("RGBA").tobytes()
    return convert_float(response) if isinstance(response, float) else response


def approximate_response(response):
    """Sines and logarithms may differ in their last digit from one processor to another."""
    return normalize_response(response, lambda value: pytest.approx(value, rel=1e-9, abs=1e-12))


@pytest.mark.parametrize("link", QUERIES)
def test_link_matches_server_scores_and_pixels(pyodide_page, link):
    settings = dict(parse_qsl(link), grid=300, omit="values,data")
    assert normalize_response(pyodide_page.evaluate(FETCH_IN_PAGE, ["forest", settings])) == approximate_response(
        fetch_json("forest", **settings)
    )


@pytest.mark.parametrize("name", HANDLERS)
def test_endpoint_matches_server_response(pyodide_page, name):
    settings = {
        "dataset": {"refit": "xsinx", "bayes": "moons"}.get(name, "penguins"),
        "trees": 12,
        "point": 5,
        "omit": "values",
    }
    settings |= {"step": {"build": "steps", "split": 4}, "manual": {"splits": "r_5_206.5"}}.get(name, {})
    if name in CHECKS:
        settings["check"] = json.dumps(CHECKS[name])
    assert normalize_response(pyodide_page.evaluate(FETCH_IN_PAGE, [name, settings])) == approximate_response(
        fetch_json(name, **settings)
    )


@pytest.mark.parametrize("query", ["sweep=ccp_alpha&page=2", "dataset=friedman&sweep=features&measure=bias&page=2"])
def test_sweep_page_matches_server_response(pyodide_page, query):
    settings = dict(parse_qsl(query), trees=12)
    assert pyodide_page.evaluate(FETCH_IN_PAGE, ["sweep", settings]) == approximate_response(
        fetch_json("sweep", **settings)
    )


@pytest.mark.parametrize(("name", "label"), [("forest", 1), ("confusion", 1), ("dependence", 6), ("confusion", 6)])
def test_test_set_and_dependence_match_server(pyodide_page, name, label):
    settings = {"dataset": "penguins", "label": label, "test_size": 30, "background": "dependence", "x": 2}
    settings |= {"cell": "1,1", "omit": "values"}
    assert normalize_response(pyodide_page.evaluate(FETCH_IN_PAGE, [name, settings])) == approximate_response(
        fetch_json(name, **settings)
    )


def test_only_sklearn_baseline_models_are_absent(pyodide_page):
    assert pyodide_page.evaluate(FETCH_IN_PAGE, ["rival", {"rival": "svm"}]) == {"result": None}
    assert pyodide_page.evaluate(FETCH_IN_PAGE, ["rounds", {"rival": "boosting"}])["scores"] is None
    for settings in ({"rival": "knn"}, {"rival": "line", "dataset": "abs"}):
        assert pyodide_page.evaluate(FETCH_IN_PAGE, ["rival", settings])["result"]["score"] == pytest.approx(
            fetch_json("rival", **settings)["result"]["score"]
        )
