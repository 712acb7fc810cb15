"""The forests of all cross-validation folds, built as one batch. On a small table that takes about half the time."""

import numpy as np

from forest.model.arrays import BoolArray, FloatArray
from forest.model.bootstrap import draw_bootstrap, make_tree_keys
from forest.model.builder import ProgressCallback
from forest.model.features import FeatureMatrix
from forest.model.fitting import make_builder
from forest.model.forest_params import ForestParams
from forest.model.pruning import prune_trees
from forest.model.tasks import Task


def predict_folds(
    X: FeatureMatrix, task: Task, fold_params: list[ForestParams], is_training: BoolArray, on_progress: ProgressCallback
) -> tuple[FloatArray, FloatArray]:
    """Each fold's predictions for all samples, by all trees and out-of-bag: each (n_folds, n_samples, n_outputs).

    `is_training` is (n_folds, n_samples). `fold_params` may differ only in `n_samples_bootstrap`, and must have no
    `class_weight`, which would depend on the fold.
    """
    params = max(fold_params, key=lambda params: params.n_samples_bootstrap or 0)
    keys = make_tree_keys(params)
    sample_counts = np.zeros((len(fold_params), params.n_trees, X.n_samples), np.intp)
    for counts, own_params, mask in zip(sample_counts, fold_params, is_training, strict=True):
        counts[:, mask] = draw_bootstrap(own_params, int(mask.sum()), keys)

    builder = make_builder(X, task, params)
    trees, _ = builder.build(sample_counts.reshape(-1, X.n_samples), np.tile(keys, len(fold_params)), on_progress)
    trees = prune_trees(trees, params.max_leaf_nodes, params.ccp_alpha)
    votes = task.compute_votes(trees.value).take(trees.apply(X).reshape(sample_counts.shape), axis=0)
    is_oob = (sample_counts == 0)[..., None]
    with np.errstate(invalid="ignore"):
        oob_predictions = (votes * is_oob).sum(axis=1) / (is_oob.sum(axis=1) * task.vote_scale)
    return votes.sum(axis=1) / (params.n_trees * task.vote_scale), oob_predictions
