"""Computes and names the measures that a lesson's goals and questions refer to."""

import numpy as np

from forest.api.context import RequestContext
from forest.checks import PER_CLASS_SCORES, REGRESSION_SCORES, Measure
from forest.data.messages import quote_text
from forest.errors import InputError
from forest.model.ensemble import Forest
from forest.training.evaluation import predict_rows

_ROWS_TITLES = {"training": "training ", "oob": "out-of-bag ", "test": "test ", None: ""}
_QUANTITY_TITLES = {"r2": "R²", "mse": "mean squared error", "lowest_recall": "recall of the worst class"}


class UndefinedMeasureError(Exception):
    """The measure suits the data, but has no value for this forest. The message is for the learner."""


def format_measure_title(measure: Measure) -> str:
    title = _ROWS_TITLES[measure.rows] + _QUANTITY_TITLES.get(measure.quantity, measure.quantity)
    if measure.class_name is not None:
        title += f" of {quote_text(measure.class_name)}"
    return f"Your tree’s {title}" if measure.is_manual else title[0].upper() + title[1:]


def compute_measure(context: RequestContext, measure: Measure) -> float:
    """Raises InputError if `measure` does not suit the data."""
    forest = context.manual_tree if measure.is_manual else context.forest
    sizes = {"leaves": forest.n_leaves, "trees": forest.params.n_trees, "depth": forest.max_depth}
    if measure.quantity in sizes:
        return sizes[measure.quantity]

    classes = context.dataset.classes or ()
    _validate_score(measure, classes)
    y_pred, y_true = _pair_predictions(context, forest, measure)
    if measure.quantity == "mse":
        return float(forest.task.compute_loss(y_pred, y_true).mean())
    if measure.quantity == "lowest_recall":
        return min(float(np.mean(y_pred[y_true == label] == label)) for label in np.unique(y_true))
    if measure.quantity in PER_CLASS_SCORES:
        is_selected = (y_true if measure.quantity == "recall" else y_pred) == classes.index(str(measure.class_name))
        y_pred, y_true = y_pred[is_selected], y_true[is_selected]
    score = forest.task.compute_score(y_pred, y_true)
    if score is None:
        raise UndefinedMeasureError("undefined on these rows")
    return score


def _validate_score(measure: Measure, classes: tuple[str, ...]) -> None:
    if (measure.quantity in REGRESSION_SCORES) == bool(classes):
        task, advice = ("classification", "accuracy or recall") if classes else ("regression", "r2 or mse")
        raise InputError(f"The data is a {task}, which has no {measure.quantity}. Use {advice}.")
    if measure.quantity in PER_CLASS_SCORES and measure.class_name not in classes:
        names = ", ".join(map(quote_text, classes[:20]))
        raise InputError(f"There is no class {quote_text(measure.class_name or '')}. Choose from {names}.")


def _pair_predictions(context: RequestContext, forest: Forest, measure: Measure) -> tuple[np.ndarray, np.ndarray]:
    """Return (y_pred, y_true) for the rows that `measure` names."""
    task = forest.task
    if measure.rows == "test":
        test_set = context.data.test_set
        if test_set is None:
            raise InputError("The table has no test set. Set test_size, such as test_size=30.")
        return predict_rows(forest, test_set, context.budget), test_set.target.values
    if measure.rows != "oob":
        return task.get_y_pred(forest.training_predictions), task.y
    # A few trees leave out only some rows, and a score on those can be high by chance.
    scored_count = np.count_nonzero(forest.oob_tree_counts)
    if scored_count < len(task.y):
        raise UndefinedMeasureError(f"counts once every row is scored: {scored_count:,} of {len(task.y):,} are")
    return task.get_y_pred(forest.oob_predictions), task.y
