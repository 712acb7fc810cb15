import pytest

from forest.api.dispatcher import Dispatcher
from forest.errors import InputError
from forest.model.forest_params import ForestParams
from forest.training.budget import MAX_COST, CostBudget


def test_limit_applies_to_total_cost():
    scheduled = []
    budget = CostBudget(100, scheduled.append)
    budget.spend(60)
    with pytest.raises(InputError, match=r"1\.2 times .* Lower trees"):
        budget.spend(60)
    assert scheduled == [60]


def test_retried_split_searches_count_toward_limit():
    # Equal rows with unequal labels: no feature has a valid split, so their node tries every one.
    rows = [",".join([str(row // 2 % 2 * 1.5)] * 60 + ["ab"[row % 2]]) for row in range(40)]
    content = "\n".join([",".join(f"c{column}" for column in range(61)), *rows]).encode()
    query = {"dataset": "file", "features": "1", "label": "61", "grid": "1", "trees": "5", "row": "1"}
    dispatcher = Dispatcher(max_cost=200_000)
    assert dispatcher.dispatch("forest", query | {"depth": "1"}, content).status == 200
    status, body = dispatcher.dispatch("forest", query, content)
    assert (status, b"Lower trees" in body) == (400, True)


def test_largest_table_with_26_classes_is_within_limit_at_default_settings():
    params = ForestParams(60, max_features=4, n_samples_bootstrap=100_000, max_depth=12)
    assert CostBudget(MAX_COST).charge_forest(params, 100_000, 26) < 0.7 * MAX_COST  # the rest is for the panels
