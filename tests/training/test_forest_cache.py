import msgspec
import numpy as np
import pytest

from forest.api.dispatcher import Dispatcher
from forest.model import ensemble
from forest.model.builder import TreeBuilder
from forest.training import forest_cache
from forest.training.budget import CostBudget

MOVES = [
    {"trees": 20},
    {"trees": 7},
    {"trees": 21},
    {"trees": 50},
    {"trees": 33},
    {"trees": 33, "depth": 4},
    {"trees": 41, "depth": 4},
    {"trees": 9, "depth": 4},
    {"trees": 9, "max_leaves": 6},
    {"trees": 30, "max_leaves": 6},
    {"trees": 13, "max_leaves": 6, "ccp_alpha": 0.02, "depth": 3},
    {"trees": 12, "depth": 14},
]


def create_context(dispatcher, **settings):
    return dispatcher.create_context({name: str(value) for name, value in settings.items()})


@pytest.mark.parametrize("dataset", ["blobs", "hills"])
@pytest.mark.parametrize("max_superset_cost", [0, 1e9])
def test_cached_forest_equals_new_fit_after_any_moves(dataset, max_superset_cost, monkeypatch):
    monkeypatch.setattr(forest_cache, "_MAX_SUPERSET_COST", max_superset_cost)
    monkeypatch.setattr(ensemble, "_CHECKPOINT_PAIRS", 2000)
    monkeypatch.setattr(ensemble, "_MAX_KEPT_ROUTES", 8000)  # so that some forests keep them
    dispatcher = Dispatcher()
    for move in MOVES:
        context = create_context(dispatcher, dataset=dataset, **move)
        actual, expected = context.forest, forest_cache.fit_uncached(context.settings, context.dataset, CostBudget())
        assert actual.params == expected.params
        np.testing.assert_array_equal(actual.predict_per_tree(actual.X), expected.predict_per_tree(actual.X))
        np.testing.assert_array_equal(
            actual.get_tree(move["trees"] - 1).value, expected.get_tree(move["trees"] - 1).value
        )
        for name in ("training_predictions", "oob_predictions"):
            np.testing.assert_array_equal(getattr(actual, name), getattr(expected, name))


def test_large_forest_builds_each_tree_once(monkeypatch):
    keys, build = [], TreeBuilder.build

    def record_build(builder, sample_counts, rng_keys, on_progress):
        keys.extend(rng_keys.tolist())
        return build(builder, sample_counts, rng_keys, on_progress)

    monkeypatch.setattr(TreeBuilder, "build", record_build)
    monkeypatch.setattr(forest_cache, "_MAX_SUPERSET_COST", 0)
    dispatcher = Dispatcher()
    for move in MOVES[:-1]:
        assert create_context(dispatcher, **move).forest.params.n_trees == move["trees"]
    assert len(set(keys)) == len(keys) >= 50


def test_derived_forest_never_evicts_its_superset(monkeypatch):
    context = create_context(Dispatcher(), points=3000)
    cache, fits = forest_cache.ForestCache(1.3 * context.forest.nbytes / 2**20), []
    monkeypatch.setattr(
        forest_cache, "fit_forest", lambda *arguments: fits.append(1) or ensemble.fit_forest(*arguments)
    )
    for move in ({}, {"trees": 59}, {"trees": 58}, {"max_leaves": 50}, {"depth": 11}, {}):
        cache.get_or_fit("key", context.projection, msgspec.structs.replace(context.settings, **move), CostBudget())
    assert len(fits) == 1
