"""The forest's bootstrap samples, draw by draw, and the fraction of rows that they leave out."""

import numpy as np

from forest.api.context import RequestContext
from forest.api.responses.sample import SampleResponse
from forest.errors import InputError
from forest.model.arrays import IntArray
from forest.model.bootstrap import draw_bootstrap_indices, make_tree_keys

_MAX_STAGES = 200
_MAX_LISTED_DRAWS = 12


def handle_request(context: RequestContext) -> SampleResponse:
    forest = context.forest
    params, n_samples, keys = forest.params, forest.X.n_samples, make_tree_keys(forest.params)
    if params.get_sample_counts:
        raise InputError("This model was fitted by another library, so the order of its draws is unknown.")
    context.budget.spend(2 * params.n_trees * n_samples)
    has_bootstrap = params.n_samples_bootstrap is not None
    [draws] = draw_bootstrap_indices(params, n_samples, keys[[context.tree_index]])
    stages = np.unique(np.linspace(0, len(draws), _MAX_STAGES).round().astype(np.intp))
    expected = (1 - 1 / n_samples) ** stages if has_bootstrap else 1 - stages / n_samples
    tree_oob_fractions = forest.get_oob_mask(np.arange(n_samples)).mean(axis=1)
    is_listed = len(draws) <= _MAX_LISTED_DRAWS
    return SampleResponse(
        tree=context.tree_index + 1,
        has_bootstrap=has_bootstrap,
        rows=(context.data.training_rows + 1).tolist(),
        y_true=forest.task.y.tolist(),
        draws=draws.tolist(),
        oob_counts=_count_undrawn_rows(draws, n_samples).tolist(),
        stages=stages.tolist(),
        expected_oob_fractions=expected.tolist(),
        tree_oob_fractions=tree_oob_fractions.tolist(),
        mean_oob_fractions=(tree_oob_fractions.cumsum() / np.arange(1, params.n_trees + 1)).tolist(),
        tree_draws=draw_bootstrap_indices(params, n_samples, keys).tolist() if is_listed else None,
    )


def _count_undrawn_rows(draws: IntArray, n_samples: int) -> IntArray:
    """Before the first draw and after each: (len(draws) + 1,)."""
    first_draws = np.unique(draws, return_index=True)[1]
    counts: IntArray = n_samples - np.bincount(first_draws + 1, minlength=len(draws) + 1).cumsum()
    return counts
