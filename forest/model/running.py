"""Scores with a forest's first 1, 2, 3, ... trees. More trees only continue them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from forest.model.arrays import BoolArray
from forest.model.bit_sets import apply_trees
from forest.model.ensemble import Forest
from forest.model.features import FeatureMatrix
from forest.model.staged import Scores, compute_accuracies, score_stages
from forest.model.tasks import TIE_TOLERANCE, VOTE_SCALE, ClassificationTask, Task, find_winning_class
from forest.model.tree import Trees

_CHUNK_VOTES = 2**18  # (tree, sample, class) triples at a time: few enough for the CPU cache
_TIED_VOTES = int(TIE_TOLERANCE * VOTE_SCALE)  # per tree


@dataclass(frozen=True, eq=False)
class RunningScores:
    """On one set of samples. It is immutable, so that threads can share it."""

    scores: Scores  # with 1, 2, 3, ... trees
    votes: np.ndarray  # (n_columns, n_samples): `_compute_node_votes`, summed over all those trees
    tree_counts: np.ndarray  # the number of trees in each sample's sum: (n_samples,), or (1,) if it is all of them

    @property
    def nbytes(self) -> int:
        return self.votes.nbytes + self.tree_counts.nbytes + 32 * len(self.scores)

    def add_trees(self, forest: Forest, y: np.ndarray, votes: np.ndarray, mask: BoolArray | None) -> "RunningScores":
        """`votes` (n_trees, n_columns, n_samples) count where `mask` (n_trees, n_samples) is true, or everywhere."""
        sums = votes.copy() if mask is None else np.multiply(votes, mask[:, None], order="C")
        counts = (np.ones((len(votes), 1), bool) if mask is None else mask).cumsum(axis=0) + self.tree_counts
        for previous, current in pairwise([self.votes, *sums]):  # several times faster than cumsum
            current += previous
        if isinstance(forest.task, ClassificationTask):  # on the integers, since dividing would take half the time
            y_pred = find_winning_class([np.zeros(1, np.int64), *sums.swapaxes(0, 1)], counts * _TIED_VOTES)
            scores = compute_accuracies(y_pred == y.astype(y_pred.dtype), None if mask is None else counts > 0)
        else:
            with np.errstate(invalid="ignore"):
                scores = score_stages(forest.task, forest.average_votes(sums, counts[:, None]).swapaxes(1, 2), y)
        return RunningScores(self.scores + scores, sums[-1].copy(), counts[-1].copy())


_NO_SCORES = RunningScores([], np.zeros(1, np.intp), np.zeros(1, np.intp))


@dataclass(frozen=True, eq=False)
class TreeCurve:
    training: RunningScores = _NO_SCORES
    oob: RunningScores = _NO_SCORES
    test: RunningScores = _NO_SCORES

    @property
    def n_trees(self) -> int:
        return len(self.training.scores)

    @property
    def nbytes(self) -> int:
        return self.training.nbytes + self.oob.nbytes + self.test.nbytes

    def extend(
        self, forest: Forest, test_set: tuple[FeatureMatrix, np.ndarray] | None, on_progress: Callable[[], None]
    ) -> "TreeCurve":
        """With all of `forest`, whose first trees are this curve's. `on_progress` may raise to abort."""
        training, oob, test = self.training, self.oob, self.test
        X, y = forest.X, forest.task.y
        n_samples = max(X.n_samples, len(test_set[1]) if test_set else 0)
        chunk_size = max(_CHUNK_VOTES // (n_samples * forest.task.n_outputs), 1)
        for batch, local in forest.iterate_batches(range(self.n_trees, forest.params.n_trees)):
            node_votes = _compute_node_votes(forest.task, batch.trees)
            for start in range(0, len(local), chunk_size):
                chunk = local[start : start + chunk_size]
                on_progress()
                leaves, oob_mask = forest.route_training_samples(batch, chunk)
                votes = node_votes.take(leaves, axis=1).swapaxes(0, 1)
                training = training.add_trees(forest, y, votes, None)
                oob = oob.add_trees(forest, y, votes, oob_mask)
                if test_set:
                    votes = node_votes.take(apply_trees(batch.trees, test_set[0], chunk), axis=1).swapaxes(0, 1)
                    test = test.add_trees(forest, test_set[1], votes, None)
        return TreeCurve(training, oob, test)


def _compute_node_votes(task: Task, trees: Trees) -> np.ndarray:
    """(n_columns, n_nodes). Only the winning class matters, so each later class's votes are relative to the first's."""
    votes = task.compute_votes(trees.value).T
    return np.ascontiguousarray(votes[1:] - votes[0] if isinstance(task, ClassificationTask) else votes)
