"""Training, out-of-bag and held-out error at each value of a sweep: the error rate, or the mean squared error."""

from collections.abc import Iterable

import numpy as np

from forest.data.conversion import make_feature_matrix, make_task
from forest.data.table import Dataset
from forest.errors import InputError
from forest.model.arrays import BoolArray, FloatArray
from forest.model.folds import predict_folds
from forest.model.staged import predict_test_stages, predict_training_stages
from forest.model.tasks import Task
from forest.settings import Settings
from forest.training.budget import CostBudget, estimate_fit_cost, estimate_predict_cost
from forest.training.datasets import TrainingData
from forest.training.evaluation import FOLD_COUNT, select_fold, split_fold
from forest.training.forest_cache import fit_uncached, make_forest_params
from forest.training.stages import estimate_staged_cost
from forest.training.sweeps.plan import (
    PRUNED_SETTINGS,
    TRUNCATED_SETTINGS,
    Page,
    apply_value,
    iterate_forests,
    offset_forest_seed,
)

RUN_COUNT = FOLD_COUNT
_MAX_BATCHED_COST = 20_000_000


def count_runs(settings: Settings, parameter: str, data: TrainingData) -> int:
    """With a table's own test set only the forest seed differs, which changes nothing in a deterministic forest."""
    settings = apply_value(settings, parameter, 1)
    is_deterministic = not (settings.bootstrap or settings.random_feature)
    return 1 if data.test_set and not data.resample and is_deterministic else RUN_COUNT


def can_batch_folds(settings: Settings, parameter: str, data: TrainingData) -> bool:
    """Whether to fit all folds in one page, which pays for small forests that must be refitted at each value."""
    dataset = data.projection.dataset
    if data.test_set or parameter in (*TRUNCATED_SETTINGS, *PRUNED_SETTINGS) or dataset.row_count < FOLD_COUNT:
        return False
    params = make_forest_params(apply_value(settings, "features", len(dataset.features)), dataset)
    cost = FOLD_COUNT * estimate_fit_cost(params, dataset.row_count, len(dataset.classes or ()))
    return params.class_weight is None and cost <= _MAX_BATCHED_COST


def measure_fold_errors(settings: Settings, dataset: Dataset, budget: CostBudget) -> dict[str, list[float]]:
    """As `measure_errors`, for each fold at one value."""
    task = make_task(dataset, settings.vote == "majority")
    is_training = np.array([~select_fold(dataset, fold) for fold in range(FOLD_COUNT)])
    fold_params = [make_forest_params(settings, dataset.select_rows(mask)) for mask in is_training]
    budget.spend(sum(estimate_fit_cost(params, dataset.row_count, task.n_outputs) for params in fold_params))
    X = make_feature_matrix(dataset)
    predictions, oob_predictions = predict_folds(X, task, fold_params, is_training, budget.record_progress)

    def compute_errors(by_fold: FloatArray, masks: BoolArray) -> list[float]:
        return [_compute_error(task, fold[mask], task.y[mask]) for fold, mask in zip(by_fold, masks, strict=True)]

    return {
        "training": compute_errors(predictions, is_training),
        "oob": compute_errors(oob_predictions, is_training),
        "test": compute_errors(predictions, ~is_training),
    }


def measure_errors(
    settings: Settings, parameter: str, page: Page, data: TrainingData, budget: CostBudget
) -> dict[str, list[float]]:
    """For "training", "oob" and "test": the error at each of the page's values, or NaN if no row was scored."""
    settings, training_set, test_set = _select_run(settings, data, page.run)
    X_test, y_test = make_feature_matrix(test_set), test_set.target.values
    predictions: Iterable[tuple[FloatArray, FloatArray, FloatArray]]
    if parameter in TRUNCATED_SETTINGS:
        forest = fit_uncached(apply_value(settings, parameter, page.values[-1]), training_set, budget)
        stages, by_depth = np.array(page.values), parameter == "depth"
        budget.spend(estimate_staged_cost(forest, training_set.row_count + test_set.row_count, len(stages), by_depth))
        test = predict_test_stages(forest, X_test, stages, by_depth)
        predictions = zip(*predict_training_stages(forest, stages, by_depth), test, strict=True)
    else:
        predictions = []
        for forest in iterate_forests(settings, parameter, page.values, training_set, budget):
            budget.spend(estimate_predict_cost(forest.params, test_set.row_count, forest.task.n_outputs))
            predictions.append((forest.training_predictions, forest.oob_predictions, forest.predict(X_test)))

    task = forest.task
    columns = zip(("training", "oob", "test"), zip(*predictions, strict=True), (task.y, task.y, y_test), strict=True)
    return {name: [_compute_error(task, stage, y_true) for stage in column] for name, column, y_true in columns}


def _select_run(settings: Settings, data: TrainingData, run: int) -> tuple[Settings, Dataset, Dataset]:
    """The settings, the training set and the test set. With a test set, run 0 is the forest on the page."""
    dataset = data.projection.dataset
    if data.test_set:
        return (
            offset_forest_seed(settings, run),
            data.resample(run) if data.resample and run else dataset,
            data.test_set,
        )
    if dataset.row_count < FOLD_COUNT:
        raise InputError(f"Cross-validation needs at least {FOLD_COUNT} rows.")
    return settings, *split_fold(dataset, run)


def _compute_error(task: Task, predictions: FloatArray, y_true: np.ndarray) -> float:
    is_scored = ~np.isnan(predictions[:, 0])
    if not is_scored.any():
        return np.nan
    return float(task.compute_loss(task.get_y_pred(predictions[is_scored]), y_true[is_scored]).mean())
