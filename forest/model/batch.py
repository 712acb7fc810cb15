"""A batch of trees that were built together, and the sums of their votes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forest.model.arrays import BoolArray, IntArray, UInt64Array, find_true
from forest.model.tasks import Task
from forest.model.tree import Trees

# Votes are gathered for this many (tree, sample, class) triples at a time, or for one tree.
_MAX_GATHERED_VOTES = 2**19
# From this many classes, selecting the out-of-bag votes is faster than masking the others.
_MIN_SELECTED_OUTPUTS = 8


@dataclass(frozen=True, eq=False)
class VoteSums:
    """For each sample, sums over some trees."""

    votes: np.ndarray  # (n_samples, n_outputs)
    oob_votes: np.ndarray  # the same, over only the trees that did not draw the sample
    oob_tree_counts: IntArray  # the number of those trees

    @classmethod
    def make_zeros(cls, n_samples: int, task: Task) -> "VoteSums":
        shape = (n_samples, task.n_outputs)
        return cls(np.zeros(shape, task.vote_dtype), np.zeros(shape, task.vote_dtype), np.zeros(n_samples, np.intp))

    @property
    def nbytes(self) -> int:
        return sum(sums.nbytes for sums in vars(self).values())

    def copy(self) -> "VoteSums":
        return VoteSums(*(sums.copy() for sums in vars(self).values()))


class Routes(NamedTuple):
    """Where some trees send the training samples. Both arrays are (n_trees, n_samples)."""

    leaves: IntArray
    oob_mask: BoolArray  # whether the tree did not draw the sample


@dataclass(frozen=True, eq=False)
class TreeBatch:
    """Its trees are indexed from 0 here, and from `offset` in the forest."""

    offset: int
    rng_keys: UInt64Array  # (n_trees,)
    task: Task
    trees: Trees
    unpruned_trees: Trees  # a lower depth limit applies before pruning, so it needs these
    routes: Routes | None = None  # of all its trees; kept only by a small forest

    def get_local_range(self, tree_indices: range) -> range:
        """The indices in this batch of those of the forest's `tree_indices` that it holds."""
        return range(max(tree_indices.start - self.offset, 0), min(tree_indices.stop - self.offset, self.trees.n_trees))

    def select(self, local: range) -> "TreeBatch":
        """The first trees."""
        if len(local) == self.trees.n_trees:
            return self
        trees = self.trees.select(local)
        unpruned_trees = trees if self.unpruned_trees is self.trees else self.unpruned_trees.select(local)
        return replace(self, rng_keys=self.rng_keys[local], trees=trees, unpruned_trees=unpruned_trees, routes=None)

    def get_votes(self, nodes: IntArray) -> np.ndarray:
        """(*nodes.shape, n_outputs). Storing them would double the size of a forest with many classes."""
        if nodes.size < len(self.trees.value):
            return self.task.compute_votes(self.trees.value.take(nodes, axis=0))
        return self.task.compute_votes(self.trees.value).take(nodes, axis=0)

    def add_votes(self, sums: VoteSums, nodes: IntArray, oob_mask: BoolArray | None = None) -> None:
        """Add the votes of `nodes` (n_trees, n_samples), and as out-of-bag votes those where `oob_mask` is true."""
        n_outputs, (total, oob_total, oob_counts) = self.task.n_outputs, vars(sums).values()
        is_wide = n_outputs >= _MIN_SELECTED_OUTPUTS
        chunk_size = max(_MAX_GATHERED_VOTES // (nodes.shape[1] * n_outputs), 1)
        for chunk in (slice(start, start + chunk_size) for start in range(0, len(nodes), chunk_size)):
            votes = self._get_repeated_votes(nodes[chunk]) if is_wide else self.get_votes(nodes[chunk])
            _add_trees(total, votes)
            if oob_mask is None:
                continue
            oob_counts += oob_mask[chunk].sum(axis=0)
            if is_wide:
                for tree_votes, samples in zip(votes, map(find_true, oob_mask[chunk]), strict=True):
                    oob_total[samples] += tree_votes.take(samples, axis=0)
            else:
                votes *= oob_mask[chunk].repeat(n_outputs).reshape(votes.shape)
                _add_trees(oob_total, votes)

    def _get_repeated_votes(self, nodes: IntArray) -> np.ndarray:
        """`get_votes`, computed once for each distinct node."""
        is_used = np.zeros(len(self.trees.value), bool)
        is_used[nodes] = True
        index: IntArray = is_used.cumsum().take(nodes) - 1
        return self.get_votes(find_true(is_used)).take(index, axis=0)


def _add_trees(total: np.ndarray, votes: np.ndarray) -> None:
    """Floats are added in the order of the trees, so that their rounding does not depend on the batches."""
    if total.dtype == np.int64 and len(votes) > 1:
        total += votes.sum(axis=0)
    else:
        for tree_votes in votes:
            total += tree_votes
