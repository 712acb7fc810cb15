"""Whether the settings meet a lesson step's goal."""

from forest.api.checks import decode_check, evaluate_goal
from forest.api.context import RequestContext
from forest.api.responses.checks import GoalResult
from forest.checks import Goal


def handle_request(context: RequestContext) -> GoalResult:
    return evaluate_goal(context, decode_check(context.settings, Goal))
