"""Points that a user drew, as the page sends them."""

from typing import Annotated

import msgspec
import numpy as np

from forest.data.limits import MAX_CLASSES, MAX_DRAWN_POINTS
from forest.data.table import Bounds, Column, Table
from forest.errors import InputError

_Coordinates = Annotated[list[float], msgspec.Meta(max_length=MAX_DRAWN_POINTS)]


class _Drawing(msgspec.Struct):
    classes: Annotated[
        tuple[Annotated[str, msgspec.Meta(max_length=200)], ...],
        msgspec.Meta(min_length=1, max_length=MAX_CLASSES),
    ]
    frame: Bounds
    x: _Coordinates
    y: _Coordinates
    label: list[int]


def read_drawing(content: bytes) -> tuple[Table, Bounds]:
    try:
        drawing = msgspec.json.decode(content, type=_Drawing)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"The drawing cannot be read: {error}.") from None
    left, right, bottom, top = drawing.frame
    if not (left < right and bottom < top):
        raise InputError("The drawing's frame must be x from, x to, y from, y to, each rising.")
    if not len(drawing.x) == len(drawing.y) == len(drawing.label):
        raise InputError("Each drawn point needs an x, a y and a label.")
    if not set(drawing.label) <= set(range(len(drawing.classes))):
        raise InputError("Each drawn point's label must be the index of one of the classes.")
    x, y, label = (np.array(values, np.float64) for values in (drawing.x, drawing.y, drawing.label))
    return Table((Column("x", x), Column("y", y), Column("class", label, drawing.classes))), drawing.frame
