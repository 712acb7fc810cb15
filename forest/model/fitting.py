"""Fitting a forest's trees on their bootstrap samples, in batches that bound the memory and run in threads."""

from collections.abc import Callable, Iterator

import numpy as np

from forest.model.arrays import BoolArray, IntArray, UInt64Array
from forest.model.batch import Routes, TreeBatch
from forest.model.bootstrap import draw_bootstrap, make_tree_keys
from forest.model.builder import FitProgress, ProgressCallback, TreeBuilder
from forest.model.criterion import Criterion, Entropy, Gini, SquaredError
from forest.model.features import FeatureMatrix, FeatureRanks
from forest.model.forest_params import ForestParams
from forest.model.pruning import prune_trees
from forest.model.tasks import RegressionTask, Task
from forest.model.threads import map_in_threads
from forest.model.tree import Trees
from forest.model.weights import SampleWeights, make_sample_weights

# (tree, sample) pairs per batch: enough to amortize numpy's call overhead, few enough for the CPU cache.
_BATCH_SIZE = 250_000
_WORKING_BYTES_PER_PAIR = 128
# With more classes than this, batches shrink, because each node holds a value per class.
_MAX_FULL_BATCH_OUTPUTS = 12


def fit_batches(
    builder: TreeBuilder,
    task: Task,
    params: ForestParams,
    start: int,
    on_progress: ProgressCallback | None,
    get_trees: Callable[[slice], Trees] | None = None,
) -> Iterator[TreeBatch]:
    """Of the trees from index `start`."""
    X, tree_keys, report_progress = builder.X, make_tree_keys(params), on_progress or (lambda _: None)
    trees_per_batch = _count_trees_per_batch(
        params.n_trees - start, max(X.n_samples, params.n_samples_bootstrap or 0), task.n_outputs
    )
    # Allocate and free a batch's working set, untouched. glibc then reuses freed arrays of up to that size instead
    # of faulting in new pages at every level, which would cost a third of the fit.
    np.empty(_WORKING_BYTES_PER_PAIR * min(trees_per_batch * X.n_samples * task.n_outputs, _BATCH_SIZE), np.uint8)

    def fit_batch(offset: int) -> TreeBatch:
        keys = tree_keys[offset : offset + trees_per_batch]
        sample_counts = draw_bootstrap(params, X.n_samples, keys)
        trees, reached = (
            (get_trees(slice(offset, offset + len(keys))), None)
            if get_trees
            else builder.build(sample_counts, keys, report_progress)
        )
        report_progress(FitProgress(n_trees=len(keys)))
        return make_batch(X, task, params, offset, keys, trees, sample_counts == 0, reached)

    return map_in_threads(fit_batch, range(start, params.n_trees, trees_per_batch), params.n_threads)


def make_batch(
    X: FeatureMatrix,
    task: Task,
    params: ForestParams,
    offset: int,
    keys: UInt64Array,
    unpruned_trees: Trees,
    oob_mask: BoolArray,
    reached: IntArray | None = None,
) -> TreeBatch:
    """`reached` has the nodes of `unpruned_trees` that the samples are known to reach."""
    trees = prune_trees(unpruned_trees, params.max_leaf_nodes, params.ccp_alpha)
    leaves = trees.apply(X) if reached is None or params.is_pruned else trees.apply_from(X, reached)
    return TreeBatch(offset, keys, task, trees, unpruned_trees, Routes(leaves, oob_mask))


def make_builder(X: FeatureMatrix, task: Task, params: ForestParams) -> TreeBuilder:
    n_draws = params.n_samples_bootstrap or X.n_samples
    weights = make_sample_weights(task, params.class_weight, n_draws)
    return TreeBuilder(
        X,
        FeatureRanks(X),
        _make_criterion(task, params, n_draws, weights),
        params.max_features,
        params.max_depth,
        params.min_samples_split,
        params.min_samples_leaf,
        params.min_weight_fraction_leaf * n_draws * (weights.mean_count if weights else 1),
        weights,
    )


def _make_criterion(task: Task, params: ForestParams, n_draws: int, weights: SampleWeights | None) -> Criterion:
    weight_exponent = weights.exponent if weights else None
    if isinstance(task, RegressionTask):
        return SquaredError(task.y, n_draws, weight_exponent)
    return (Gini if params.criterion == "gini" else Entropy)(task.y, task.n_outputs, n_draws, weight_exponent)


def _count_trees_per_batch(n_trees: int, n_samples: int, n_outputs: int) -> int:
    """A small forest is one batch. A larger one has an even number of batches, to share between two threads."""
    n_pairs, batch_size = n_trees * n_samples, _BATCH_SIZE * min(_MAX_FULL_BATCH_OUTPUTS, n_outputs) // n_outputs
    n_batches = 1 if n_pairs < batch_size // 4 else 2 * -(-n_pairs // max(2 * batch_size, 1))
    return -(-n_trees // n_batches)
