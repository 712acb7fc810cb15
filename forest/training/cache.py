"""Caching. It only saves time: any entry can be computed or sent again."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, Protocol, TypeVar

from cachetools import LRUCache


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Entry = TypeVar("Entry", bound=Sized)
Value = TypeVar("Value")
_ENTRY_OVERHEAD_BYTES = 20_000


class Cache(Generic[Entry]):
    """A thread-safe LRU cache, bounded by the total size of its entries."""

    def __init__(self, max_megabytes: float) -> None:
        self._entries = LRUCache[Hashable, Entry](
            max_megabytes * 2**20, lambda entry: entry.nbytes + _ENTRY_OVERHEAD_BYTES
        )
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Entry | None:
        with self._lock:
            return self._entries.get(key)

    def put(self, key: Hashable, entry: Entry, beside: Entry | None = None) -> Entry:
        """`entry` is not stored if it is too large, alone or together with `beside`, which it would then evict."""
        if sum(self._entries.getsizeof(item) for item in (entry, beside) if item is not None) <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = entry
        return entry

    def get_or_create(self, key: Hashable, create: Callable[[], Entry]) -> Entry:
        entry = self.get(key)
        return self.put(key, create()) if entry is None else entry


class cached_property(Generic[Value]):
    """For slow properties. Python 3.11's holds one lock for all instances, so one request would block the others."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:  # accessed on the class, as by help()
            return self  # type: ignore[return-value]
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
