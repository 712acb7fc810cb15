"""The partial dependence on one feature, with some rows' individual curves."""

import numpy as np

from forest.api.context import RequestContext
from forest.api.responses.dependence import DependenceResponse, IndividualCurve
from forest.api.responses.forest import Axis
from forest.data.table import Column
from forest.model.arrays import FloatArray
from forest.model.dependence import compute_individual_curves
from forest.model.rasterizer import SliceGrid
from forest.model.rng import subsample_indices
from forest.training.dependence import average_over_rows, count_averaged_rows, estimate_dependence_cost

_MAX_CURVES = 30
_MAX_VALUES = 80
_MAX_CATEGORIES = 20
_MAX_MAGNITUDE = 1e300  # so that differences do not overflow


def handle_request(context: RequestContext) -> DependenceResponse:
    forest, dataset, settings = context.forest, context.dataset, context.settings
    feature = _resolve_index(settings.dependence, len(dataset.features), context.projection.axes[0])
    # Of two classes, the second is by convention the positive one.
    output = _resolve_index(settings.dependence_class, forest.task.n_outputs, int(forest.task.n_outputs == 2))
    column = dataset.features[feature]
    xs = _select_values(column)
    response = DependenceResponse(
        feature_names=[column.name for column in dataset.features],
        feature=feature + 1,
        target_class=output + 1 if dataset.classes else None,
        axis=Axis(column.name, column.categories and tuple(column.categories[int(code)] for code in xs)),
        category_count=len(np.unique(column.values[column.values >= 0])) if column.categories else 0,
        xs=(np.arange(len(xs), dtype=float) if column.categories else xs).tolist(),
        average=[],
        averaged_row_count=count_averaged_rows(forest),
        curves=[],
        selected_curve=None,
    )
    if len(xs) == 0:
        return response

    rows = context.data.training_rows[subsample_indices(dataset.row_count, _MAX_CURVES)]
    if context.selected_row is not None:
        rows = np.append(rows, context.selected_row)
    X = context.data.all_rows.X.select_samples(rows)
    grid = SliceGrid(feature, xs, None, np.zeros(1), X.select_samples(slice(1)))
    average = average_over_rows(forest, grid, context.budget)
    response.average = average.expand(average.values)[output, 0, 0].tolist()
    context.budget.spend(estimate_dependence_cost(forest, grid, X))
    curves = compute_individual_curves(forest, grid, X)[output]
    response.curves = list(map(IndividualCurve, (rows + 1).tolist(), curves.tolist()))
    if context.selected_row is not None:
        response.selected_curve = response.curves.pop()
    return response


def _resolve_index(number: int | None, count: int, default: int) -> int:
    """A number that the data lacks may be left over from other columns, so it is no error."""
    return number - 1 if number and number <= count else default


def _select_values(column: Column) -> FloatArray:
    """The most frequent categories, or else even steps together with quantiles, which add detail where the rows are."""
    present = np.clip(column.values[~np.isnan(column.values)], -_MAX_MAGNITUDE, _MAX_MAGNITUDE)
    distinct, counts = np.unique(present, return_counts=True)
    if column.categories or len(distinct) == 0:
        return np.sort(distinct[np.argsort(-counts, kind="stable")[:_MAX_CATEGORIES]])
    quantiles = np.quantile(present, np.linspace(0, 1, _MAX_VALUES // 2), method="nearest")
    return np.union1d(np.linspace(distinct[0], distinct[-1], _MAX_VALUES // 2), quantiles)
