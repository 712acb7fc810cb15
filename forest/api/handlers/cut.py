"""The selected node's region, and the search for its split."""

from forest.api.context import RequestContext
from forest.api.responses.trees import CutResponse
from forest.api.searches import describe_node_search
from forest.api.trees import SelectedTree


def handle_request(context: RequestContext) -> CutResponse:
    tree = SelectedTree(context, context.forest, context.tree_index)
    return describe_node_search(tree, tree.root.follow_path(context.settings.node[1:]))
