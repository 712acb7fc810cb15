"""Bootstrap samples: each tree draws rows with replacement, from its own random key."""

import numpy as np

from forest.model import rng
from forest.model.arrays import IntArray, UInt64Array
from forest.model.forest_params import ForestParams


def make_tree_keys(params: ForestParams) -> UInt64Array:
    keys: UInt64Array = rng.split_keys(rng.make_key(params.seed, rng.FOREST_STREAM), params.n_trees)[0]
    return keys


def draw_bootstrap_indices(params: ForestParams, n_samples: int, tree_keys: UInt64Array) -> IntArray:
    """The samples that each tree draws, in the order of drawing: (n_trees, n_draws)."""
    if params.n_samples_bootstrap is None:
        return np.tile(np.arange(n_samples), (len(tree_keys), 1))
    keys = tree_keys ^ rng.make_key(0, rng.BOOTSTRAP_STREAM)
    return rng.draw_integers(keys, params.n_samples_bootstrap, high=n_samples)


def draw_bootstrap(params: ForestParams, n_samples: int, tree_keys: UInt64Array) -> IntArray:
    """How often each tree draws each sample: (n_trees, n_samples). It is recomputed on demand, never stored."""
    if params.get_sample_counts:
        return params.get_sample_counts(tree_keys)
    n_trees = len(tree_keys)
    if params.n_samples_bootstrap is None:
        return np.ones((n_trees, n_samples), np.intp)
    samples = draw_bootstrap_indices(params, n_samples, tree_keys)
    samples += np.arange(n_trees)[:, None] * n_samples
    return np.bincount(samples.ravel(), minlength=n_trees * n_samples).reshape(n_trees, n_samples)
