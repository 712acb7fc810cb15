"""Scheduling by cost: a request waits in the queue for its size, so that a slider never waits behind a long job."""

import math
import threading
from collections.abc import Callable, Mapping

from forest.api.dispatcher import Dispatcher, Reply, make_error_reply
from forest.server.queue import BusyError, RequestQueue

# The maximum cost of a request in each queue, with the queue's maximum waiters and timeout in seconds.
_QUEUE_LIMITS = {4e6: (100, 3.0), 1e8: (8, 2.0), math.inf: (2, 0.5)}
SMALL_COST = min(_QUEUE_LIMITS)

CancellationCheck = Callable[[], bool]  # whether the request's client has gone


def is_never_cancelled() -> bool:
    return False


class _CancelledError(Exception):
    """Unwinds a request whose client has gone."""


class TooExpensiveError(Exception):
    """The request's cost has passed the scheduler's `max_cost`."""


class Scheduler:
    def __init__(self, dispatcher: Dispatcher, max_cost: float = math.inf) -> None:
        self._dispatcher = dispatcher
        self._queues = {cost: RequestQueue(*limits) for cost, limits in _QUEUE_LIMITS.items() if cost <= max_cost}

    def dispatch(
        self,
        endpoint: str,
        query: Mapping[str, str],
        content: bytes,
        key: str,
        is_cancelled: CancellationCheck = is_never_cancelled,
    ) -> Reply:
        """`is_cancelled` is called before each piece of work that the request's budget announces."""
        # Within a queue, the main plot goes before the side panels.
        job = _Job(self._queues, high_priority=endpoint == "forest", is_cancelled=is_cancelled)
        try:
            job.add_cost(0)
            return self._dispatcher.dispatch(endpoint, query, content, key, job.add_cost)
        except BusyError:
            return make_error_reply(503, "The server is busy.")
        except _CancelledError:
            return make_error_reply(499, "The client closed the connection, so the request was cancelled.")
        finally:
            job.release()


class _Job:
    """One request, which moves to a slower queue as its cost grows."""

    def __init__(self, queues: dict[float, RequestQueue], high_priority: bool, is_cancelled: CancellationCheck) -> None:
        self._queues, self._high_priority, self._is_cancelled = queues, high_priority, is_cancelled
        self._held_queue: RequestQueue | None = None
        self._cost = 0.0
        self._lock = threading.Lock()  # a forest is fitted in several threads

    def add_cost(self, cost: float) -> None:
        with self._lock:
            self._cost += cost
            queue = next((queue for max_cost, queue in self._queues.items() if self._cost <= max_cost), None)
            if queue is None:
                raise TooExpensiveError
            if queue is not self._held_queue:
                self.release()
                queue.acquire(self._high_priority)
                self._held_queue = queue
            if self._is_cancelled():
                raise _CancelledError

    def release(self) -> None:
        if self._held_queue:
            self._held_queue.release()
        self._held_queue = None
