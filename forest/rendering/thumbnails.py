"""Thumbnails of the synthetic data sets."""

import numpy as np

from forest.data.synthetic import SyntheticDataset, generate_dataset
from forest.model import rng
from forest.rendering.palette import COLORS

_POINT_COUNT = 150


def render_thumbnail(spec: SyntheticDataset) -> list[tuple[str, str]]:
    """Dots in a box of 100 by 100, as one SVG path per color."""
    dataset = generate_dataset(spec, _POINT_COUNT, spec.default_noise / 3, rng.make_key(1, rng.THUMBNAIL_STREAM))
    x, y, *_ = (column.values for column in (*dataset.features, dataset.target))
    target = dataset.target.values
    color = target if spec.classes else (target > np.median(target)) * (len(dataset.features) > 1)
    x, y = (np.round(12 + 76 * (values - values.min()) / np.ptp(values)).astype(int) for values in (x, -y))
    return [
        (COLORS[int(index)], "".join(map("M{} {}h0".format, x[color == index], y[color == index])))
        for index in np.unique(color)
    ]
