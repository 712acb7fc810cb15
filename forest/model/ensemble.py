"""The forest: trees fitted on bootstrap samples, whose predictions are averaged."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from forest.model.arrays import BoolArray, FloatArray, IntArray
from forest.model.batch import Routes, TreeBatch, VoteSums
from forest.model.bootstrap import draw_bootstrap, make_tree_keys
from forest.model.builder import ProgressCallback, TreeBuilder
from forest.model.features import FeatureMatrix
from forest.model.fitting import fit_batches, make_batch, make_builder
from forest.model.forest_params import ForestParams
from forest.model.pruning import compute_effective_alphas, prune_trees
from forest.model.tasks import Task
from forest.model.threads import map_in_threads
from forest.model.tree import Trees

_PREDICTED_PAIRS = 250_000  # (tree, sample) pairs at a time: few enough for the CPU cache
# For truncating, a forest keeps running sums of its trees' votes: one for about every this many (tree, sample)
# pairs, or fewer if together they would exceed the size.
_CHECKPOINT_PAIRS, _MAX_CHECKPOINT_BYTES = 3000, 48 * 2**20
# Up to this many (tree, sample) pairs, it also keeps their leaves: finding a few again is mostly numpy's call overhead.
_MAX_KEPT_ROUTES = 50_000


@dataclass(frozen=True, eq=False)
class Forest:
    """A fitted forest, as `fit_forest` returns it. Only the model package reads `builder` and `batches`."""

    X: FeatureMatrix
    task: Task
    params: ForestParams
    builder: TreeBuilder
    batches: list[TreeBatch]
    sums: VoteSums  # on the training samples
    _checkpoints: dict[int, VoteSums] = field(default_factory=dict, init=False)  # `sums` of the first trees

    @property
    def oob_tree_counts(self) -> IntArray:
        """For each sample, the number of trees that did not draw it."""
        return self.sums.oob_tree_counts

    def predict(self, X: FeatureMatrix, tree_indices: range | None = None) -> FloatArray:
        """The mean prediction of the given trees, or of all: (n_samples, n_outputs)."""
        chunk_size = max(_PREDICTED_PAIRS // max(batch.trees.n_trees for batch in self.batches), 1)

        def sum_votes(start: int) -> np.ndarray:
            chunk = X.select_samples(slice(start, start + chunk_size))
            sums = VoteSums.make_zeros(chunk.n_samples, self.task)
            for batch, local in self.iterate_batches(tree_indices):
                batch.add_votes(sums, batch.trees.apply(chunk, local))
            return sums.votes

        sums = map_in_threads(sum_votes, range(0, X.n_samples, chunk_size), self.params.n_threads)
        return self.average_votes(np.concatenate(list(sums)), len(tree_indices or range(self.params.n_trees)))

    def predict_per_tree(self, X: FeatureMatrix, tree_indices: range | None = None) -> FloatArray:
        """(n_trees, n_samples, n_outputs)"""
        votes = [batch.get_votes(batch.trees.apply(X, local)) for batch, local in self.iterate_batches(tree_indices)]
        return self.average_votes(np.concatenate(votes), 1)

    def apply(self, X: FeatureMatrix) -> IntArray:
        """The leaf that each sample reaches, as an index into `get_tree`'s arrays: (n_trees, n_samples)."""
        return np.concatenate([batch.trees.index_in_tree.take(batch.trees.apply(X)) for batch in self.batches])

    def average_votes(self, votes: np.ndarray, n_trees: int | IntArray, out: FloatArray | None = None) -> FloatArray:
        mean: FloatArray = np.divide(votes, n_trees * self.task.vote_scale, out=out)
        return mean

    @cached_property
    def training_predictions(self) -> FloatArray:
        return self.average_votes(self.sums.votes, self.params.n_trees)

    @cached_property
    def oob_predictions(self) -> FloatArray:
        """Each sample's prediction by the trees that did not draw it; NaN if every tree did."""
        with np.errstate(invalid="ignore"):
            return self.average_votes(self.sums.oob_votes, self.oob_tree_counts[:, None])

    @cached_property
    def training_y_pred(self) -> np.ndarray:
        return self.task.get_y_pred(self.training_predictions)

    @cached_property
    def oob_y_pred(self) -> np.ndarray:
        """Meaningless where `oob_tree_counts` is 0."""
        return self.task.get_y_pred(self.oob_predictions)

    @property
    def training_score(self) -> float | None:
        return self.task.compute_score(self.training_y_pred, self.task.y)

    @property
    def oob_score(self) -> float | None:
        is_scored = self.oob_tree_counts > 0
        return self.task.compute_score(self.oob_y_pred[is_scored], self.task.y[is_scored])

    @property
    def max_depth(self) -> int:
        """The depth of the deepest leaf."""
        return max(batch.trees.max_depth for batch in self.batches)

    @property
    def unpruned_depth(self) -> int:
        """The depth of the deepest leaf before pruning. No higher depth limit changes the forest."""
        return max(batch.unpruned_trees.max_depth for batch in self.batches)

    @property
    def n_leaves(self) -> int:
        """In all the trees together."""
        return sum((len(batch.trees.feature) + batch.trees.n_trees) // 2 for batch in self.batches)

    @property
    def nbytes(self) -> int:
        """An estimate of the memory that the forest holds."""
        n_outputs, n_nodes = self.task.n_outputs, sum(len(batch.trees.feature) for batch in self.batches)
        if self.params.is_pruned:
            n_nodes += sum(len(batch.unpruned_trees.feature) for batch in self.batches)
        sample_bytes = 20 * self.X.n_features + 32 * n_outputs
        checkpoint_bytes = (self.params.n_trees - 1) // self._checkpoint_interval * self.sums.nbytes
        route_bytes = sum(array.nbytes for batch in self.batches for array in batch.routes or ())
        node_bytes = n_nodes * estimate_node_bytes(n_outputs)
        return int(node_bytes + self.X.n_samples * sample_bytes + checkpoint_bytes + route_bytes)

    def get_tree(self, index: int) -> Trees:
        """One tree, whose root is node 0."""
        batch, local = next(self.iterate_batches(range(index, index + 1)))
        return batch.trees.select(local)

    def get_sample_counts(self, tree_index: int) -> IntArray:
        """How often one tree drew each sample: (n_samples,)."""
        counts: IntArray = draw_bootstrap(self.params, self.X.n_samples, make_tree_keys(self.params)[[tree_index]])[0]
        return counts

    def get_sample_weights(self, tree_index: int) -> np.ndarray:
        """`get_sample_counts` times the sample and class weights: what the tree's impurities and leaves count."""
        weights: np.ndarray = self.builder.weigh_samples(self.get_sample_counts(tree_index)[None])[0]
        return weights

    def get_oob_mask(self, samples: IntArray, tree_indices: range | None = None) -> BoolArray:
        """Whether each of the given trees, or of all, did not draw each sample: (n_trees, len(samples))."""
        keys = (batch.rng_keys[local] for batch, local in self.iterate_batches(tree_indices))
        return np.concatenate([draw_bootstrap(self.params, self.X.n_samples, some)[:, samples] == 0 for some in keys])

    def route_training_samples(self, batch: TreeBatch, local: range) -> Routes:
        """Through the given trees of `batch`."""
        if batch.routes:
            trees = slice(local.start, local.stop)
            return Routes(batch.routes.leaves[trees], batch.routes.oob_mask[trees])
        sample_counts = draw_bootstrap(self.params, self.X.n_samples, batch.rng_keys[local])
        return Routes(batch.trees.apply(self.X, local), sample_counts == 0)

    def truncate(self, n_trees: int, max_depth: int | None) -> "Forest":
        """The forest that fitting fewer or shallower trees would give, in a fraction of the time."""
        return self.derive(replace(self.params, n_trees=n_trees, max_depth=max_depth))

    def prune(self, max_leaf_nodes: int | None = None, ccp_alpha: float = 0.0) -> "Forest":
        """The forest that fitting with these parameters would give. They replace any earlier pruning."""
        return self.derive(replace(self.params, max_leaf_nodes=max_leaf_nodes, ccp_alpha=ccp_alpha))

    def derive(self, params: ForestParams) -> "Forest":
        """`truncate` and `prune` in one step. `params` may differ from this forest's only in what those change."""
        if replace(params, n_trees=self.params.n_trees) == self.params:
            batches = [batch.select(local) for batch, local in self.iterate_batches(range(params.n_trees))]
            return replace(self, params=params, batches=batches, sums=self._sum_first_trees(params.n_trees))

        def derive_batch(item: tuple[TreeBatch, range]) -> TreeBatch:
            source, local = item
            keys, trees = source.rng_keys[local], source.unpruned_trees.select(local, params.max_depth)
            oob_mask = draw_bootstrap(params, self.X.n_samples, keys) == 0
            return make_batch(self.X, self.task, params, source.offset, keys, trees, oob_mask)

        results = map_in_threads(derive_batch, list(self.iterate_batches(range(params.n_trees))), params.n_threads)
        return _merge_batches(replace(self.builder, max_depth=params.max_depth), self.task, params, results)

    def extend(self, n_trees: int, on_progress: ProgressCallback | None = None) -> "Forest":
        """The forest that fitting `n_trees` would give, for the cost of the additional trees."""
        params = replace(self.params, n_trees=n_trees)
        added = fit_batches(self.builder, self.task, params, self.params.n_trees, on_progress)
        forest = _merge_batches(self.builder, self.task, params, added, base=self)
        if forest._checkpoint_interval == self._checkpoint_interval:
            forest._checkpoints.update(self._checkpoints)
        return forest

    def compute_effective_alphas(self) -> FloatArray:
        """0 and each `ccp_alpha` at which a tree loses a split, ascending. The last leaves only the roots."""
        limited = (prune_trees(batch.unpruned_trees, self.params.max_leaf_nodes, 0.0) for batch in self.batches)
        return np.unique(np.concatenate([compute_effective_alphas(trees) for trees in limited]))

    def isolate_tree(self, index: int, tree: Trees) -> "Forest":
        """A forest of `tree` alone, which takes the bootstrap sample of this forest's tree `index`."""
        params = replace(self.params, n_trees=1, max_leaf_nodes=None, ccp_alpha=0.0)
        keys, sample_counts = make_tree_keys(self.params)[[index]], self.get_sample_counts(index)[None]
        batch = make_batch(self.X, self.task, params, 0, keys, tree, sample_counts == 0)
        return _merge_batches(self.builder, self.task, params, [batch])

    def replace_task(self, task: Task) -> "Forest":
        """The same trees under another voting rule, for predicting and rasterizing only."""
        batches = [replace(batch, task=task) for batch in self.batches]
        return replace(self, task=task, batches=batches)

    def iterate_batches(self, tree_indices: range | None = None) -> Iterator[tuple[TreeBatch, range]]:
        """Each batch that holds any of the given trees, with their indices in it."""
        for batch in self.batches:
            if local := batch.get_local_range(tree_indices or range(self.params.n_trees)):
                yield batch, local

    @property
    def _checkpoint_interval(self) -> int:
        """In trees."""
        return max(
            _CHECKPOINT_PAIRS // self.X.n_samples, self.params.n_trees * self.sums.nbytes // _MAX_CHECKPOINT_BYTES + 1
        )

    def _sum_first_trees(self, n_trees: int) -> VoteSums:
        """From the last checkpoint before `n_trees`. Checkpoints are computed as they are first passed."""
        interval = self._checkpoint_interval
        start = max((count for count in list(self._checkpoints) if count <= n_trees), default=0)
        sums = self._checkpoints[start] if start else VoteSums.make_zeros(self.X.n_samples, self.task)
        for first in range(start, n_trees, interval):
            sums, stop = sums.copy(), min(first + interval, n_trees)
            for batch, local in self.iterate_batches(range(first, stop)):
                batch.add_votes(sums, *self.route_training_samples(batch, local))
            if stop % interval == 0:
                self._checkpoints[stop] = sums
        return sums


def fit_forest(
    X: FeatureMatrix,
    task: Task,
    params: ForestParams,
    on_progress: ProgressCallback | None = None,
    get_trees: Callable[[slice], Trees] | None = None,
) -> Forest:
    """`on_progress` may be called from any of the fitting threads. An exception from it aborts the fit.

    `get_trees` gives trees that are fitted already, by their indices. None are then built.
    """
    builder = make_builder(X, task, params)
    return _merge_batches(builder, task, params, fit_batches(builder, task, params, 0, on_progress, get_trees))


def estimate_node_bytes(n_outputs: int) -> int:
    return 64 + 8 * n_outputs


def _merge_batches(
    builder: TreeBuilder, task: Task, params: ForestParams, added: Iterable[TreeBatch], base: Forest | None = None
) -> Forest:
    """The trees of `base`, and then those of the `added` batches, which have their routes."""
    n_samples = builder.X.n_samples
    batches, sums = (base.batches.copy(), base.sums.copy()) if base else ([], VoteSums.make_zeros(n_samples, task))
    for batch in added:
        assert batch.routes
        batch.add_votes(sums, *batch.routes)
        batches.append(batch if params.n_trees * n_samples <= _MAX_KEPT_ROUTES else replace(batch, routes=None))
    return Forest(builder.X, task, params, builder, batches, sums)
