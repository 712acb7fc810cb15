"""The selected tree, whole, as text."""

from forest.api.context import RequestContext
from forest.api.responses.trees import RulesResponse
from forest.api.trees import select_tree
from forest.rendering.tree.text import format_rules

_COST_PER_NODE = 8000


def handle_request(context: RequestContext) -> RulesResponse:
    tree = select_tree(context)
    context.budget.spend(len(tree.root.tree.feature) * _COST_PER_NODE, "Lower depth.")
    return RulesResponse(format_rules(tree.describer))
