"""A bounded priority queue for requests. Python threads that compute at once only slow each other down."""

import heapq
import threading
from itertools import count


class BusyError(Exception):
    """A queue is full, or the wait in it timed out."""


class RequestQueue:
    """A lock whose waiters are served by priority and then in order, and rejected if the wait would be long."""

    def __init__(self, max_waiters: int, timeout_seconds: float) -> None:
        self._max_waiters, self._timeout_seconds = max_waiters, timeout_seconds
        self._lock = threading.Lock()
        self._is_held = False
        self._waiters: list[tuple[bool, int, threading.Event]] = []  # a heap of (is low priority, arrival, event)
        self._arrivals = count()

    def acquire(self, high_priority: bool) -> None:
        with self._lock:
            if not self._is_held:
                self._is_held = True
                return
            waiters_ahead = sum(not is_low or not high_priority for is_low, _, _ in self._waiters)
            if waiters_ahead >= self._max_waiters:
                raise BusyError
            acquired = threading.Event()
            waiter = (not high_priority, next(self._arrivals), acquired)
            heapq.heappush(self._waiters, waiter)

        acquired.wait(self._timeout_seconds)
        with self._lock:
            if not acquired.is_set():
                self._waiters.remove(waiter)
                heapq.heapify(self._waiters)
                raise BusyError

    def release(self) -> None:
        with self._lock:
            if self._waiters:
                heapq.heappop(self._waiters)[2].set()
            else:
                self._is_held = False
