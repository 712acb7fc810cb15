"""A fitted model's predictions as a Plotly figure, which needs no server."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure, Scatter, Scattergl

from forest.data.conversion import make_feature_columns
from forest.data.inference.axes import infer_axes
from forest.data.limits import MAX_CLASSES
from forest.data.projection import Projection
from forest.data.table import Column, Dataset
from forest.errors import InputError
from forest.interactive.models import make_model_target
from forest.model.encoding import split_columns
from forest.model.estimators import BaseForest
from forest.model.rasterizer import PredictionGrid, SliceGrid, rasterize_forest
from forest.rendering.images import Viewport, extract_curves, render_images
from forest.rendering.palette import COLORS, MARKERS
from forest.training.slicing import select_reference_row

# Another library's model has to predict each cell, so it gets a coarser grid.
_RASTERIZED_SIZE, _PREDICTED_SIZE = (800, 533), (250, 250)
_MAX_SVG_POINTS = 3000
_PLOTLY_SYMBOLS = {
    "triangle": "triangle-up",
    "wedge": "triangle-down",
    "plus": "cross",
    "cross": "x",
    "bar": "diamond-wide",
    "bow": "bowtie",
}
_TEXT_COLOR, _AXIS_COLOR = "#39443f", "#d5dbd8"


def plot(model: Any, X: Any, y: Any, *, axes: Sequence[int | str] | None = None) -> Figure:
    """The model's predictions under the points of `X` and `y`. The model may be ours or scikit-learn's.

    `axes` names two columns, or gives their positions from 0. Other columns are held at one row's values.
    """
    dataset = _make_dataset(model, X, y)
    projection = Projection(dataset, _resolve_axes(dataset, axes))
    left, right, bottom, top = bounds = projection.bounds
    reference_row = select_reference_row(projection) if projection.is_slice else 0
    size = _RASTERIZED_SIZE if isinstance(model, BaseForest) else _PREDICTED_SIZE
    grid = projection.make_grid(bounds, projection.X.columns[:, reference_row], *size)
    predictions = _predict_grid(model, X, dataset, grid, reference_row)

    figure = Figure(_make_class_traces(projection) if dataset.classes else [_make_regression_trace(projection)])
    if projection.is_curve:
        line = {"color": COLORS[5], "width": 2.5}
        figure.add_scatter(x=grid.xs, y=extract_curves(predictions)[0], mode="lines", name="prediction", line=line)
    else:
        image = render_images(Viewport(projection, bounds, *size), predictions)[0]
        position = {"xref": "x", "yref": "y", "x": left, "y": top, "sizex": right - left, "sizey": top - bottom}
        figure.add_layout_image(source=image, sizing="stretch", layer="below", **position)
    note = f"A slice: the other columns have the values of the row at position {reference_row}"
    return figure.update_layout(
        template="none",
        height=480,
        margin={"l": 60, "r": 20, "t": 40, "b": 50},
        font={"color": _TEXT_COLOR},
        title={"text": note if projection.is_slice else "", "font": {"size": 13}},
        legend={"title": {"text": _escape_label(dataset.target.name) if dataset.classes else ""}},
        showlegend=bool(dataset.classes) or projection.is_curve,
        xaxis=_make_axis(projection.x_column, left, right),
        yaxis=_make_axis(projection.y_column, bottom, top),
    )


def _make_dataset(model: Any, X: Any, y: Any) -> Dataset:
    if not hasattr(model, "n_features_in_"):
        raise InputError("The model is not fitted yet. Call fit(X, y) first.")
    features = make_feature_columns(X, model.encoder_ if isinstance(model, BaseForest) else None)
    return Dataset(tuple(features), make_model_target(model, y, len(features[0].values)))


def _resolve_axes(dataset: Dataset, requested: Sequence[int | str] | None) -> tuple[int, ...]:
    if requested is None:
        return tuple(axis for axis in infer_axes(dataset) if axis is not None)
    names = [column.name for column in dataset.features]
    indices: dict[int | str, int] = {key: index for index, name in enumerate(names) for key in (index, name)}
    axes = tuple(indices.get(axis, -1) for axis in requested)
    if -1 in axes or len(axes) not in (1, 2) or len(set(axes)) < len(axes):
        raise InputError(f"axes must list one or two different columns, by position from 0 or by name: {names}.")
    return axes


def _predict_grid(model: Any, X: Any, dataset: Dataset, grid: SliceGrid, reference_row: int) -> PredictionGrid:
    if isinstance(model, BaseForest):
        return rasterize_forest(model.forest_, grid)
    points = _make_model_input(X, dataset.features, grid, reference_row)
    if not hasattr(model, "classes_"):
        predictions = model.predict(points)
    elif hasattr(model, "predict_proba"):
        predictions = model.predict_proba(points)
    else:
        predictions = model.predict(points)[:, None] == model.classes_
    return PredictionGrid.from_points(grid, np.asarray(predictions, np.float64))


def _make_model_input(X: Any, features: Sequence[Column], grid: SliceGrid, reference_row: int) -> Any:
    """The grid's points in the form of `X`. Values are taken from its rows where possible, so they keep their types."""
    axes, columns = [feature for feature, _ in grid.axes], []
    for index, (source, coordinates) in enumerate(zip(split_columns(X), grid.list_points().T, strict=True)):
        rows = _find_nearest_rows(features[index], coordinates) if index in axes else [reference_row] * len(coordinates)
        # A pandas column's `array` has its dtype without its index.
        columns.append(coordinates if rows is None else getattr(source, "array", source)[rows])
    return type(X)(dict(zip(X.columns, columns, strict=True))) if hasattr(X, "columns") else np.column_stack(columns)


def _find_nearest_rows(column: Column, coordinates: np.ndarray) -> np.ndarray | None:
    """For each coordinate, a row with the nearest value. None if the column is continuous."""
    present = np.flatnonzero(~np.isnan(column.values))
    distinct, first = np.unique(column.values[present], return_index=True)
    # A few integers that repeat may be categories to the model, which then knows no value between them.
    is_discrete = len(distinct) <= min(MAX_CLASSES, len(present) // 3) and (distinct == distinct.round()).all()
    if not len(distinct) or not (column.categories or is_discrete):
        return None
    rows: np.ndarray = present[first][(distinct[:-1] / 2 + distinct[1:] / 2).searchsorted(coordinates)]
    return rows


def _make_class_traces(projection: Projection) -> list[Any]:
    traces = []
    for index, name in enumerate(projection.dataset.classes or ()):
        shape = list(MARKERS)[index % len(MARKERS)]
        style = {"color": COLORS[index], "symbol": _PLOTLY_SYMBOLS.get(shape, shape)}
        traces.append(_make_trace(projection, projection.markers.label == index, name, style))
    return traces


def _make_regression_trace(projection: Projection) -> Any:
    target, values = projection.dataset.target, projection.markers.label
    if projection.is_curve:
        return _make_trace(projection, slice(None), target.name, {"color": COLORS[0]})
    style = {"color": values, "colorscale": [COLORS[0], "#ffffff", COLORS[1]]}
    style |= {"cmin": target.values.min(), "cmax": target.values.max()}
    style["colorbar"] = {"title": {"text": _escape_label(target.name)}}
    return _make_trace(projection, slice(None), target.name, style).update(text=[f"{value:.4g}" for value in values])


def _make_trace(projection: Projection, selection: np.ndarray | slice, name: str, style: dict[str, Any]) -> Any:
    markers = projection.markers
    is_dense = len(markers.x) > _MAX_SVG_POINTS
    return (Scattergl if is_dense else Scatter)(
        x=markers.x[selection],
        y=markers.y[selection],
        name=_escape_label(name),
        mode="markers",
        marker={"size": 4 if is_dense else 8, "line": {"color": _TEXT_COLOR, "width": 0.5 if is_dense else 1}, **style},
        hoverlabel={"namelength": -1},
    )


def _make_axis(column: Column, low: float, high: float) -> dict[str, Any]:
    axis = {"title": {"text": _escape_label(column.name)}, "type": "linear", "range": [low, high], "automargin": True}
    axis |= {"showgrid": False, "zeroline": False, "showline": True, "mirror": True, "linecolor": _AXIS_COLOR}
    if column.categories:
        ticks = list(map(_escape_label, column.categories))
        axis |= {"tickvals": list(range(len(ticks))), "ticktext": ticks}
    return axis


def _escape_label(text: str) -> str:
    """Plotly interprets tags and %{templates} in its labels, and a notebook interprets $formulas$."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
