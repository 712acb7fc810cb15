"""What every handler starts from: the settings, their data, and the forest fitted on it."""

from collections.abc import Hashable
from dataclasses import dataclass

import msgspec
import numpy as np

from forest.data.projection import Projection
from forest.data.table import Bounds, Dataset
from forest.errors import InputError
from forest.model.arrays import FloatArray
from forest.model.ensemble import Forest
from forest.model.features import FeatureMatrix
from forest.model.manual import build_manual_tree
from forest.model.rasterizer import LeafBoxes, SliceGrid
from forest.model.running import TreeCurve
from forest.settings import SETTING_SCHEMAS, Settings
from forest.training.budget import CostBudget
from forest.training.cache import Cache, cached_property
from forest.training.custom_sample import SampleLayout, make_sample_layout
from forest.training.datasets import TrainingData, load_training_data
from forest.training.evaluation import predict_rows
from forest.training.forest_cache import ForestCache
from forest.training.manual import list_column_numbers, make_cart_settings, parse_splits
from forest.training.provided import ProvidedModel
from forest.training.uploads import ParsedUpload, Upload, parse_upload

_TREE_SETTINGS = [name for name, schema in SETTING_SCHEMAS.items() if schema["part"] == "forest" and name != "trees"]


class Caches:
    """Each size is in megabytes, and is multiplied by `scale`."""

    def __init__(
        self,
        scale: float = 1,
        uploads: int = 30,
        tables: int = 90,
        datasets: int = 130,
        forests: int = 450,
        prefixes: int = 100,
    ) -> None:
        self.uploads = Cache[Upload](scale * uploads)
        self.tables = Cache[ParsedUpload](scale * tables)
        self.datasets = Cache[TrainingData](scale * datasets)
        self.forests = ForestCache(scale * forests)
        # Results for a forest's first trees, which serve fewer trees as they are and are continued for more.
        self.curves = Cache[TreeCurve](scale * prefixes / 3)
        self.leaf_boxes = Cache[LeafBoxes](scale * prefixes * 2 / 3)


@dataclass(frozen=True, eq=False)
class RequestContext:
    settings: Settings
    caches: Caches
    budget: CostBudget
    upload: Upload | None = None
    provided_model: ProvidedModel | None = None  # replaces the data and the forest that the settings select

    @cached_property
    def parsed_upload(self) -> ParsedUpload | None:
        name, upload, options = self.settings.dataset, self.upload, self.settings.get_read_options()
        if upload is None:
            return None
        return self.caches.tables.get_or_create(
            (name, upload.digest, options), lambda: parse_upload(name, upload.content, options, self.budget)
        )

    @cached_property
    def data(self) -> TrainingData:
        if model := self.provided_model:
            return self.caches.datasets.get_or_create(self._data_key, lambda: model.load_data(self.settings))
        return self.caches.datasets.get_or_create(
            self._data_key, lambda: load_training_data(self.settings, self.parsed_upload, self.budget)
        )

    @cached_property
    def forest(self) -> Forest:
        if self.provided_model:
            return self.provided_model.forest
        return self.caches.forests.get_or_fit(self._data_key, self.projection, self.settings, self.budget)

    @cached_property
    def tree_sequence_key(self) -> Hashable:
        """Equal for forests that differ only in `trees`. The smaller of two is then the start of the larger."""
        return self._data_key, tuple(getattr(self.settings, name) for name in _TREE_SETTINGS)

    @cached_property
    def test_y_pred(self) -> np.ndarray | None:
        """The forest's `y_pred` for `data.test_set`, if there is one."""
        return predict_rows(self.forest, self.data.test_set, self.budget) if self.data.test_set else None

    @property
    def test_score(self) -> float | None:
        """Accuracy or R squared on `data.test_set`. None without a test set, or where R squared is undefined."""
        test_set, y_pred = self.data.test_set, self.test_y_pred
        if test_set is None or y_pred is None:
            return None
        return self.forest.task.compute_score(y_pred, test_set.target.values)

    @cached_property
    def cart(self) -> Forest:
        settings = make_cart_settings(self.settings)
        return self.caches.forests.get_or_fit(self._data_key, self.projection, settings, self.budget)

    @cached_property
    def manual_tree(self) -> Forest:
        """The tree in the `splits` setting, as a forest of one."""
        splits = parse_splits(self.settings.splits, list_column_numbers(self.settings, self.data))
        self.budget.spend(20 * len(splits) * self.dataset.row_count)
        return self.cart.isolate_tree(0, build_manual_tree(self.cart.builder, splits))

    def fit_fold(self, fold: int, training_set: Dataset, n_trees: int) -> Forest:
        """A cached forest of `n_trees`, fitted on `training_set`, which `fold` identifies."""
        settings = msgspec.structs.replace(self.settings, trees=n_trees)
        projection = Projection(training_set, self.projection.axes)
        return self.caches.forests.get_or_fit((self._data_key, fold), projection, settings, self.budget)

    @property
    def projection(self) -> Projection:
        return self.data.projection

    @property
    def dataset(self) -> Dataset:
        """The training rows."""
        return self.data.projection.dataset

    @cached_property
    def bounds(self) -> Bounds:
        if not self.settings.zoom:
            return self.projection.bounds
        left, right, bottom, top = map(float, self.settings.zoom.split(","))
        return left, right, bottom, top

    @property
    def reference_row(self) -> int:
        """The index in `data.all_rows` of the row that gives the features which are not axes their values."""
        if not self.projection.is_slice:
            return 0
        row = self._find_row(self.settings.row)
        return self.data.default_reference_row if row is None else row

    @property
    def shows_dependence(self) -> bool:
        """Whether the plot's background is the partial dependence on its axes, and so differs from a slice."""
        return self.settings.background == "dependence" and self.projection.is_slice

    @property
    def reference_values(self) -> FloatArray:
        return self._get_row_values(self.reference_row) if self.custom_sample is None else self.custom_sample

    @property
    def selected_row(self) -> int | None:
        """The index in `data.all_rows` of the selected training row or test row, if the data has it."""
        return self._find_row(self.settings.point)

    @property
    def point_index(self) -> int | None:
        """The selected row's index among the training rows. None also if it is in the test set."""
        indices = np.flatnonzero(self.data.training_rows + 1 == (self.settings.point or 0))
        return int(indices[0]) if len(indices) else None

    @property
    def tree_index(self) -> int:
        """The selected tree, or else the nearest one that exists."""
        return min(self.settings.tree or 1, self.settings.trees) - 1

    @cached_property
    def sample_layout(self) -> SampleLayout:
        return make_sample_layout(self.data)

    @cached_property
    def case_values(self) -> FloatArray | None:
        """The `case` setting in the order of `sample_layout.columns`, unless it was written for other columns."""
        return self.sample_layout.parse(self.settings.case, self.reference_row) if self.settings.case else None

    @property
    def custom_sample(self) -> FloatArray | None:
        """The features that the forest is trained on, from `case_values`."""
        return None if self.case_values is None else self.case_values[self.sample_layout.feature_indices]

    @cached_property
    def query_sample(self) -> FeatureMatrix | None:
        """The sample to predict: the selected row, the query point, or the custom sample."""
        projection = self.projection
        if self.selected_row is not None:
            return projection.make_sample(self._get_row_values(self.selected_row))
        if not self.settings.spot:
            return None if self.custom_sample is None else projection.make_sample(self.custom_sample)
        values = self.reference_values.copy()
        for feature, coordinate in zip(projection.axes, self.settings.spot.split(","), strict=False):
            values[feature] = projection.snap_to_categories(feature, np.array([float(coordinate)]))[0]
        return projection.make_sample(values)

    def require_query_sample(self) -> FeatureMatrix:
        if self.query_sample is None:
            row_count = self.data.all_rows.dataset.row_count
            raise InputError(f"Give spot, case with every feature, or point from 1 to {row_count:,}.")
        return self.query_sample

    def make_grid(self, width: int, height: int) -> SliceGrid:
        return self.projection.make_grid(self.bounds, self.reference_values, width, height)

    def _find_row(self, number: int | None) -> int | None:
        return number - 1 if number and number <= self.data.all_rows.dataset.row_count else None

    def _get_row_values(self, row: int) -> FloatArray:
        return np.array([column.values[row] for column in self.data.all_rows.dataset.features])

    @cached_property
    def _data_key(self) -> Hashable:
        return self.settings.get_data_values(), self.upload and self.upload.digest
