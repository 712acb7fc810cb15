"""A user's fitted model and data, checked and converted to our `Forest` and `Dataset`."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from forest.data.conversion import make_feature_columns, make_feature_matrix, make_target_column, make_task
from forest.data.limits import MAX_CLASSES, MAX_COLUMNS, MAX_ROWS
from forest.data.table import Column, Dataset
from forest.errors import InputError
from forest.interactive.sklearn_trees import convert_tree, find_training_samples, is_sklearn_model, list_estimators
from forest.model.arrays import IntArray
from forest.model.bootstrap import make_tree_keys
from forest.model.encoding import FeatureEncoder
from forest.model.ensemble import Forest, fit_forest
from forest.model.estimators import BaseForest
from forest.model.forest_params import ForestParams
from forest.model.merging import merge_trees
from forest.model.tasks import Task
from forest.model.tree import Trees
from forest.settings import MAX_TREES
from forest.training.provided import ProvidedModel

_UNSEEN_CATEGORY = "(not seen in fit)"


def validate_model(model: Any) -> None:
    name = type(model).__name__
    if isinstance(model, type):
        raise InputError(f"model must be a fitted instance, got the class {model.__name__}. Call fit(X, y) on one.")
    if not (isinstance(model, BaseForest) or is_sklearn_model(model)):
        advice = " Pass its best_estimator_." if hasattr(model, "best_estimator_") else ""
        advice += " Pass its last step, model[-1], with X transformed by model[:-1]." * hasattr(model, "named_steps")
        raise InputError(
            "model must be a scikit-learn decision tree, random forest or extra-trees model, or one of this "
            f"package's forests, got {name}.{advice}"
        )
    if not (hasattr(model, "encoder_") or list_estimators(model)):
        raise InputError(f"This {name} is not fitted yet. Call fit(X, y) first.")
    if getattr(model, "n_outputs_", 1) != 1:
        raise InputError(
            f"This {name} has {model.n_outputs_} outputs, and only one can be shown. Fit it on one column."
        )
    if any(getattr(tree, "is_categorical_", None) is not None for tree in list_estimators(model)):
        raise InputError(f"This {name} has categorical_features, which are not supported. Encode them as numbers.")


def count_trees(model: Any) -> int:
    return model.forest_.params.n_trees if isinstance(model, BaseForest) else len(list_estimators(model))


def _get_encoder(model: Any) -> FeatureEncoder:
    if isinstance(model, BaseForest):
        return model.encoder_
    names = tuple(model.feature_names_in_) if hasattr(model, "feature_names_in_") else None
    return FeatureEncoder(names, (None,) * model.n_features_in_)


def make_model_target(model: Any, y: Any, n_samples: int) -> Column:
    """With the classes of `model`, in its order."""
    target = make_target_column(y, n_samples, getattr(model, "classes_", None))
    if target.categories and not hasattr(model, "classes_"):
        raise InputError("The model is a regressor, so y must contain numbers.")
    if not np.isfinite(target.values).all():
        raise InputError("y has a missing or infinite value. Remove or label that sample.")
    if len(target.categories or ()) > MAX_CLASSES:
        raise InputError(f"The plot can show up to {MAX_CLASSES} classes, got {len(target.categories or ())}.")
    return target


def convert_model(model: Any, X: Any, y: Any) -> ProvidedModel:
    """A snapshot of `model` on the rows of `X` and `y`, which need not be its training data."""
    validate_model(model)
    dataset = _make_dataset(model, X, y)
    sizes = (count_trees(model), MAX_TREES, "trees"), (dataset.row_count, MAX_ROWS, "rows")
    for count, limit, noun in (*sizes, (len(dataset.features), MAX_COLUMNS, "features")):
        if count > limit:
            raise InputError(f"The playground can show up to {limit:,} {noun}, got {count:,}.")
    return (_convert_own_model if isinstance(model, BaseForest) else _convert_sklearn_model)(model, dataset)


def _make_dataset(model: Any, X: Any, y: Any) -> Dataset:
    encoder = _get_encoder(model)
    if encoder.names is None and hasattr(X, "columns") and not isinstance(model, BaseForest):
        encoder = replace(encoder, names=tuple(X.columns))  # by position, as scikit-learn takes them
    if (n_features := len(encoder.names or encoder.categories)) != model.n_features_in_:
        raise InputError(f"X has {n_features} features, but the model was fitted with {model.n_features_in_}.")
    features = tuple(map(_name_unseen_categories, make_feature_columns(X, encoder)))
    return Dataset(features, make_model_target(model, y, len(features[0].values)))


def _name_unseen_categories(column: Column) -> Column:
    """Their code is negative. One past the last category goes the same way at every split, and has a label."""
    if column.categories is None or not (column.values < 0).any():
        return column
    values = np.where(column.values < 0, len(column.categories), column.values)
    return Column(column.name, values, (*column.categories, _UNSEEN_CATEGORY))


def _convert_own_model(model: BaseForest, dataset: Dataset) -> ProvidedModel:
    forest, name = model.forest_, type(model).__name__
    is_same_X = np.array_equal(dataset.matrix.T, forest.X.columns, equal_nan=True)
    if is_same_X and np.array_equal(dataset.target.values, forest.task.y):
        return ProvidedModel(name, dataset, forest, has_training_rows=True, has_mean_leaves=True, is_reproducible=True)
    trees = [forest.get_tree(index) for index in range(forest.params.n_trees)]
    params = ForestParams(len(trees), forest.params.max_features, None, criterion=forest.params.criterion)
    task = make_task(dataset, getattr(forest.task, "hard_voting", False))
    return ProvidedModel(name, dataset, _assemble_forest(trees, dataset, task, params))


def _convert_sklearn_model(model: Any, dataset: Dataset) -> ProvidedModel:
    name, task, estimators = type(model).__name__, make_task(dataset), list_estimators(model)
    expected = _predict_outputs(model, dataset)
    samples = find_training_samples(model, dataset.matrix, task)
    is_bootstrapped = samples is not None and getattr(model, "bootstrap", False)
    params = ForestParams(
        n_trees=len(estimators),
        max_features=estimators[0].max_features_,
        n_samples_bootstrap=int(samples.counts[0].sum()) if samples and is_bootstrapped else None,
        max_depth=model.max_depth,
        criterion="entropy" if model.criterion in ("entropy", "log_loss") else "gini",
    )
    trees = [convert_tree(estimator) for estimator in estimators]
    forest = _assemble_forest(trees, dataset, task, params, samples.counts if samples and is_bootstrapped else None)
    if not np.allclose(forest.training_predictions, expected, rtol=0, atol=1e-9 * np.abs(expected).max()):
        raise InputError(f"The predictions of this {name} are not the mean of its trees', so it cannot be shown.")
    return ProvidedModel(
        name,
        dataset,
        forest,
        has_training_rows=samples is not None,
        has_mean_leaves=samples is not None and samples.has_mean_leaves,
    )


def _predict_outputs(model: Any, dataset: Dataset) -> np.ndarray:
    """(n_samples, n_outputs). scikit-learn raises a ValueError for data that the model does not accept."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X does not have valid feature names")  # the columns are in its order
        predictions = (model.predict_proba if dataset.classes else model.predict)(dataset.matrix)
    return np.reshape(predictions, (dataset.row_count, -1))


def _assemble_forest(
    trees: list[Trees], dataset: Dataset, task: Task, params: ForestParams, sample_counts: IntArray | None = None
) -> Forest:
    """Without `sample_counts`, no row is out-of-bag."""
    if sample_counts is not None:
        counts_by_key = dict(zip(make_tree_keys(params).tolist(), sample_counts, strict=True))
        params = replace(
            params, get_sample_counts=lambda keys: np.array([*map(counts_by_key.get, keys.tolist())], np.intp)
        )
    return fit_forest(make_feature_matrix(dataset), task, params, get_trees=lambda batch: merge_trees(trees[batch]))
