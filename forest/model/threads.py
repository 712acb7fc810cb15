"""Working on batches of trees in parallel."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

# WebAssembly has no threads, and more than four mostly wait for the GIL.
DEFAULT_THREADS = 1 if sys.platform == "emscripten" else min(os.cpu_count() or 1, 4)

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_in_threads(function: Callable[[Item], Result], items: Sequence[Item], n_threads: int) -> Iterator[Result]:
    """Trees are independent, and numpy releases the GIL."""
    if len(items) == 1 or n_threads == 1:
        yield from map(function, items)
    else:
        with ThreadPoolExecutor(n_threads) as pool:
            yield from pool.map(function, items)
