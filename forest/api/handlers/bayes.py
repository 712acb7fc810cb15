"""The Bayes classifier of a generated data set: its decision boundary within the plot's bounds, and its error."""

from forest.api.context import RequestContext
from forest.api.responses.sweeps import BayesResponse
from forest.data.bayes import compute_bayes_error, trace_bayes_boundary
from forest.errors import InputError

_COST = 2_000_000  # the grids have a fixed size


def handle_request(context: RequestContext) -> BayesResponse:
    name, noise = context.settings.dataset, context.settings.noise
    if not (context.data.resample and context.dataset.classes):
        raise InputError("The Bayes boundary is known only for generated classes, such as dataset=moons.")
    context.budget.spend(_COST)
    return BayesResponse(compute_bayes_error(name, noise), trace_bayes_boundary(name, noise, context.bounds))
