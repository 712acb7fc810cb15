"""The single tree that a request is about, and its image and diagram."""

import math
from dataclasses import dataclass

import numpy as np

from forest.api.context import RequestContext
from forest.api.plots import render_forest
from forest.api.responses.trees import Diagram, TreeResponse
from forest.data.table import Bounds
from forest.errors import InputError
from forest.model.arrays import IntArray
from forest.model.ensemble import Forest
from forest.model.inspection import Node
from forest.model.pruning import prune_trees
from forest.rendering.tree.diagram import render_diagram
from forest.rendering.tree.layout import fit_to_box
from forest.rendering.tree.nodes import TreeDescriber
from forest.training.cache import cached_property

_MAX_UNFOLDED_LEAVES = 1000
_COST_PER_CARD = 20_000


@dataclass(frozen=True, eq=False)
class SelectedTree:
    """Tree `index` of `forest`, or its first `split_count` splits."""

    context: RequestContext
    forest: Forest
    index: int = 0
    number: int | None = None  # if `forest` is the one on the page
    split_count: int | None = None

    @cached_property
    def root(self) -> Node:
        tree = self.forest.get_tree(self.index)
        return Node(tree if self.split_count is None else prune_trees(tree, self.split_count + 1, 0.0))

    @cached_property
    def sample_counts(self) -> IntArray:
        return self.forest.get_sample_counts(self.index)

    @cached_property
    def describer(self) -> TreeDescriber:
        context, model = self.context, self.context.provided_model
        sample_counts = None if model and not model.has_training_rows else self.sample_counts
        return TreeDescriber(self.root.tree, context.dataset, self.forest.X, sample_counts, context.query_sample)

    @cached_property
    def as_forest(self) -> Forest:
        return self.forest.isolate_tree(self.index, self.root.tree)


def select_tree(context: RequestContext) -> SelectedTree:
    """By the `build` setting: the hand-built tree, a stage of CART or of the selected tree, or that tree whole."""
    build, split_count, index = context.settings.build, context.settings.split, context.tree_index
    if build == "hand":
        return SelectedTree(context, context.manual_tree)
    if build == "cart":
        return SelectedTree(context, context.cart, split_count=split_count)
    return SelectedTree(context, context.forest, index, index + 1, split_count if build == "steps" else None)


def describe_plot(tree: SelectedTree) -> TreeResponse:
    context, counts, n_draws = tree.context, tree.sample_counts, tree.forest.params.n_samples_bootstrap
    markers = context.projection.markers
    return TreeResponse(
        tree=tree.number,
        image=render_forest(context, tree.as_forest),
        bounds=context.bounds,
        sample_counts=(markers.sum_rows(counts) / markers.row_count).tolist(),
        sampled_once=int(np.count_nonzero(counts == 1)),
        sampled_repeatedly=int(np.count_nonzero(counts > 1)),
        oob_count=int(np.count_nonzero(counts == 0)),
        expected_oob_fraction=(1 - 1 / len(counts)) ** n_draws if n_draws else 0.0,
    )


def describe_diagram(tree: SelectedTree, visible_path: str, required_path: str = "") -> Diagram:
    """Folded to fit the requested box around the query's path, or `required_path`. `unfold` is applied after that."""
    context, root, describer = tree.context, tree.root, tree.describer
    settings, toggles = context.settings, context.settings.unfold.split(",")
    query_path = root.find_leaf(context.query_sample).path if context.query_sample else ""
    required = _list_ancestors(query_path) | _list_ancestors(required_path)
    expanded, spacing = fit_to_box(describer, required, settings.diagram_width, settings.diagram_height)
    if "all" in toggles:
        if describer.describe(root).leaf_count > _MAX_UNFOLDED_LEAVES:
            raise InputError(f"Only a tree of up to {_MAX_UNFOLDED_LEAVES:,} leaves unfolds whole. Lower its depth.")
        expanded = set(root.list_split_paths())
    expanded = (expanded | set(toggles)) - {toggle[1:] for toggle in toggles if toggle.startswith("-")}
    expanded |= required | _list_ancestors(visible_path)

    description = describer.describe(root, expanded)
    paths = [node.path for node in description.iterate_subtree()]
    context.budget.spend(len(paths) * _COST_PER_CARD + len(tree.sample_counts) * max(map(len, paths)) * 10)
    boxes = {root.path: [context.bounds]}
    for path in paths[1:]:  # a parent precedes its children
        boxes[path] = _clip_boxes(context, boxes[path[:-1]], root.follow_path(path[1:-1]), path[-1] == "n")
    return Diagram(render_diagram(describer, expanded, spacing, query_path), description, boxes, query_path)


def compute_boxes(context: RequestContext, node: Node) -> list[Bounds]:
    """The rectangles of the plot that reach a node: none if the slice misses it, several for categories."""
    if node.parent is None:
        return [context.bounds]
    return _clip_boxes(context, compute_boxes(context, node.parent), node.parent, node.is_right_child)


def _clip_boxes(context: RequestContext, boxes: list[Bounds], parent: Node, is_right_child: bool) -> list[Bounds]:
    """The parts of the `boxes` of `parent` that reach one of its children."""
    projection = context.projection
    if not boxes:
        return []
    if parent.feature not in projection.axes:
        reference_goes_right = parent.route_right(projection.make_sample(context.reference_values))[0]
        return boxes if reference_goes_right == is_right_child else []
    is_categorical = projection.X.is_categorical[parent.feature]
    low, high = (parent.threshold - 0.5, parent.threshold + 0.5) if is_categorical else (-math.inf, parent.threshold)
    intervals = [(-math.inf, low), (high, math.inf)] if is_right_child else [(low, high)]
    clipped = [
        (max(left, start), min(right, stop), bottom, top)
        if parent.feature == projection.axes[0]
        else (left, right, max(bottom, start), min(top, stop))
        for left, right, bottom, top in boxes
        for start, stop in intervals
    ]
    return [box for box in clipped if box[0] < box[1] and box[2] < box[3]]


def find_axis(context: RequestContext, feature: int) -> int | None:
    axes = context.projection.axes
    return axes.index(feature) if feature in axes else None


def _list_ancestors(path: str) -> set[str]:
    return {path[:length] for length in range(1, len(path))}
