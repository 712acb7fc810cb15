"""The hand-built tree, its scores beside CART's, and the candidate splits of its selected leaf.

The page looks up a dragged threshold among the candidates, so a drag needs no request.
"""

import numpy as np

from forest.api.context import RequestContext
from forest.api.responses.trees import Candidate, FeatureCandidates, ManualResponse, TreeScores
from forest.api.searches import downsample_search, search_node
from forest.api.trees import SelectedTree, describe_diagram, describe_plot, find_axis
from forest.model.ensemble import Forest
from forest.model.inspection import Node, SplitSearch
from forest.model.manual import partition_samples, summarize_subsets
from forest.model.tree import SplitRules
from forest.rendering.tree.nodes import NodeSummary
from forest.training.evaluation import score_forest
from forest.training.manual import format_split, list_column_numbers

# Each candidate passes over all rows, so a large table gets fewer.
_MAX_ROW_PASSES, _MIN_CANDIDATES, _MAX_CANDIDATES = 1_000_000, 32, 300
# Enough that a link's threshold and CART's own classify a test set alike.
_LINK_DIGITS = 6


def handle_request(context: RequestContext) -> ManualResponse:
    settings, test_set = context.settings, context.data.test_set
    tree = SelectedTree(context, context.manual_tree)
    leaf, split_count = _select_leaf(tree.root.follow_path(settings.node[1:])), tree.forest.n_leaves - 1
    searches = search_node(tree, leaf) if leaf.tree.impurity[leaf.index] > 0 else []
    greedy = max((search for search in searches if len(search.gains)), key=_get_best_improvement, default=None)
    requested = {*context.projection.axes, (settings.split_feature or 0) - 1, greedy and greedy.feature}
    candidates = {s.feature: _list_candidates(tree, leaf, s) for s in searches if s.feature in requested}

    def score_tree(forest: Forest) -> TreeScores:
        test_score = score_forest(forest, test_set, context.budget) if test_set else None
        return TreeScores(forest.n_leaves, forest.training_score, test_score)

    return ManualResponse(
        plot=describe_plot(tree),
        diagram=describe_diagram(tree, "", required_path=leaf.path),
        ignored_split_count=len([*filter(None, settings.splits.split(","))]) - split_count,
        scores=score_tree(tree.forest),
        cart_scores=score_tree(context.cart.prune(max_leaf_nodes=split_count + 1)),
        test_row_count=test_set.row_count if test_set else 0,
        leaf=tree.describer.describe(leaf),
        features=[
            FeatureCandidates(column.name, column.categories, index, find_axis(context, index), candidates.get(index))
            for index, column in enumerate(context.dataset.features)
        ],
        greedy_entry=greedy
        and _format_entry(tree, leaf, greedy.feature, greedy.splits.threshold[greedy.best_index].item()),
    )


def _select_leaf(node: Node) -> Node:
    """The leaf under `node` that holds the most impurity."""
    if node.is_leaf:
        return node
    total_impurity = node.tree.impurity * node.tree.weighted_n_node_samples
    return max((_select_leaf(node.get_child(right)) for right in (False, True)), key=lambda n: total_impurity[n.index])


def _get_best_improvement(search: SplitSearch) -> float:
    return float(search.splits.proxy_improvement.max())


def _format_entry(tree: SelectedTree, leaf: Node, feature: int, threshold: float) -> str:
    column_number = list_column_numbers(tree.context.settings, tree.context.data)[feature]
    rounded = tree.describer.get_formatter(feature).round_threshold(threshold, _LINK_DIGITS)
    return format_split(leaf.path, column_number, rounded)


def _list_candidates(tree: SelectedTree, leaf: Node, search: SplitSearch) -> list[Candidate]:
    forest, classes, formatter = tree.forest, tree.context.dataset.classes, tree.describer.get_formatter(search.feature)
    max_count = min(max(_MAX_ROW_PASSES // forest.X.n_samples, _MIN_CANDIDATES), _MAX_CANDIDATES)
    kept = downsample_search(search, _MAX_CANDIDATES if forest.X.is_categorical[search.feature] else max_count)
    if len(kept) == 0:
        return []
    tree.context.budget.spend(5 * len(kept) * forest.X.n_samples)
    splits = search.splits.take(kept)
    rules = SplitRules(splits.feature, splits.threshold, splits.missing_go_to_left)
    masks = partition_samples(forest.X, leaf.get_sample_mask(forest.X), rules).reshape(2 * len(kept), -1)
    children = summarize_subsets(forest.builder, masks)
    summaries = [
        NodeSummary(*fields)
        for fields in zip(
            masks.sum(axis=1).tolist(),
            children.weighted_n_node_samples.tolist(),
            children.impurity.tolist(),
            children.value.tolist(),
            [np.bincount(forest.task.y[mask], minlength=len(classes)).tolist() if classes else None for mask in masks],
            strict=True,
        )
    ]
    return [
        Candidate(
            _format_entry(tree, leaf, search.feature, threshold),
            formatter.format_rule(threshold),
            threshold,
            gain,
            [left, right] if formatter.get_branch_labels(threshold)[0] == "yes" else [right, left],
        )
        for threshold, gain, left, right in zip(
            splits.threshold.tolist(), search.gains[kept].tolist(), summaries[0::2], summaries[1::2], strict=True
        )
    ]
