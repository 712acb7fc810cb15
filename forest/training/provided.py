"""A model that a notebook's user fitted. It takes the place of the forest and the data that the settings select."""

from dataclasses import dataclass, replace

import numpy as np

from forest.data.projection import Projection
from forest.data.selection import ColumnSelection
from forest.data.table import Dataset, Table
from forest.model.ensemble import Forest
from forest.model.importance import compute_impurity_importance
from forest.settings import Settings
from forest.training.datasets import TableSource, TrainingData, resolve_axes

_OTHER_ROWS_NOTE = "These rows do not match the model's training set, so which of them it has seen is unknown."


@dataclass(frozen=True, eq=False)
class ProvidedModel:
    name: str  # of its class
    dataset: Dataset
    forest: Forest  # with the rows of `dataset` as its training set
    has_training_rows: bool = False  # if not, the forest's sample counts are placeholders
    has_mean_leaves: bool = False  # whether a prediction is a known weighted mean of the rows' labels
    is_reproducible: bool = False  # whether its draws and its split searches can be repeated

    def load_data(self, settings: Settings) -> TrainingData:
        """Only the axes depend on `settings`. By default, they are the features that the model relies on most."""
        dataset = replace(self.dataset, notes=() if self.has_training_rows else (_OTHER_ROWS_NOTE,))
        n_features = len(dataset.features)
        selection = ColumnSelection(n_features, dataset.classes is None, tuple(range(n_features)))
        ranking = np.argsort(-compute_impurity_importance(self.forest), kind="stable")
        axes = resolve_axes(settings, selection, sorted(ranking[:2].tolist()))
        source = TableSource(Table((*dataset.features, dataset.target)), selection, axes)
        return TrainingData(Projection(dataset, axes), source)
