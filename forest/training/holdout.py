"""Holding out a test set from a table or a drawing."""

from dataclasses import replace

import numpy as np

from forest.data.messages import format_list, quote_text
from forest.data.table import Dataset
from forest.model import rng
from forest.model.arrays import IntArray


def select_test_rows(dataset: Dataset, percent: int, seed: int) -> IntArray:
    """`percent` of the rows, rounded up, in ascending order. Each class gives its share but keeps a training row.

    Rows are taken in one fixed order, so a larger test set contains every smaller one.
    """
    order = rng.draw_permutation(rng.make_key(seed, rng.TEST_STREAM), dataset.row_count)[0]
    labels = dataset.target.values[order] if dataset.classes else np.zeros(dataset.row_count)
    quantile = np.empty(dataset.row_count)  # of each row within its class
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        quantile[members] = (np.arange(len(members)) + 0.5) / len(members)
        quantile[members[-1]] = np.inf
    test_count = min(-(-dataset.row_count * percent // 100), int(np.isfinite(quantile).sum()))
    return np.sort(order[quantile.argsort(kind="stable")[:test_count]])


def split_rows(dataset: Dataset, test_rows: IntArray) -> tuple[Dataset, Dataset]:
    """The training set, which carries the notes, and the test set."""
    training_set = dataset.select_rows(np.delete(np.arange(dataset.row_count), test_rows))
    notes = (*dataset.notes, *_describe_untested_classes(dataset, test_rows))
    return replace(training_set, notes=notes), dataset.select_rows(test_rows)


def _describe_untested_classes(dataset: Dataset, test_rows: IntArray) -> tuple[str, ...]:
    """A note for the plot's caption, if the test set lacks a class that the data has."""
    if len(test_rows) == 0:
        return ("There are too few rows to hold out a test set.",)
    if not dataset.classes:
        return ()
    labels = np.setdiff1d(dataset.target.values, dataset.target.values[test_rows])
    names = [quote_text(dataset.classes[int(label)]) for label in labels]
    return (f"Too rare to appear in the test set: {format_list(names)}.",) if names else ()
