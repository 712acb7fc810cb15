"""Whether a learner's predicted number is close enough to the answer."""

from forest.api.checks import decode_check, evaluate_guess
from forest.api.context import RequestContext
from forest.api.responses.checks import GuessResult
from forest.checks import Guess


def handle_request(context: RequestContext) -> GuessResult:
    return evaluate_guess(context, decode_check(context.settings, Guess))
