"""Other models to compare the forest with: k-nearest neighbors, linear regression and three from scikit-learn."""

import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import msgspec
import numpy as np

from forest.data.conversion import make_task
from forest.data.table import Dataset
from forest.errors import InputError
from forest.model.arrays import FloatArray, IntArray
from forest.model.rng import subsample_indices
from forest.model.staged import Scores
from forest.model.tasks import ClassificationTask, Task
from forest.settings import Settings
from forest.training.budget import CostBudget

NEIGHBOR_COUNT = 5
_SKLEARN_MODELS = ("svm", "boosting", "net")
# Per model: the maximum number of training rows, and the approximate cost of one.
_LIMITS = {
    "line": (100_000, 100),
    "knn": (20_000, 10_000),
    "knn_scaled": (20_000, 10_000),
    "svm": (4000, 60_000),
    "boosting": (10_000, 50_000),
    "net": (4000, 100_000),
}
_BOOSTING_ROUNDS = 100
_BOOSTING_TREE_OVERHEAD = 150_000  # the cost of a tree, however few its rows
_MAX_BOOSTING_COST = 800_000_000
_SKLEARN_IMPORT_COST = 10_000_000
_MAX_CATEGORIES = 30  # per feature, for one-hot encoding
_MAX_ENCODED_COLUMNS = 800

ArrayFunction = Callable[[FloatArray], FloatArray]


def is_available(name: str) -> bool:
    return name not in _SKLEARN_MODELS or find_spec("sklearn") is not None


def make_tree_settings(settings: Settings) -> Settings:
    """One ordinary tree: the forest's limits, but every row and every feature."""
    return msgspec.structs.replace(settings, trees=1, bootstrap=False, random_feature=False)


def fit_and_predict(name: str, training_set: Dataset, X: FloatArray, budget: CostBudget) -> tuple[FloatArray, int]:
    """The model's predictions (len(X), n_outputs), and the number of rows that it was fitted on."""
    row_count, width_factor = _plan_subsample(name, training_set)
    budget.spend((row_count * _LIMITS[name][1] + len(X) * 50) * width_factor)
    if name in _SKLEARN_MODELS:
        budget.schedule(_SKLEARN_IMPORT_COST)
    X_train, task, transform = _prepare_rows(name, training_set, row_count)
    predict = _fit_model(name, X_train, task)
    chunks = np.array_split(X, int(len(X) * width_factor / 40_000) + 1)
    return np.concatenate([predict(transform(chunk)) for chunk in chunks]), row_count


def count_affordable_rounds(dataset: Dataset) -> int:
    return int(_MAX_BOOSTING_COST / _estimate_round_cost(dataset, dataset.row_count))


def score_boosting_rounds(
    training_set: Dataset, test_set: Dataset, rounds: IntArray, budget: CostBudget
) -> tuple[Scores, Scores, int]:
    """The training scores and the test scores after each of `rounds`, and the number of rows fitted on."""
    budget.spend(rounds[-1] * _estimate_round_cost(training_set, test_set.row_count))
    budget.schedule(_SKLEARN_IMPORT_COST)
    row_count, _ = _plan_subsample("boosting", training_set)
    X_train, task, transform = _prepare_rows("boosting", training_set, row_count)
    model, restore_labels = _fit_sklearn_estimator("boosting", X_train, task, max_iter=int(rounds[-1]))

    def score_rounds(X: FloatArray, y_true: np.ndarray) -> Scores:
        stages = enumerate(model.staged_predict(X), 1)
        return [task.compute_score(restore_labels(y_pred), y_true) for number, y_pred in stages if number in rounds]

    return score_rounds(X_train, task.y), score_rounds(transform(test_set.matrix), test_set.target.values), row_count


def _estimate_round_cost(training_set: Dataset, test_row_count: int) -> float:
    """A round adds up to one tree for each class."""
    row_count, width_factor = _plan_subsample("boosting", training_set)
    tree_cost = _BOOSTING_TREE_OVERHEAD + 5 * (row_count + test_row_count)
    fit_cost = row_count * width_factor * _LIMITS["boosting"][1] / _BOOSTING_ROUNDS
    return fit_cost + tree_cost * make_task(training_set).n_outputs


def _plan_subsample(name: str, dataset: Dataset) -> tuple[int, float]:
    """Slow models get a subsample, and a smaller one if the table is wide or has many classes.

    Returns its size, and the cost of a row relative to that of a narrow table's.
    """
    column_count = _fit_one_hot_encoder(dataset)(np.zeros((1, len(dataset.features)))).size
    width_factor = max((column_count + 3 * make_task(dataset).n_outputs) / 20, 1)
    return min(dataset.row_count, int(_LIMITS[name][0] / width_factor)), width_factor


def _prepare_rows(name: str, dataset: Dataset, row_count: int) -> tuple[FloatArray, Task, ArrayFunction]:
    """The encoded and scaled features of `row_count` rows, their labels, and the same transform for other rows."""
    rows, encode = subsample_indices(dataset.row_count, row_count), _fit_one_hot_encoder(dataset)
    X_train = encode(dataset.matrix[rows])
    scale = _fit_scaler(X_train, with_std=name != "knn")
    return scale(X_train), make_task(dataset).select_samples(rows), lambda X: scale(encode(X))


def _fit_one_hot_encoder(dataset: Dataset) -> ArrayFunction:
    """These models take only numbers, so each frequent category becomes a column of 0 and 1."""
    max_categories = min(_MAX_CATEGORIES, _MAX_ENCODED_COLUMNS // len(dataset.features))
    frequent = [
        None if column.categories is None else _find_most_frequent(column.values, max_categories)
        for column in dataset.features
    ]

    def encode(X: FloatArray) -> FloatArray:
        columns = [
            values[:, None] if codes is None else values[:, None] == codes
            for values, codes in zip(X.T, frequent, strict=True)
        ]
        return np.clip(np.concatenate(columns, axis=1, dtype=np.float64), -1e100, 1e100)

    return encode


def _find_most_frequent(codes: FloatArray, count: int) -> FloatArray:
    distinct, frequencies = np.unique(codes, return_counts=True)
    return distinct[np.argsort(-frequencies, kind="stable")[:count]]


def _fit_scaler(X_train: FloatArray, with_std: bool) -> ArrayFunction:
    """Centers each column on 0, which is also the value imputed where one is missing."""
    present = np.ma.masked_invalid(X_train)
    mean, std = present.mean(axis=0).filled(0), present.std(axis=0).filled(0)
    scale = np.where(std > 0, std, 1.0) if with_std else 1.0
    return lambda X: np.clip(np.nan_to_num((X - mean) / scale), -1e100, 1e100)


def _fit_model(name: str, X_train: FloatArray, task: Task) -> ArrayFunction:
    if name in _SKLEARN_MODELS:
        return _fit_sklearn_model(name, X_train, task)
    targets = task.encode_targets()
    if name != "line":
        return partial(_predict_nearest_neighbors, X_train, targets)
    if isinstance(task, ClassificationTask):
        raise InputError("rival=line is for regression.")
    coefficients = np.linalg.lstsq(X_train - X_train.mean(axis=0), targets - targets.mean())[0]
    return lambda X: (X - X_train.mean(axis=0)) @ coefficients + targets.mean()


def _predict_nearest_neighbors(X_train: FloatArray, targets: FloatArray, X: FloatArray) -> FloatArray:
    neighbor_count, squared_norms = min(NEIGHBOR_COUNT, len(X_train)), (X_train**2).sum(axis=1)
    predictions = []
    for chunk in np.array_split(X, len(X) * len(X_train) // 200_000 + 1):
        # The squared distance, less the query's own squared norm, which is the same for all its neighbors.
        distance = chunk @ (-2 * X_train.T) + squared_norms
        neighbors = np.empty((neighbor_count, len(chunk)), np.intp)
        for neighbor in neighbors:
            neighbor[:] = distance.argmin(axis=1)
            distance[np.arange(len(chunk)), neighbor] = np.inf
        predictions.append(targets[neighbors].mean(axis=0))
    return np.concatenate(predictions)


def _fit_sklearn_model(name: str, X_train: FloatArray, task: Task) -> ArrayFunction:
    model, restore_labels = _fit_sklearn_estimator(name, X_train, task)
    if not isinstance(task, ClassificationTask):
        return lambda X: restore_labels(model.predict(X))[:, None]
    one_hot = np.eye(task.n_outputs)
    if name == "svm":  # it gives no probabilities
        return lambda X: one_hot[model.predict(X)]
    return lambda X: model.predict_proba(X) @ one_hot[model.classes_]


def _fit_sklearn_estimator(name: str, X_train: FloatArray, task: Task, **overrides: int) -> tuple[Any, ArrayFunction]:
    """The fitted estimator, and the function from its predictions to labels: a regression's are standardized."""
    from sklearn import ensemble, exceptions, neural_network, svm

    # A small network that is still converging slowly is good enough to look at.
    warnings.filterwarnings("ignore", category=exceptions.ConvergenceWarning)
    boosting = {"max_iter": _BOOSTING_ROUNDS, "random_state": 0, "early_stopping": False, "min_samples_leaf": 5}
    network = {"hidden_layer_sizes": (24, 24), "solver": "lbfgs", "max_iter": 300, "alpha": 0.1, "random_state": 0}
    classifier, regressor, options = {
        "svm": (svm.SVC, svm.SVR, {"C": 10, "gamma": 2 / X_train.shape[1]}),
        "boosting": (ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor, boosting),
        "net": (neural_network.MLPClassifier, neural_network.MLPRegressor, network),
    }[name]
    if not isinstance(task, ClassificationTask):
        mean, std = task.y.mean(), task.y.std() or 1.0
        return regressor(**options | overrides).fit(X_train, (task.y - mean) / std), lambda y_pred: y_pred * std + mean
    if len(np.unique(task.y)) < 2:
        raise InputError("This model needs points of at least two classes.")
    return classifier(**options | overrides).fit(X_train, task.y), lambda y_pred: y_pred
