"""The selected tree's image, and its bootstrap sample."""

from forest.api.context import RequestContext
from forest.api.responses.trees import TreeResponse
from forest.api.trees import describe_plot, select_tree


def handle_request(context: RequestContext) -> TreeResponse:
    return describe_plot(select_tree(context))
