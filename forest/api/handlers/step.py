"""A tree after its first `split` splits, in best-first order, and the search behind the last of them."""

from dataclasses import replace

from forest.api.context import RequestContext
from forest.api.responses.trees import StepResponse
from forest.api.searches import describe_node_search
from forest.api.trees import describe_diagram, describe_plot, select_tree
from forest.errors import InputError


def handle_request(context: RequestContext) -> StepResponse:
    if context.settings.build not in ("steps", "cart"):
        raise InputError(f"build must be steps or cart for this endpoint, not {context.settings.build}.")
    selected = select_tree(context)
    split_count = len(selected.forest.get_tree(selected.index).feature) // 2
    split = min(context.settings.split, split_count)
    tree, search, path = replace(selected, split_count=split), None, ""
    if split:
        previous = replace(selected, split_count=split - 1)
        (path,) = set(tree.root.list_split_paths()) - set(previous.root.list_split_paths())
        search = describe_node_search(tree, tree.root.follow_path(path[1:]))
    diagram = describe_diagram(tree, "", required_path=path and f"{path}y")
    return StepResponse(split, split_count, describe_plot(tree), diagram, search)
