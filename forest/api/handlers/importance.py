"""Impurity importance and permutation importance."""

from forest.api.context import RequestContext
from forest.api.responses.evaluation import ImportanceResponse
from forest.model.importance import compute_impurity_importance, compute_permutation_importance
from forest.training.budget import estimate_path_length, estimate_predict_cost


def handle_request(context: RequestContext) -> ImportanceResponse:
    forest = context.forest
    features_per_path = min(forest.X.n_features, estimate_path_length(forest.params, forest.X.n_samples))
    context.budget.spend(estimate_predict_cost(forest.params, forest.X.n_samples, 1) * (1 + features_per_path) / 3)
    permutation = compute_permutation_importance(forest)
    return ImportanceResponse(
        names=[column.name for column in context.dataset.features],
        impurity=compute_impurity_importance(forest).tolist(),
        permutation=None if permutation is None else permutation.tolist(),
    )
