"""Scores at every stage of a forest: with its first k trees, or with the depth limit k."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from forest.model.arrays import BoolArray, FloatArray, IntArray
from forest.model.batch import TreeBatch, VoteSums
from forest.model.bootstrap import draw_bootstrap
from forest.model.ensemble import Forest
from forest.model.features import FeatureMatrix
from forest.model.pruning import prune_trees
from forest.model.tasks import ClassificationTask, Task

Scores = list[float | None]


def predict_training_stages(forest: Forest, stages: IntArray, by_depth: bool) -> tuple[FloatArray, FloatArray]:
    """`training_predictions` and `oob_predictions` at each stage: each (n_stages, n_samples, n_outputs)."""
    votes, oob_votes, oob_counts = _sum_votes(forest, forest.X, stages, by_depth, with_oob=True)
    with np.errstate(invalid="ignore"):
        return _average_votes(forest, votes, stages, by_depth), forest.average_votes(oob_votes, oob_counts[..., None])


def predict_test_stages(forest: Forest, X: FeatureMatrix, stages: IntArray, by_depth: bool) -> FloatArray:
    return _average_votes(forest, _sum_votes(forest, X, stages, by_depth, with_oob=False)[0], stages, by_depth)


def score_training_stages(forest: Forest, stages: IntArray, by_depth: bool) -> tuple[Scores, Scores]:
    """The training score and the out-of-bag score at each stage."""
    training, oob = predict_training_stages(forest, stages, by_depth)
    return score_stages(forest.task, training, forest.task.y), score_stages(forest.task, oob, forest.task.y)


def score_test_stages(forest: Forest, X: FeatureMatrix, y: np.ndarray, stages: IntArray, by_depth: bool) -> Scores:
    return score_stages(forest.task, predict_test_stages(forest, X, stages, by_depth), y)


def score_stages(task: Task, predictions: FloatArray, y_true: np.ndarray) -> Scores:
    """`predictions` is (n_stages, n_samples, n_outputs). Samples without a prediction are left out."""
    y_pred, is_scored = task.get_y_pred(predictions), ~np.isnan(predictions[..., 0])
    if isinstance(task, ClassificationTask):  # all stages at once, which is several times faster
        return compute_accuracies(y_pred == y_true, is_scored)
    return [task.compute_score(row[mask], y_true[mask]) for row, mask in zip(y_pred, is_scored, strict=True)]


def compute_accuracies(is_correct: BoolArray, is_scored: BoolArray | None) -> Scores:
    """Both masks are (n_stages, n_samples). Without `is_scored`, every sample is."""
    if is_scored is None:
        return list((_count_true(is_correct) / is_correct.shape[1]).tolist())
    counts = zip(_count_true(is_correct & is_scored).tolist(), _count_true(is_scored).tolist(), strict=True)
    return [correct / scored if scored else None for correct, scored in counts]


def _count_true(mask: BoolArray) -> IntArray:
    """In each row, several times faster than `sum`."""
    counts: IntArray = np.bitwise_count(np.packbits(mask, axis=1)).sum(axis=1, dtype=np.intp)
    return counts


def _average_votes(forest: Forest, votes: np.ndarray, stages: IntArray, by_depth: bool) -> FloatArray:
    return forest.average_votes(votes, forest.params.n_trees if by_depth else stages[:, None, None])


def _sum_votes(
    forest: Forest, X: FeatureMatrix, stages: IntArray, by_depth: bool, with_oob: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """At each stage: all votes (n_stages, n_samples, n_outputs), the out-of-bag votes, and the number of those."""
    votes, oob_votes = np.zeros((2, len(stages), X.n_samples, forest.task.n_outputs), forest.task.vote_dtype)
    oob_counts = np.zeros((len(stages), X.n_samples), np.intp)
    for batch in forest.batches:
        oob_mask = draw_bootstrap(forest.params, X.n_samples, batch.rng_keys) == 0 if with_oob else None
        for stage, source, trees, nodes in _iterate_stages(forest, batch, X, stages, by_depth):
            stage_sums = VoteSums(votes[stage], oob_votes[stage], oob_counts[stage])
            source.add_votes(stage_sums, nodes, None if oob_mask is None else oob_mask[trees])
    if not by_depth:  # each stage also has the trees of the earlier stages
        for sums in (votes, oob_votes, oob_counts) if with_oob else (votes,):
            for previous, current in pairwise(sums):
                current += previous
    return votes, oob_votes, oob_counts


def _iterate_stages(
    forest: Forest, batch: TreeBatch, X: FeatureMatrix, stages: IntArray, by_depth: bool
) -> Iterator[tuple[int, TreeBatch, slice, IntArray]]:
    """For each stage: a batch, its trees that vote in the stage or are added at it, and each sample's node in them."""
    params = forest.params
    if by_depth and params.is_pruned:  # the depth limit changes which splits pruning keeps
        for stage, depth in enumerate(stages):
            trees = batch.unpruned_trees.select(range(batch.trees.n_trees), depth)
            trees = prune_trees(trees, params.max_leaf_nodes, params.ccp_alpha)
            yield stage, replace(batch, trees=trees), slice(None), trees.apply(X)
    elif by_depth:
        nodes_by_depth = list(batch.trees.apply_by_depth(X))
        for stage, depth in enumerate(stages):
            yield stage, batch, slice(None), nodes_by_depth[min(depth, batch.trees.max_depth)]
    else:
        leaves = batch.trees.apply(X)
        for stage, added in enumerate(map(range, [0, *stages], stages)):
            if local := batch.get_local_range(added):
                yield stage, batch, slice(local.start, local.stop), leaves[local.start : local.stop]
