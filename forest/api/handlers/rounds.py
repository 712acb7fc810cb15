"""Scores after each tree of the forest, or each round of boosting: on generated test points, or on fold `page`."""

from forest.api.context import RequestContext
from forest.api.responses.evaluation import RoundScores, RoundsResponse
from forest.data.conversion import make_feature_matrix
from forest.data.table import Dataset
from forest.errors import InputError
from forest.model.ensemble import Forest
from forest.model.staged import score_test_stages, score_training_stages
from forest.training import baselines
from forest.training.evaluation import FOLD_COUNT, split_requested_fold
from forest.training.stages import count_affordable_stages, estimate_staged_cost, select_stages

_MAX_STAGES = 60


def handle_request(context: RequestContext) -> RoundsResponse:
    settings, dataset, data = context.settings, context.dataset, context.data
    if settings.rival not in ("forest", "boosting"):
        raise InputError(f"rival must be forest or boosting here, not “{settings.rival}”.")
    generated_test_set = data.test_set if data.resample else None
    fold_count = 1 if generated_test_set else FOLD_COUNT
    if not baselines.is_available(settings.rival):
        return RoundsResponse(fold_count, None)
    sets = (dataset, generated_test_set) if generated_test_set else split_requested_fold(dataset, settings.page)
    if settings.rival == "boosting":
        return RoundsResponse(fold_count, _score_boosting(context, *sets))
    forest = context.forest if generated_test_set else context.fit_fold(settings.page, sets[0], settings.trees)
    return RoundsResponse(fold_count, _score_forest(context, forest, sets[1]))


# Both select their stages from the whole data set, so that every fold has the same ones.
def _score_forest(context: RequestContext, forest: Forest, test_set: Dataset) -> RoundScores:
    max_count = min(count_affordable_stages(context.dataset.row_count, forest.task.n_outputs), _MAX_STAGES)
    stages = select_stages(forest.params.n_trees, max_count)
    context.budget.spend(estimate_staged_cost(forest, forest.X.n_samples + test_set.row_count, len(stages), False))
    training, _ = score_training_stages(forest, stages, by_depth=False)
    test = score_test_stages(forest, make_feature_matrix(test_set), test_set.target.values, stages, by_depth=False)
    return RoundScores(stages.tolist(), training, test, is_subsampled=False)


def _score_boosting(context: RequestContext, training_set: Dataset, test_set: Dataset) -> RoundScores:
    round_count = min(context.settings.trees, baselines.count_affordable_rounds(context.dataset))
    stages = select_stages(round_count, _MAX_STAGES)
    training, test, row_count = baselines.score_boosting_rounds(training_set, test_set, stages, context.budget)
    return RoundScores(stages.tolist(), training, test, is_subsampled=row_count < training_set.row_count)
