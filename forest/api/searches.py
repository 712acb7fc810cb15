"""The search behind a node's split: gain against threshold, per feature."""

import numpy as np

from forest.api.responses.trees import BestSplit, CutResponse, FeatureSearch
from forest.api.trees import SelectedTree, compute_boxes, find_axis
from forest.model.arrays import IntArray
from forest.model.inspection import Node, SplitSearch, repeat_split_search
from forest.model.tree import MISSING_THRESHOLD

_MAX_THRESHOLDS = 300


def search_node(tree: SelectedTree, node: Node) -> list[SplitSearch]:
    forest = tree.forest
    tree.context.budget.spend(forest.X.n_samples * forest.X.n_features * (2 + forest.task.n_outputs))
    return repeat_split_search(forest, tree.index, node)


def downsample_search(search: SplitSearch, max_count: int = _MAX_THRESHOLDS) -> IntArray:
    """The indices of evenly spaced splits, of the best one, and of the one that isolates the missing values."""
    indices = np.arange(len(search.gains))
    is_kept = (indices % (len(indices) // max_count + 1) == 0) | (indices == search.best_index)
    kept: IntArray = indices[is_kept | (search.splits.threshold == MISSING_THRESHOLD)]
    return kept


def describe_node_search(tree: SelectedTree, node: Node) -> CutResponse:
    response = CutResponse(tree.describer.describe(node, {node.path}), compute_boxes(tree.context, node), [], None)
    if node.is_leaf:
        return response
    searches = search_node(tree, node)
    selected_index = [search.feature for search in searches].index(node.feature)
    n_sampled = sum(search.is_sampled for search in searches)
    response.searches = [_describe_search(tree, search) for search in searches[:n_sampled]]
    response.selected_feature = node.feature

    unsampled = max(searches[n_sampled:], key=lambda search: search.gains.max(initial=0), default=None)
    if unsampled and unsampled.gains.max(initial=0) > searches[selected_index].gains.max() * (1 + 1e-9) + 1e-15:
        response.best_unsampled = _describe_search(tree, unsampled)
    return response


def _describe_search(tree: SelectedTree, search: SplitSearch) -> FeatureSearch:
    (feature, splits, gains, _), best, kept = search, None, downsample_search(search)
    if search.best_index is not None:
        threshold = float(splits.threshold[search.best_index])
        rule = tree.describer.get_formatter(feature).format_rule(threshold)
        best = BestSplit(rule, threshold, float(gains[search.best_index]))
    kept = kept[splits.threshold[kept] != MISSING_THRESHOLD]
    column, axis = tree.context.dataset.features[feature], find_axis(tree.context, feature)
    thresholds = splits.threshold[kept].tolist()
    return FeatureSearch(column.name, column.categories, feature, axis, thresholds, gains[kept].tolist(), best)
