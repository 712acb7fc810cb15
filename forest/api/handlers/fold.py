"""One fold of cross-validation, for the forest or the model in `rival`. `page` is the fold's index."""

from forest.api.context import RequestContext
from forest.api.responses.evaluation import FoldResponse
from forest.errors import InputError
from forest.training import baselines
from forest.training.evaluation import FOLD_COUNT, score_forest, score_predictions, split_requested_fold
from forest.training.forest_cache import fit_uncached


def handle_request(context: RequestContext) -> FoldResponse:
    settings, budget = context.settings, context.budget
    if not baselines.is_available(settings.rival):
        raise InputError(f"rival={settings.rival} needs scikit-learn, which is not installed.")
    training_set, test_set = split_requested_fold(context.dataset, settings.page)
    if settings.rival == "forest":
        score = score_forest(context.fit_fold(settings.page, training_set, settings.trees), test_set, budget)
    elif settings.rival == "tree":
        tree = fit_uncached(baselines.make_tree_settings(settings), training_set, budget)
        score = score_forest(tree, test_set, budget)
    else:
        predictions, _ = baselines.fit_and_predict(settings.rival, training_set, test_set.matrix, budget)
        score = score_predictions(predictions, test_set)
    return FoldResponse(FOLD_COUNT, test_set.row_count, score)
