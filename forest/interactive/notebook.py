"""`forest.show`: the live playground, in a notebook's cell or at a local URL."""

import csv
import io
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlencode
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
import numpy as np
from werkzeug.wrappers import Response

from forest.api.dispatcher import Dispatcher
from forest.api.provided import ModelDispatcher, list_panels
from forest.data.conversion import make_feature_columns, make_target_column
from forest.data.table import Column
from forest.errors import InputError
from forest.interactive.loopback import publish_app
from forest.interactive.models import convert_model
from forest.model.missing import is_missing
from forest.server.app import create_app
from forest.settings import SETTING_SCHEMAS, TAB_PANELS, parse_settings

_FILE_NAME = "data.csv"
_HEIGHT, _MODEL_HEIGHT = 480, 680  # pixels; a model opens with its tabs
_FALLBACK_TEXT = "Forest Playground: run this cell in a notebook with anywidget, or open the result's .address."


@dataclass(frozen=True, repr=False)
class Playground:
    """A notebook shows this as a widget. Anywhere else, open `address` in a browser."""

    _app: WSGIApplication
    _query: str
    height: int

    @property
    def address(self) -> str:
        """The playground's URL on this machine. No port is opened until it is first read."""
        return f"{publish_app(self._app)}?{self._query}"

    def __repr__(self) -> str:
        return f"Playground(address={self.address!r}, height={self.height})"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]] | None:
        from IPython.core.getipython import get_ipython

        from forest.interactive.widget import PlaygroundWidget

        if not hasattr(get_ipython(), "kernel"):  # IPython in a terminal prints the address
            return None
        data, metadata = PlaygroundWidget(self._app, self._query, self.height)._repr_mimebundle_() or ({}, {})
        return data | {"text/plain": _FALLBACK_TEXT}, metadata


def show(
    X: Any = None, y: Any = None, /, *, model: Any = None, height: int | None = None, **settings: Any
) -> Playground:
    """The playground on your own `X` and `y`, or on a built-in `dataset`.

    With a fitted `model`, scikit-learn's or ours, it shows that model instead of fitting one.
    Any setting of a link may follow. The data is positional, since the settings `x` and `y` choose the axes.
    """
    if "X" in settings or np.ndim(settings.get("y", 0)):
        raise InputError("Give the data as positional arguments: show(X, y).")
    if unknown := sorted(settings.keys() - SETTING_SCHEMAS.keys()):
        parse_settings(dict.fromkeys(unknown, ""))  # suggests the name that was meant, if one is near
        raise InputError(f"There is no setting {unknown[0]}. They are named as in a link: trees, depth, bootstrap...")
    query = {"embed": "1"} | {name: _format_setting(value) for name, value in settings.items() if value is not None}
    if model is not None:
        return _show_model(model, X, y, query, int(height or _MODEL_HEIGHT))
    content = b""
    if X is not None or y is not None:
        if X is None or y is None or "dataset" in settings:
            raise InputError("Give either both X and y, or a dataset.")
        columns = make_feature_columns(X)
        content, n_features = _encode_csv([*columns, make_target_column(y, len(columns[0].values))]), len(columns)
        defaults = {"label": str(n_features + 1), "columns": _format_setting(range(1, n_features + 1))}
        query = {"dataset": "file"} | defaults | ({"x": "1", "y": "2"} if n_features == 2 else {}) | query
        _validate_data(query, content)
    if parse_settings(query).dataset == "file" and not content:
        raise InputError("To show your own data, give it first: show(X, y).")
    return Playground(_get_table_app(content), urlencode(query, safe=","), int(height or _HEIGHT))


def _show_model(model: Any, X: Any, y: Any, query: dict[str, str], height: int) -> Playground:
    if X is None or y is None:
        raise InputError("A model needs X and y for the plot's points: show(X, y, model=model).")
    provided_model = convert_model(model, X, y)
    ModelDispatcher(provided_model).create_context(query)  # raises for a setting that would change the model
    query = {name: value for name, value in query.items() if value}  # an empty list of panels would allow all
    if provided_model.forest.params.n_trees == 1:
        query.setdefault("curve", "depth")
    for name in query.keys() & {"panels", "focus"}:
        query[name] = _select_panels(query[name], list(list_panels(provided_model)))
    return Playground(create_app(provided_model=provided_model), urlencode(query, safe=","), height)


def _select_panels(requested: str, available: list[str]) -> str:
    """A tab's name stands for those of its panels that are available."""
    if requested == "none":
        return requested
    groups = {name: TAB_PANELS.get(name, (name,)) for name in requested.split(",")}
    if absent := [name for name, panels in groups.items() if set(available).isdisjoint(panels)]:
        raise InputError(f"The panel {absent[0]} is not available for this model. Choose from {', '.join(available)}.")
    return ",".join(panel for panels in groups.values() for panel in panels if panel in available)


def _format_setting(value: Any) -> str:
    if isinstance(value, list | tuple | range):
        return ",".join(map(str, value))
    return str(int(value) if isinstance(value, bool | np.bool_) else value)


def _encode_csv(columns: list[Column]) -> bytes:
    """The page treats the table as it does any other file."""

    def decode_values(column: Column) -> list[object]:
        # An apostrophe keeps a class such as NA from being read as missing.
        categories, values = ["'" * is_missing(name) + name for name in column.categories or ()], column.values.tolist()
        return [None if math.isnan(value) else categories[int(value)] if categories else value for value in values]

    text = io.StringIO()
    csv.writer(text).writerows([[column.name for column in columns], *zip(*map(decode_values, columns), strict=True)])
    return text.getvalue().encode()


def _validate_data(query: dict[str, str], content: bytes) -> None:
    """Raise in the cell the error that the page would otherwise show."""
    status, body = Dispatcher().dispatch("form", query, content)
    if status == 400:
        raise InputError(msgspec.json.decode(body)["error"])


@cache  # running a cell again keeps no second copy of its table
def _get_table_app(content: bytes) -> WSGIApplication:
    table = Response(content, mimetype="text/csv", headers={"Cache-Control": "no-store"})

    def handle_request(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_table = content and environ["PATH_INFO"] == f"/{_FILE_NAME}"
        return (table if is_table else _get_app(with_file=bool(content)))(environ, start_response)

    return handle_request


@cache
def _get_app(with_file: bool) -> WSGIApplication:
    return create_app(provided_file_url=_FILE_NAME) if with_file else create_app()
