"""Array type aliases, and the fastest ways to index and sort."""

import sys
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.float64]
IntArray = NDArray[np.intp]
UInt64Array = NDArray[np.uint64]
WordArray = NDArray[Any]  # unsigned integers of 32 or 64 bits
# From one value per node to one per sample, that of the sample's node.
Broadcast = Callable[[np.ndarray], np.ndarray]

# The default sort uses SIMD instructions. Pyodide's numpy has none, and its stable sort is five times as fast.
FASTEST_SORT: Literal["stable"] | None = "stable" if sys.platform == "emscripten" else None


def find_true(mask: BoolArray) -> IntArray:
    """The indices of the true elements. `take` with these is several times faster than indexing by the mask."""
    return mask.nonzero()[0]
