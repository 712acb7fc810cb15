"""The rows and the features that the selected tree used."""

import numpy as np

from forest.api.context import RequestContext
from forest.api.responses.trees import UsageResponse

_MAX_ROWS = 400


def handle_request(context: RequestContext) -> UsageResponse:
    tree, counts = context.forest.get_tree(context.tree_index), context.forest.get_sample_counts(context.tree_index)
    return UsageResponse(
        tree=context.tree_index + 1,
        names=[column.name for column in context.dataset.features],
        split_counts=np.bincount(tree.feature[~tree.is_leaf], minlength=len(context.dataset.features)).tolist(),
        row_count=len(counts),
        sampled_row_count=int(np.count_nonzero(counts)),
        rows=(context.data.training_rows[:_MAX_ROWS] + 1).tolist(),
        sample_counts=counts[:_MAX_ROWS].tolist(),
    )
