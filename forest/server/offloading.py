"""Routing each API request: a cheap one is handled in this process, an expensive one in the background process."""

import threading
import weakref
from collections.abc import Mapping

from forest.api.context import Caches
from forest.api.dispatcher import Dispatcher, Reply, make_error_reply
from forest.data.published import PublishedTables
from forest.errors import DataRequiredError
from forest.server.background import BackgroundProcess
from forest.server.scheduler import SMALL_COST, CancellationCheck, Scheduler, TooExpensiveError, is_never_cancelled
from forest.training.uploads import UPLOADED_DATASETS


class Router:
    def __init__(self, cache_scale: float = 1, tables: PublishedTables | None = None) -> None:
        self._cache_scale = cache_scale
        # Large tables and forests are cached by the background process, so they never evict a class's small ones.
        self._dispatcher = Dispatcher(
            Caches(cache_scale, uploads=60, tables=10, datasets=40, forests=250, prefixes=60), tables=tables
        )
        self._scheduler = Scheduler(self._dispatcher, max_cost=SMALL_COST)
        self._background: BackgroundProcess | None = None
        self._lock = threading.Lock()

    def dispatch(
        self,
        endpoint: str,
        query: Mapping[str, str],
        content: bytes = b"",
        key: str = "",
        is_cancelled: CancellationCheck = is_never_cancelled,
    ) -> Reply:
        try:
            return self._scheduler.dispatch(endpoint, query, content, key, is_cancelled)
        except TooExpensiveError:
            background = self.start_background()
        if query.get("dataset") not in UPLOADED_DATASETS:
            return background.dispatch(endpoint, query, b"", "", is_cancelled)
        try:
            upload = self._dispatcher.create_context(query, content, key).upload
        except DataRequiredError as error:  # evicted in the meantime
            return make_error_reply(409, str(error))
        assert upload
        # The digest is the key, so that the content is transferred only once and can never be stale.
        reply = background.dispatch(endpoint, query, b"", upload.digest, is_cancelled)
        if reply.status == 409:
            return background.dispatch(endpoint, query, upload.content, upload.digest, is_cancelled)
        return reply

    def start_background(self, use_fork: bool = False) -> BackgroundProcess:
        """The background process, started now unless it is running."""
        with self._lock:
            if not (self._background and self._background.is_running):
                self._background = BackgroundProcess(self._cache_scale, self._dispatcher.tables, use_fork)
                weakref.finalize(self, self._background.stop)
            return self._background
