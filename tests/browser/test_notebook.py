from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import urlopen

import numpy as np
import pandas as pd
import pytest

import forest
from tests.support.browser import wait_until_idle

RNG = np.random.default_rng(1)
X = RNG.normal(size=(120, 2))
TARGET = X[:, 0] + X[:, 1] ** 2 + RNG.normal(size=120) / 2
MIXED_FRAME = pd.DataFrame(
    {"id": range(120), "a": np.where(X[:, 0] > 1.5, np.nan, X[:, 0]), "kind": ["p", "q, r"] * 60}
)


@pytest.mark.parametrize(
    ("table", "y", "model", "score"),
    [
        (X, (TARGET > 1).astype(int), forest.RandomForestClassifier, "oob_accuracy"),
        (MIXED_FRAME, pd.Series(TARGET > 1, name="high"), forest.RandomForestClassifier, "oob_accuracy"),
        (X[:, :1].tolist(), TARGET, forest.RandomForestRegressor, "oob_r2"),
    ],
    ids=["array", "frame", "regression"],
)
def test_show_matches_estimator_score_and_stores_nothing(new_page, table, y, model, score):
    page = new_page()
    page.goto(forest.show(table, y, trees=20, depth=5).address)
    assert wait_until_idle(page)[score] == model(20, max_depth=5, random_state=0).fit(table, y).oob_score_
    assert page.evaluate("indexedDB.databases()") == []


def test_data_is_served_only_under_its_token():
    first, second, built_in = forest.show(X, TARGET), forest.show(X, -TARGET), forest.show()
    assert len({urljoin(playground.address, "/") for playground in (first, second, built_in)}) == 1
    assert forest.show(X, TARGET).address == first.address
    assert first.address in repr(first)
    for playground, y in ((first, TARGET), (second, -TARGET)):
        with urlopen(urljoin(playground.address, "data.csv")) as response:
            assert response.headers["Cache-Control"] == "no-store"
            assert np.array_equal(np.loadtxt(response, delimiter=",", skiprows=1), np.column_stack([X, y]))
    for path in ("/", "/data.csv", f"/{'0' * 32}/data.csv", "/api/forest"):
        with pytest.raises(HTTPError, match="404") as error:
            urlopen(urljoin(first.address, path))
        error.value.close()


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ((X,), {}, "both X and y"),
        ((X, TARGET), {"dataset": "moons"}, "both X and y"),
        ((), {"X": X, "y": TARGET}, "positional"),
        ((X, TARGET[:3]), {}, "one label per sample"),
        ((X, ["a"] * 120), {}, "nothing to tell apart"),
        ((), {"trees": 0}, "trees must be"),
        ((), {"dept": 3}, "Did you mean depth"),
        ((), {"n_estimators": 3}, "no setting n_estimators"),
        ((), {"dataset": "file"}, "show\\(X, y\\)"),
    ],
)
def test_invalid_arguments_raise_value_error(data, settings, message):
    with pytest.raises(ValueError, match=message):
        forest.show(*data, **settings)
