"""The default reference row of a slice: the row that gives the features which are not axes their values."""

import math

import numpy as np

from forest.data.conversion import make_task
from forest.data.projection import Projection
from forest.model.ensemble import fit_forest
from forest.model.features import FeatureMatrix
from forest.model.forest_params import ForestParams
from forest.model.rng import subsample_indices

_MAX_ROWS, _MAX_CANDIDATES, _MAX_PROBES = 400, 48, 100


def select_reference_row(projection: Projection) -> int:
    """A row whose slice predicts the plotted points well, so that most lie on a background of their own color.

    A separate small forest scores the candidates, so that the slice does not change with the forest's settings.
    """
    rows, axes = subsample_indices(projection.dataset.row_count, _MAX_ROWS), list(projection.axes)
    X, task = projection.X.select_samples(rows), make_task(projection.dataset)
    params = ForestParams(16, max_features=math.isqrt(X.n_features), n_samples_bootstrap=len(rows), max_depth=8)
    forest = fit_forest(X, task.select_samples(rows), params)

    candidates, probes = subsample_indices(len(rows), _MAX_CANDIDATES), subsample_indices(len(rows), _MAX_PROBES)
    points = X.columns[:, candidates.repeat(len(probes))]  # each candidate, at each probe's axis coordinates
    points[axes] = np.tile(X.columns[axes][:, probes], len(candidates))
    predictions = forest.predict(FeatureMatrix(points.T, X.is_categorical)).reshape(len(candidates), len(probes), -1)
    errors = np.square(predictions - forest.task.select_samples(probes).encode_targets()).sum(axis=(1, 2))
    return int(rows[candidates[errors.argmin()]])
