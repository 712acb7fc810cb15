"""Diversity is measured only on rows that the trees did not see."""

import pytest

from forest.training.budget import CostBudget
from forest.training.diversity import measure_diversity
from tests.support.api import create_context, fetch_json


@pytest.mark.parametrize("dataset", ["penguins", "iris"])
def test_correlation_rises_without_bootstrap(dataset):
    bagged, unbagged = (fetch_json("votes", dataset=dataset, bootstrap=flag)["diversity"] for flag in (1, 0))
    assert (bagged["measured_on"], unbagged["measured_on"]) == ("oob", "folds")
    assert unbagged["correlation"] > bagged["correlation"]


def test_forest_score_without_bootstrap_matches_cross_validation():
    folds = [fetch_json("fold", dataset="penguins", bootstrap=0, page=fold) for fold in range(5)]
    expected = sum(fold["score"] * fold["row_count"] for fold in folds) / 344
    assert fetch_json("votes", dataset="penguins", bootstrap=0)["diversity"]["forest_score"] == pytest.approx(expected)


def test_nothing_is_measured_if_refits_exceed_the_budget():
    context = create_context(dataset="iris", bootstrap=0)
    diversity = measure_diversity(context.forest, context.dataset, None, context.fit_fold, CostBudget(max_cost=1))
    assert diversity == (None, 0, None, None, None, None)
