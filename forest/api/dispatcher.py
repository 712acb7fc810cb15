"""The single entry point of the API: an endpoint's name and a query in, a status and JSON out."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import msgspec

from forest.api.context import Caches, RequestContext
from forest.api.handlers import (
    bayes,
    confusion,
    curve,
    cut,
    dependence,
    flowchart,
    fold,
    forest,
    form,
    gallery,
    goal,
    guess,
    importance,
    manual,
    preview,
    probe,
    refit,
    rival,
    rounds,
    rules,
    sample,
    script,
    spot,
    step,
    sweep,
    tree,
    usage,
    votes,
)
from forest.data.published import PublishedTables
from forest.errors import DataRequiredError, InputError
from forest.settings import parse_settings
from forest.training.budget import MAX_COST, CostBudget, CostCallback
from forest.training.uploads import UPLOADED_DATASETS, Upload, resolve_upload

HANDLERS: dict[str, Callable[[RequestContext], msgspec.Struct]] = {
    "forest": forest.handle_request,
    "probe": probe.handle_request,
    "spot": spot.handle_request,
    "curve": curve.handle_request,
    "confusion": confusion.handle_request,
    "fold": fold.handle_request,
    "gallery": gallery.handle_request,
    "tree": tree.handle_request,
    "flowchart": flowchart.handle_request,
    "cut": cut.handle_request,
    "step": step.handle_request,
    "manual": manual.handle_request,
    "rules": rules.handle_request,
    "sample": sample.handle_request,
    "votes": votes.handle_request,
    "refit": refit.handle_request,
    "sweep": sweep.handle_request,
    "bayes": bayes.handle_request,
    "rival": rival.handle_request,
    "rounds": rounds.handle_request,
    "importance": importance.handle_request,
    "dependence": dependence.handle_request,
    "usage": usage.handle_request,
    "form": form.handle_request,
    "preview": preview.handle_request,
    "script": script.handle_request,
    "goal": goal.handle_request,
    "guess": guess.handle_request,
}


class Reply(NamedTuple):
    status: int
    body: bytes  # JSON, in which NaN and the infinities are null


class Dispatcher:
    def __init__(
        self, caches: Caches | None = None, max_cost: float = MAX_COST, tables: PublishedTables | None = None
    ) -> None:
        self.tables = dict(tables or {})
        self._caches, self._max_cost = caches or Caches(), max_cost

    def dispatch(
        self,
        endpoint: str,
        query: Mapping[str, str],
        content: bytes = b"",
        key: str = "",
        on_work: CostCallback | None = None,
    ) -> Reply:
        """`content` is an upload, and `key` the secret that it is cached under. For `on_work`, see `CostBudget`."""
        if endpoint not in HANDLERS:
            return make_error_reply(404, f"There is no such endpoint. Choose from {', '.join(HANDLERS)}.")
        try:
            context = self.create_context(query, content, key, on_work)
            return Reply(200, msgspec.json.encode(HANDLERS[endpoint](context)))
        except DataRequiredError as error:
            return make_error_reply(409, str(error))
        except InputError as error:
            return make_error_reply(400, str(error))

    def create_context(
        self, query: Mapping[str, str], content: bytes = b"", key: str = "", on_work: CostCallback | None = None
    ) -> RequestContext:
        settings, upload = parse_settings(query, self.tables), None
        if settings.dataset in UPLOADED_DATASETS:
            upload = resolve_upload(self._caches.uploads, settings.dataset, content, key)
        elif content:
            raise InputError(f"The request has a body, but dataset={settings.dataset} reads none. Add dataset=file.")
        elif table := self.tables.get(settings.dataset):
            upload = Upload(table.content, table.digest, table.file_name)
        return RequestContext(settings, self._caches, CostBudget(self._max_cost, on_work), upload)


def make_error_reply(status: int, message: str) -> Reply:
    return Reply(status, msgspec.json.encode({"error": message}))
