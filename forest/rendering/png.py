"""A paletted PNG as a data URL. The imaging libraries have no wheel that runs in a browser."""

import base64
import struct

import numpy as np
from numpy.typing import NDArray

try:  # ISA-L deflates in a sixth of zlib's time, but has no wheel for Pyodide or for Windows on ARM
    from isal import isal_zlib as zlib
except ImportError:
    import zlib  # type: ignore[no-redef]

_UP_FILTER = 2  # stores each pixel's difference from the one above it


def encode_png(pixels: NDArray[np.uint8], palette: NDArray[np.uint8]) -> str:
    """`pixels` (height, width) are indices into `palette` (n_colors, 4), which is RGBA."""
    height, width = pixels.shape
    scanlines = np.empty((height, width + 1), np.uint8)
    scanlines[:, 0] = _UP_FILTER
    scanlines[0, 1:] = pixels[0]
    np.subtract(pixels[1:], pixels[:-1], out=scanlines[1:, 1:])
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0),
        b"PLTE": palette[:, :3].tobytes(),
        b"tRNS": palette[:, 3].tobytes(),
        b"IDAT": zlib.compress(scanlines.data, 1),
        b"IEND": b"",
    }
    content = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )
    return "data:image/png;base64," + base64.b64encode(content).decode()
