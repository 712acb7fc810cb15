"""One color and one marker per class, the same in every panel."""

import colorsys

from forest.data.limits import MAX_CLASSES

# Okabe and Ito's palette, which color-blind readers can tell apart.
_OKABE_ITO = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442")
_FIXED_COLORS = (*_OKABE_ITO, "#7b5fd6", "#8c6d31", "#7f8790", "#b5174f", "#8fbf26")
# SVG outlines of about the same area as a circle of radius 1.
MARKERS = {
    "circle": "M1 0A1 1 0 1 1-1 0A1 1 0 1 1 1 0Z",
    "square": "M-.88-.88H.88V.88H-.88Z",
    "triangle": "M0-1.3L1.25 .9H-1.25Z",
    "diamond": "M0-1.3L1.2 0L0 1.3L-1.2 0Z",
    "wedge": "M0 1.3L1.25-.9H-1.25Z",
    "plus": "M-.45-1.2H.45V-.45H1.2V.45H.45V1.2H-.45V.45H-1.2V-.45H-.45Z",
    "star": "M0-1.4L.42-.5L1.35-.4L.66 .28L.85 1.2L0 .75L-.85 1.2L-.66 .28L-1.35-.4L-.42-.5Z",
    "cross": "M-.55-1.15L0-.6L.55-1.15L1.15-.55L.6 0L1.15 .55L.55 1.15L0 .6L-.55 1.15L-1.15 .55L-.6 0L-1.15-.55Z",
    "pentagon": "M0-1.15L1.1-.35L.68 .95H-.68L-1.1-.35Z",
    "bar": "M-1.3-.6H1.3V.6H-1.3Z",
    "bow": "M-1.15-1.05L0-.3L1.15-1.05V1.05L0 .3L-1.15 1.05Z",
}


def get_marker_outline(label: int) -> str:
    return list(MARKERS.values())[label % len(MARKERS)]


def _generate_color(index: int) -> str:
    channels = colorsys.hls_to_rgb(index * 0.382 % 1, 0.42 + 0.2 * (index % 2), 0.55)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


COLORS = (*_FIXED_COLORS, *map(_generate_color, range(MAX_CLASSES - len(_FIXED_COLORS))))
