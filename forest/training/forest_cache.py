"""From settings to a fitted forest: cached, truncated from a larger one, or newly fitted."""

import math
from collections.abc import Hashable
from dataclasses import replace

from forest.data.conversion import make_feature_matrix, make_task
from forest.data.projection import Projection
from forest.data.table import Dataset
from forest.model.ensemble import Forest, fit_forest
from forest.model.forest_params import ForestParams
from forest.model.tasks import Task
from forest.settings import SETTING_SCHEMAS, Settings
from forest.training.budget import CostBudget, estimate_fit_cost, estimate_predict_cost
from forest.training.cache import Cache

_MAX_SUPERSET_COST = 40_000_000
_MAX_SPARE_TREES_COST = 10_000_000
_TRUNCATED_SHARE = 0.1  # added to the cache's size


def make_forest_params(settings: Settings, dataset: Dataset) -> ForestParams:
    n_features = len(dataset.features)
    max_features = min(settings.features or math.isqrt(n_features), n_features)
    return ForestParams(
        n_trees=settings.trees,
        max_features=max_features if settings.random_feature else n_features,
        n_samples_bootstrap=max(dataset.row_count * settings.sample // 100, 1) if settings.bootstrap else None,
        max_depth=settings.depth,
        min_samples_split=settings.min_split,
        min_samples_leaf=settings.min_leaf,
        criterion=settings.criterion,
        seed=settings.forest_seed,
        max_leaf_nodes=settings.max_leaves,
        ccp_alpha=settings.ccp_alpha,
        class_weight="balanced" if dataset.classes and settings.class_weight == "balanced" else None,
    )


def fit_uncached(settings: Settings, dataset: Dataset, budget: CostBudget) -> Forest:
    params, task = make_forest_params(settings, dataset), make_task(dataset, settings.vote == "majority")
    budget.schedule(budget.charge_forest(params, dataset.row_count, task.n_outputs))
    return fit_forest(make_feature_matrix(dataset), task, params, budget.record_progress)


class ForestCache:
    """Fewer or shallower trees are a subset of a larger forest. So once the trees or depth slider has moved up,
    a *superset* with spare trees or depth is fitted, and later moves only truncate it. A superset is
    never pruned, so it serves every `max_leaves` and `ccp_alpha`."""

    def __init__(self, max_megabytes: float) -> None:
        self._forests = Cache[Forest](max_megabytes)
        # Each move of the trees slider adds one. Among the others, they would evict other users' supersets.
        self._truncated = Cache[Forest](max_megabytes * _TRUNCATED_SHARE)

    def get_or_fit(self, data_key: Hashable, projection: Projection, settings: Settings, budget: CostBudget) -> Forest:
        dataset, hard_voting = projection.dataset, settings.vote == "majority"
        params, task = make_forest_params(settings, dataset), make_task(dataset, hard_voting)
        shape = (dataset.row_count, task.n_outputs)
        fit_cost = budget.charge_forest(params, *shape)
        key = (data_key, hard_voting)
        if cached := self._truncated.get((key, params)):
            return cached

        # The largest forest that differs only in its number of trees. Its running sums make truncating cheap.
        source_key = (key, replace(params, n_trees=0))
        source = self._forests.get(source_key)
        if not (source and source.params.n_trees >= params.n_trees):
            superset = self._get_superset(key, projection, task, params, budget)
            if replace(superset.params, n_trees=params.n_trees) == params:
                source = superset
            else:  # with all the superset's trees, if the trees slider has moved up
                source_params = replace(params, n_trees=superset.params.n_trees) if source else params
                budget.schedule(min(estimate_predict_cost(source_params, *shape), fit_cost))
                source = self._forests.put(source_key, superset.derive(source_params), beside=superset)
        if source.params == params:
            return source
        budget.schedule(min(estimate_predict_cost(params, *shape), fit_cost))
        return self._truncated.put((key, params), source.derive(params))

    def _get_superset(
        self, key: Hashable, projection: Projection, task: Task, params: ForestParams, budget: CostBudget
    ) -> Forest:
        required, shape = replace(params, max_leaf_nodes=None, ccp_alpha=0.0), (len(task.y), task.n_outputs)
        superset_key = (key, replace(required, n_trees=0, max_depth=0))
        cached = self._forests.get(superset_key)
        if cached and _covers(cached.params, required):
            return cached

        params, n_reused = _extend_params(cached.params, required) if cached else required, 0
        if cached and cached.params.max_depth == params.max_depth:  # only the additional trees are fitted
            n_reused = cached.params.n_trees
        if (cost := estimate_fit_cost(params, *shape)) > _MAX_SUPERSET_COST:
            if cached and cached.params.max_depth == required.max_depth:
                n_affordable = n_reused + int(params.n_trees * _MAX_SPARE_TREES_COST / cost)
                params = replace(params, n_trees=max(min(params.n_trees, n_affordable), required.n_trees))
            else:
                params, n_reused = required, 0
        budget.schedule(estimate_fit_cost(replace(params, n_trees=params.n_trees - n_reused), *shape))
        # Check the cache again: a concurrent request may have fitted this forest.
        if (latest := self._forests.get(superset_key)) and _covers(latest.params, required):
            return latest
        if cached and n_reused:
            return self._forests.put(superset_key, cached.extend(params.n_trees, budget.record_progress))
        return self._forests.put(superset_key, fit_forest(projection.X, task, params, budget.record_progress))


def _covers(superset: ForestParams, requested: ForestParams) -> bool:
    return _extend_params(superset, requested) == superset


def _extend_params(cached: ForestParams, requested: ForestParams) -> ForestParams:
    """Parameters that cover both, with a margin on whichever slider has passed the cached value."""

    def extend(cached_value: int, value: int, setting: str) -> int:
        slider_max = int(SETTING_SCHEMAS[setting]["slider"])
        return cached_value if value <= cached_value else max(value, min(2 * value + 4, slider_max))

    max_depth = extend(cached.max_depth or 0, requested.max_depth or 0, "depth")
    return replace(requested, n_trees=extend(cached.n_trees, requested.n_trees, "trees"), max_depth=max_depth)
