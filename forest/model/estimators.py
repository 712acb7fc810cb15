"""The forest behind scikit-learn's estimator interface."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from forest.model.arrays import FloatArray, IntArray, find_true
from forest.model.encoding import FeatureEncoder, convert_to_array, encode_numbers
from forest.model.ensemble import Forest, fit_forest
from forest.model.features import FeatureMatrix
from forest.model.forest_params import ForestParams
from forest.model.importance import compute_impurity_importance, compute_permutation_importance
from forest.model.missing import is_missing_label
from forest.model.parameters import Hyperparameters, validate_weights
from forest.model.rasterizer import SliceGrid, rasterize_forest
from forest.model.tasks import ClassificationTask, RegressionTask, Task, argmax_class


class BaseForest(Hyperparameters, ABC):
    _criteria: ClassVar[tuple[str, ...]]
    _forest: Forest | None = None

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """X is an array, a sparse matrix, a list of rows or a data frame. Text is categorical; NaN is missing.

        A sample of weight 0 is left out of the fit, and so of `oob_score_`.
        """
        if self.criterion not in self._criteria:
            raise ValueError(f"criterion must be one of {self._criteria}, got {self.criterion!r}.")
        encoder = FeatureEncoder.fit(X)
        features = encoder.transform(X)
        labels = self._validate_y(y, features.n_samples)
        weights = None if sample_weight is None else validate_weights(sample_weight, len(labels), "sample_weight")
        task, X_fit = self._make_task(labels, weights), features
        self._is_fitted_sample = np.full(len(labels), True) if task.sample_weight is None else task.sample_weight > 0
        if not self._is_fitted_sample.all():
            kept = find_true(self._is_fitted_sample)
            task, X_fit = task.select_samples(kept), features.select_samples(kept)
        self._X_left_out = features.select_samples(find_true(~self._is_fitted_sample))
        self._forest = fit_forest(X_fit, task, self._resolve_params(X_fit.n_samples, X_fit.n_features))
        self.encoder_, self.n_features_in_ = encoder, features.n_features
        return self

    @property
    def forest_(self) -> Forest:
        if self._forest is None:
            # NotFittedError is an AttributeError. Any caller that catches it has imported scikit-learn.
            error_type = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", AttributeError)
            raise error_type(f"This {type(self).__name__} is not fitted yet. Call fit(X, y) first.")
        return self._forest

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        names = self.forest_ and self.encoder_.names
        if not names or not all(isinstance(name, str) for name in names):
            raise AttributeError("feature_names_in_ exists only if X had column names that are all strings.")
        return np.array(names, dtype=object)

    @property
    def oob_score_(self) -> float | None:
        """The score on each sample by the trees that did not draw it. None if every tree drew every sample."""
        return self.forest_.oob_score

    @property
    def oob_scored_(self) -> int:
        return int(np.count_nonzero(self.forest_.oob_tree_counts))

    @property
    def feature_importances_(self) -> FloatArray:
        return compute_impurity_importance(self.forest_)

    @property
    def permutation_importances_(self) -> FloatArray | None:
        return compute_permutation_importance(self.forest_)

    def apply(self, X: Any) -> IntArray:
        """The leaf that each sample reaches in each tree, as a breadth-first index: (n_samples, n_estimators)."""
        return self.forest_.apply(self._encode(X)).T

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy, or R squared for a regression (NaN if `y` is constant)."""
        y_pred = self.predict(X)
        y_true, weights = self._validate_y(y, len(y_pred)), None
        if sample_weight is not None:
            weights = validate_weights(sample_weight, len(y_true), "sample_weight")
            y_pred, y_true, weights = (values[weights > 0] for values in (y_pred, y_true, weights))
        score = self.forest_.task.compute_score(y_pred, y_true, weights)
        return np.nan if score is None else score

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        if unknown := parameters.keys() - self.get_params():
            raise ValueError(f"Invalid parameter {', '.join(sorted(unknown))} for {type(self).__name__}.")
        vars(self).update(parameters)
        return self

    def __sklearn_tags__(self) -> Any:
        """Called only by scikit-learn, whose pipelines and cross-validation then accept this estimator."""
        from sklearn import utils

        is_classifier = isinstance(self, RandomForestClassifier)
        return utils.Tags(
            estimator_type="classifier" if is_classifier else "regressor",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags() if is_classifier else None,
            regressor_tags=None if is_classifier else utils.RegressorTags(),
            input_tags=utils.InputTags(sparse=True, string=True, allow_nan=True),
        )

    @abstractmethod
    def predict(self, X: Any) -> NDArray[Any]: ...

    @abstractmethod
    def _convert_y(self, y: NDArray[Any]) -> NDArray[Any]: ...

    @abstractmethod
    def _make_task(self, y: NDArray[Any], sample_weight: FloatArray | None) -> Task: ...

    def _validate_y(self, y: ArrayLike | None, n_samples: int) -> NDArray[Any]:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        labels = convert_to_array(y)
        if labels.shape not in ((n_samples,), (n_samples, 1)):
            raise ValueError(f"y must have shape ({n_samples},), one label per sample, got {labels.shape}.")
        return self._convert_y(labels.ravel())

    def _encode(self, X: Any) -> FeatureMatrix:
        return self.encoder_.transform(X, type(self).__name__)

    def _predict_outputs(self, X: Any) -> FloatArray:
        forest, features = self.forest_, self._encode(X)
        if np.array_equal(features.columns, forest.X.columns):  # computed during the fit
            return forest.training_predictions.copy()
        return forest.predict(features)

    def _predict_oob(self) -> FloatArray:
        """No tree drew a sample of weight 0, so all of them predict it."""
        forest = self.forest_
        predictions = np.empty((len(self._is_fitted_sample), forest.task.n_outputs))
        predictions[self._is_fitted_sample] = forest.oob_predictions
        if self._X_left_out.n_samples:
            predictions[~self._is_fitted_sample] = forest.predict(self._X_left_out)
        return predictions

    def _rasterize(self, xs: ArrayLike, ys: ArrayLike) -> FloatArray:
        forest = self.forest_
        if self.encoder_.categories != (None, None):
            raise ValueError("predict_grid requires a model that was fitted on two numeric features.")
        unique_xs, column = np.unique(np.asarray(xs, np.float64), return_inverse=True)
        unique_ys, row = np.unique(np.asarray(ys, np.float64), return_inverse=True)
        if not all(len(lines) and np.isfinite(lines).all() for lines in (unique_xs, unique_ys)):
            raise ValueError("xs and ys must each contain at least one number, and all must be finite.")
        grid = rasterize_forest(forest, SliceGrid(0, unique_xs, 1, unique_ys, FeatureMatrix(np.zeros((1, 2)))))
        values = grid.values[:, 0].take(grid.column_index[column], axis=2).take(grid.row_index[row], axis=1)
        return np.moveaxis(values, 0, -1)


@dataclass(eq=False)
class RandomForestClassifier(BaseForest):
    """A forest that predicts classes. A tie goes to the class that comes first in `classes_`."""

    voting: Literal["soft", "hard"] = "soft"  # average the trees' probabilities, or count one vote each
    _: KW_ONLY
    class_weight: Literal["balanced", "balanced_subsample"] | Mapping[Any, float] | None = None

    _criteria: ClassVar[tuple[str, ...]] = ("gini", "entropy", "log_loss")

    @property
    def oob_decision_function_(self) -> FloatArray:
        """Each training sample's probabilities by the trees that did not draw it; NaN if every tree did."""
        return self._predict_oob()

    def predict(self, X: Any) -> NDArray[Any]:
        class_index = argmax_class(self._predict_outputs(X))
        y_pred: NDArray[Any] = self.classes_[class_index]
        return y_pred

    def predict_proba(self, X: Any) -> FloatArray:
        """(n_samples, n_classes)"""
        return self._predict_outputs(X)

    def predict_grid(self, xs: ArrayLike, ys: ArrayLike) -> FloatArray:
        """`predict_proba` at every (x, y): (len(ys), len(xs), n_classes)."""
        return self._rasterize(xs, ys)

    def _convert_y(self, y: NDArray[Any]) -> NDArray[Any]:
        if y.dtype.kind not in "biu":
            _reject_missing(np.fromiter(map(is_missing_label, y.tolist()), bool))
        if y.dtype == object:
            y = np.array(y.tolist())  # the common dtype of the labels
        if y.dtype.kind == "f" and not (np.isfinite(y) & (y == np.round(y))).all():
            raise ValueError("y is continuous or infinite, not class labels. For numbers, use RandomForestRegressor.")
        return y

    def _make_task(self, y: NDArray[Any], sample_weight: FloatArray | None) -> Task:
        if self.voting not in ("soft", "hard"):
            raise ValueError(f"voting must be 'soft' or 'hard', got {self.voting!r}.")
        self.classes_, y_encoded = np.unique(y, return_inverse=True)
        if isinstance(self.class_weight, Mapping):
            weights = self._list_class_weights(self.class_weight).take(y_encoded)
            weights *= 1.0 if sample_weight is None else sample_weight
            sample_weight = validate_weights(weights, len(y), "class_weight times sample_weight")
        return ClassificationTask(y_encoded, len(self.classes_), self.voting == "hard", sample_weight)

    def _list_class_weights(self, class_weight: Mapping[Any, float]) -> FloatArray:
        """An unlisted class has weight 1. An unknown key beside one is likely a mistake; a fold may lack a class."""
        classes = self.classes_.tolist()
        unknown = [key for key in class_weight if key not in classes]
        if unknown and any(label not in class_weight for label in classes):
            raise ValueError(f"class_weight has the key {unknown[0]!r}, which is not among the classes {classes}.")
        return validate_weights([class_weight.get(label, 1.0) for label in classes], len(classes), "class_weight")

    def _resolve_params(self, n_samples: int, n_features: int) -> ForestParams:
        params = super()._resolve_params(n_samples, n_features)
        if isinstance(self.class_weight, Mapping):
            return params
        if self.class_weight not in (None, "balanced", "balanced_subsample"):
            raise ValueError(
                f'class_weight must be "balanced", "balanced_subsample", a dict or None, got {self.class_weight!r}.'
            )
        return replace(params, class_weight=self.class_weight)


@dataclass(eq=False)
class RandomForestRegressor(BaseForest):
    """A forest that predicts numbers: the mean of its trees' leaf means."""

    criterion: str = "squared_error"

    _criteria: ClassVar[tuple[str, ...]] = ("squared_error",)

    @property
    def oob_prediction_(self) -> FloatArray:
        """Each training sample's prediction by the trees that did not draw it; NaN if every tree did."""
        return self._predict_oob()[:, 0]

    def predict(self, X: Any) -> FloatArray:
        return self._predict_outputs(X)[:, 0]

    def predict_grid(self, xs: ArrayLike, ys: ArrayLike) -> FloatArray:
        """`predict` at every (x, y): (len(ys), len(xs))."""
        return self._rasterize(xs, ys)[..., 0]

    def _convert_y(self, y: NDArray[Any]) -> NDArray[Any]:
        try:
            targets = encode_numbers(y)
        except (TypeError, ValueError) as error:
            raise ValueError(f"y must contain numbers ({error}). For classes, use RandomForestClassifier.") from None
        _reject_missing(np.isnan(targets))
        if not (np.abs(targets) < 1e150).all():
            raise ValueError("y must lie between -1e150 and 1e150, or its squares overflow.")
        return targets

    def _make_task(self, y: NDArray[Any], sample_weight: FloatArray | None) -> Task:
        return RegressionTask(y, sample_weight)


def _reject_missing(is_missing: np.ndarray) -> None:
    if is_missing.any():
        raise ValueError(f"y is missing at index {is_missing.argmax()}. Remove or label that sample.")
