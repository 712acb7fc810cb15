"""The API for a provided model: it is read-only, and offers only the views that are true of that model."""

from collections.abc import Mapping
from typing import NoReturn

import msgspec

from forest.api.context import Caches, RequestContext
from forest.api.dispatcher import HANDLERS, Dispatcher, Reply, make_error_reply
from forest.errors import InputError
from forest.settings import SETTING_SCHEMAS, parse_settings
from forest.training.budget import MAX_COST, CostBudget, CostCallback
from forest.training.forest_cache import ForestCache
from forest.training.provided import ProvidedModel

# The settings that a model replaces. The axes are only a view of its data.
MODEL_SETTINGS = {name for name, schema in SETTING_SCHEMAS.items() if schema["part"] in ("data", "forest")} - {"x", "y"}
MODEL_SETTINGS |= {"lesson", "build"}  # these would set the others, or build another tree


def list_panels(model: ProvidedModel) -> dict[str, tuple[str, ...]]:
    """The panels that apply to `model`, each with its endpoints. A panel that is not listed here is never offered."""
    panels: dict[str, tuple[str, ...]] = {
        "scores": (),
        "legend": (),
        "tools": (),
        "spot": ("spot",),
        "flowchart": ("flowchart", "tree", "rules"),
        "matrix": ("votes",),
        "importance": ("importance",),
        "dependence": ("dependence",),
        "case": ("form",),
    }
    if model.forest.params.n_trees > 1:
        panels |= {"gallery": ("gallery", "tree")}
    if model.has_training_rows:
        panels |= {"curve": ("curve",), "confusion": ("confusion",), "usage": ("usage",)}
    if model.forest.oob_tree_counts.any():
        panels |= {"diversity": ("votes",)}
    if model.is_reproducible:
        panels |= {"cut": ("cut",), "sample": ("sample",)}
    return panels


def describe_settings(model: ProvidedModel) -> dict[str, str | float | bool | None]:
    """The values of the settings that the views read. No link can name this data set."""
    forest, params = model.forest, model.forest.params
    return {
        "dataset": "model",
        "trees": params.n_trees,
        "depth": params.max_depth or forest.unpruned_depth + 1,
        "bootstrap": params.n_samples_bootstrap is not None,
        "random_feature": params.max_features < forest.X.n_features,
        "criterion": params.criterion,
        "vote": "majority" if getattr(forest.task, "hard_voting", False) else "average",
        "max_leaves": params.max_leaf_nodes,
        "ccp_alpha": params.ccp_alpha,
        "class_weight": "balanced" if params.class_weight else "none",
    }


class ModelDispatcher(Dispatcher):
    def __init__(self, model: ProvidedModel) -> None:
        super().__init__(Caches())
        self._caches.forests, self._model = _RefusingForestCache(0), model
        self._endpoints = {"forest", "probe"}.union(*list_panels(model).values())

    def dispatch(
        self,
        endpoint: str,
        query: Mapping[str, str],
        content: bytes = b"",
        key: str = "",
        on_work: CostCallback | None = None,
    ) -> Reply:
        if endpoint in HANDLERS.keys() - self._endpoints:
            return make_error_reply(400, f"{endpoint} is not available for this fitted {self._model.name}.")
        return super().dispatch(endpoint, query, content, key, on_work)

    def create_context(
        self, query: Mapping[str, str], content: bytes = b"", key: str = "", on_work: CostCallback | None = None
    ) -> RequestContext:
        if content:
            raise InputError("The fitted model and its data are read-only, so a request cannot have a body.")
        if names := sorted(query.keys() & MODEL_SETTINGS):
            raise InputError(f"The fitted model and its data are read-only, so {names[0]} cannot be set.")
        settings = msgspec.structs.replace(parse_settings(query), **describe_settings(self._model))
        return RequestContext(settings, self._caches, CostBudget(MAX_COST, on_work), provided_model=self._model)


class _RefusingForestCache(ForestCache):
    def get_or_fit(self, *_: object, **__: object) -> NoReturn:
        raise InputError("The fitted model is read-only, and this view would fit another.")
