"""One page of images of single trees."""

from forest.api.context import RequestContext
from forest.api.plots import make_viewport, rasterize_within_budget
from forest.api.responses.trees import GalleryResponse
from forest.rendering.images import render_images
from forest.settings import TREES_PER_PAGE


def handle_request(context: RequestContext) -> GalleryResponse:
    forest, n_trees = context.forest, context.settings.trees
    first = min(context.settings.page, (n_trees - 1) // TREES_PER_PAGE) * TREES_PER_PAGE
    tree_indices = range(first, min(first + TREES_PER_PAGE, n_trees))
    viewport = make_viewport(context, layer_count=TREES_PER_PAGE)
    predictions = rasterize_within_budget(context, forest, viewport.size, tree_indices, per_tree=True)
    trees = [forest.get_tree(index) for index in tree_indices]
    leaf_counts, depths = [int(tree.is_leaf.sum()) for tree in trees], [tree.max_depth for tree in trees]
    return GalleryResponse(first + 1, n_trees, render_images(viewport, predictions), leaf_counts, depths)
