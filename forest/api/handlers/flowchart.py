"""The selected tree's diagram."""

import msgspec

from forest.api.context import RequestContext
from forest.api.responses.trees import FlowchartResponse
from forest.api.trees import describe_diagram, select_tree


def handle_request(context: RequestContext) -> FlowchartResponse:
    diagram = describe_diagram(select_tree(context), context.settings.node)
    return FlowchartResponse(**msgspec.structs.asdict(diagram), tree=context.tree_index + 1)
