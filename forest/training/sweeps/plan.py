"""The values that a sweep tries, their division into pages, and the forest at each value."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from forest.data.table import Dataset
from forest.model.ensemble import Forest
from forest.settings import SETTING_SCHEMAS, Settings
from forest.training.budget import MAX_COST, CostBudget, estimate_fit_cost, estimate_predict_cost
from forest.training.forest_cache import fit_uncached, make_forest_params
from forest.training.stages import select_stages

# One fit gives the forest at every value of these settings, by truncation or by pruning.
TRUNCATED_SETTINGS = ("trees", "depth")
PRUNED_SETTINGS = ("max_leaves", "ccp_alpha")

# The switch that a setting needs in order to have any effect.
_REQUIRED_SWITCHES = {"features": {"random_feature": True}, "sample": {"bootstrap": True}}
_MAX_REFIT_VALUES = 10
_MIN_TREES = 10


class Page(NamedTuple):
    """One request's share of a sweep. A *run* is one repetition of the whole sweep, such as one fold."""

    run: int
    values: list[float]


def list_values(settings: Settings, parameter: str, dataset: Dataset, max_count: int) -> list[float]:
    """Ascending. They cover the setting's slider, and depend on its own value only if that is beyond the slider."""
    values: np.ndarray
    match parameter:
        case "trees":
            # The extra trees are optional, so they must not bring a large table to the request's limit.
            params = make_forest_params(replace(settings, trees=1), dataset)
            tree_cost = estimate_fit_cost(params, dataset.row_count, len(dataset.classes or ()))
            affordable = max(int(MAX_COST / 3 / tree_cost), _MIN_TREES)
            values = select_stages(min(_get_upper_limit(settings, "trees"), affordable), max_count)
        case "depth":
            values = select_stages(_get_upper_limit(settings, "depth"), max_count)
        case "features":
            values = _space_integers(1, len(dataset.features), _MAX_REFIT_VALUES)
        case "min_leaf":
            highest = min(_get_upper_limit(settings, parameter), dataset.row_count // 2)
            values = _space_integers(1, highest, _MAX_REFIT_VALUES)
        case "max_leaves":
            highest = min(_get_upper_limit(settings, parameter), dataset.row_count)
            values = _space_integers(2, highest, min(max_count, 16))
        case "ccp_alpha":
            values = _list_alphas(dataset, max_count)
        case _:
            values = np.array([2, 5, 10, 20, 30, 40, 60, 80, 100])
    return list(values.tolist())


def divide_into_pages(parameter: str, values: list[float], run_count: int, preview_count: int = 0) -> list[Page]:
    """A page needs one fit. The first holds only `preview_count` values, if given, so that it is quick."""
    if parameter not in (*TRUNCATED_SETTINGS, *PRUNED_SETTINGS):
        return [Page(run, [value]) for run in range(run_count) for value in values]
    first_run = [Page(0, some) for some in (values[:preview_count], values[preview_count:]) if some]
    return first_run + [Page(run, values) for run in range(1, run_count)]


def apply_value(settings: Settings, parameter: str, value: float) -> Settings:
    return replace(settings, **{parameter: value}, **_REQUIRED_SWITCHES.get(parameter, {}))


def offset_forest_seed(settings: Settings, offset: int) -> Settings:
    return replace(settings, forest_seed=(settings.forest_seed + offset) % 2**32)


def iterate_forests(
    settings: Settings, parameter: str, values: list[float], dataset: Dataset, budget: CostBudget
) -> Iterator[Forest]:
    """The forest at each of one page's values, all from a single fit."""
    forest = fit_uncached(apply_value(settings, parameter, values[-1]), dataset, budget)
    for value in values[:-1]:
        params = make_forest_params(apply_value(settings, parameter, value), dataset)
        budget.spend(estimate_predict_cost(params, dataset.row_count, forest.task.n_outputs))
        yield forest.derive(params)
    yield forest


def _get_upper_limit(settings: Settings, parameter: str) -> int:
    return int(max(SETTING_SCHEMAS[parameter]["slider"], getattr(settings, parameter) or 0))


def _space_integers(low: int, high: int, max_count: int) -> np.ndarray:
    """Evenly spaced on a logarithmic axis, or else all of them."""
    high = max(low, high)
    if high - low < max_count:
        return np.arange(low, high + 1)
    return np.unique(np.geomspace(low, high, max_count).round().astype(np.intp))


def _list_alphas(dataset: Dataset, max_count: int) -> np.ndarray:
    """Round numbers over the three and a half decades below the root's impurity."""
    with np.errstate(over="ignore"):
        impurity = 0.5 if dataset.classes else np.clip(dataset.target.values.var(), 1e-290, 1e290)
    mantissas, exponent = (1, 2, 3, 5, 7) if max_count > 20 else (1, 2, 5), math.floor(math.log10(impurity))
    alphas = np.array([float(f"{m}e{e}") for e in range(exponent - 4, exponent + 1) for m in mantissas])
    selected: np.ndarray = alphas[(alphas >= impurity / 3000) & (alphas <= impurity)]
    return selected
