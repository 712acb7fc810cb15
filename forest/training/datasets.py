"""The training data that the settings select: synthetic, built in, drawn, or from a file."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from forest.data.builtin import BUILTIN_TABLES, load_builtin_table
from forest.data.inference.axes import infer_axes
from forest.data.messages import quote_text
from forest.data.projection import Projection
from forest.data.selection import ColumnSelection, build_dataset, find_column, select_columns
from forest.data.synthetic import SYNTHETIC_DATASETS, add_noise_features, generate_dataset
from forest.data.table import Column, Dataset, Table
from forest.errors import InputError
from forest.model import rng
from forest.model.arrays import IntArray
from forest.settings import Settings
from forest.training.budget import CostBudget
from forest.training.cache import cached_property
from forest.training.holdout import select_test_rows, split_rows
from forest.training.slicing import select_reference_row
from forest.training.uploads import ParsedUpload

TEST_SET_SIZE = 2000


@dataclass(frozen=True, eq=False)
class TableSource:
    """The table that a data set was built from. Columns are given by their index in it."""

    table: Table
    selection: ColumnSelection
    axes: tuple[int, ...]
    credit: str = ""
    all_features: tuple[Column, ...] = ()  # the selected columns' labeled rows, if only the axes are trained on


@dataclass(frozen=True, eq=False)
class Holdout:
    """The rows that `test_size` takes out of a table or a drawing."""

    all_rows: Projection
    test_rows: IntArray  # indices into `all_rows`
    projection: Projection  # of the test rows


@dataclass(frozen=True, eq=False)
class TrainingData:
    projection: Projection  # of the training rows
    source: TableSource | None = None
    # For synthetic data: the test set at 0, and further training sets at 1, 2, ...
    resample: Callable[[int], Dataset] | None = None
    without_noise: Projection | None = None  # if noise features were added to a table
    has_noise_features: bool = False
    holdout: Holdout | None = None

    @property
    def all_rows(self) -> Projection:
        """The training rows and any held-out ones. The settings `point` and `row` count these."""
        return self.holdout.all_rows if self.holdout else self.projection

    @cached_property
    def training_rows(self) -> IntArray:
        """Each training row's index in `all_rows`."""
        return np.delete(np.arange(self.all_rows.dataset.row_count), self.holdout.test_rows if self.holdout else [])

    @cached_property
    def test_set(self) -> Dataset | None:
        """Rows that no forest has seen: held out, or else generated with correct labels."""
        if self.holdout:
            return self.holdout.projection.dataset if len(self.holdout.test_rows) else None
        return self.resample(0) if self.resample else None

    @cached_property
    def default_reference_row(self) -> int:
        """Noise features do not change it, unless they alone make the plot a slice."""
        base = self.without_noise
        return select_reference_row(base if base and base.is_slice else self.all_rows)

    @property
    def nbytes(self) -> int:
        """An estimate that includes what is computed later."""
        dataset = self.projection.dataset
        row_count = dataset.row_count + (TEST_SET_SIZE if self.resample else 0)
        if self.holdout:
            row_count = 2 * self.all_rows.dataset.row_count
        return row_count * (16 * len(dataset.features) + 64) + (self.source.table.nbytes if self.source else 0)


def load_training_data(settings: Settings, upload: ParsedUpload | None, budget: CostBudget) -> TrainingData:
    if settings.dataset in SYNTHETIC_DATASETS:
        return _load_synthetic(settings)
    if upload and upload.bounds:
        x, y, target = upload.table.columns
        if len(target.values) == 0:
            raise InputError("There are no points yet. Draw some.")
        data = TrainingData(Projection(Dataset((x, y), target), (0, 1), upload.bounds))
    else:
        table = upload.table if upload else load_builtin_table(settings.dataset)
        budget.schedule(10 * len(table.columns) * len(table.columns[0].values))
        data = _load_table(settings, table)
    if settings.useless:
        dataset = add_noise_features(data.projection.dataset, rng.make_key(settings.seed, rng.DATA_STREAM))
        projection = replace(data.projection, dataset=dataset)
        data = replace(data, projection=projection, without_noise=data.projection, has_noise_features=True)
    return _hold_out_test_set(data, settings) if settings.test_size else data


def resolve_selection(settings: Settings, table: Table, default_target: int | None = None) -> ColumnSelection:
    """The target, task and features that the settings give. The others are inferred."""
    return select_columns(
        table,
        settings.label - 1 if settings.label else default_target,
        None if settings.task == "auto" else settings.task == "regression",
        [int(number) - 1 for number in settings.columns.split(",")] if settings.columns else None,
    )


def _hold_out_test_set(data: TrainingData, settings: Settings) -> TrainingData:
    """The axes and the bounds stay those of all rows, so that the plot does not move with `test_size`."""
    all_rows = data.projection
    test_rows = select_test_rows(all_rows.dataset, settings.test_size, settings.seed)
    training, test = (
        Projection(rows, all_rows.axes, all_rows.bounds) for rows in split_rows(all_rows.dataset, test_rows)
    )
    return replace(data, projection=training, holdout=Holdout(all_rows, test_rows, test))


def _load_synthetic(settings: Settings) -> TrainingData:
    spec = SYNTHETIC_DATASETS[settings.dataset]
    noise = spec.resolve_noise(settings.noise)

    def generate(stream: str, is_test_set: bool = False) -> Dataset:
        key = rng.make_key(settings.seed, stream)
        if is_test_set:
            dataset = generate_dataset(spec, TEST_SET_SIZE, noise, key)
        else:
            n_samples = settings.points or spec.default_points
            dataset = generate_dataset(spec, n_samples, noise, key, settings.flip / 100, settings.copies / 100)
        return add_noise_features(dataset, key) if settings.useless else dataset

    truth = spec.truth if len(spec.feature_names) == 1 else None
    axes, true_function = ((0,), lambda x: truth.compute_mean(x[None], noise)) if truth else ((0, 1), None)
    return TrainingData(
        Projection(generate(rng.DATA_STREAM), axes, spec.bounds, true_function),
        resample=lambda index: generate(rng.RESAMPLE_STREAM.format(index), is_test_set=index == 0),
        has_noise_features=settings.useless,
    )


def _load_table(settings: Settings, table: Table) -> TrainingData:
    builtin = BUILTIN_TABLES.get(settings.dataset)
    selection = resolve_selection(settings, table, find_column(table, builtin.target) if builtin else None)
    requested = select_columns(
        table, selection.target, features=[n - 1 for n in (settings.x, settings.y) if n]
    ).features
    # An axis is only a view: it adds no column to the training data, unless the forest is trained on the axes alone.
    features = sorted({*selection.features, *(requested if settings.train == "axes" else ())})
    selection = replace(selection, features=tuple(features))
    dataset = build_dataset(table, selection)
    for name in (quote_text(table.columns[index].name) for index in requested if index not in features):
        dataset = replace(dataset, notes=(*dataset.notes, f"{name} is not trained on, so it cannot be an axis."))

    defaults = [find_column(table, name) for name in builtin.axes] if builtin else []
    if not defaults or not set(defaults) <= set(selection.features):
        defaults = [selection.features[index] for index in infer_axes(dataset) if index is not None]
    axis_columns = resolve_axes(settings, selection, defaults)
    axes = tuple(selection.features.index(column) for column in axis_columns)
    all_features = dataset.features if settings.train == "axes" and len(features) > len(axes) else ()
    if settings.train == "axes":
        dataset = replace(dataset, features=tuple(dataset.features[index] for index in axes))
        axes = tuple(range(len(axes)))
    source = TableSource(table, selection, axis_columns, builtin.credit if builtin else "", all_features)
    return TrainingData(Projection(dataset, axes), source)


def resolve_axes(settings: Settings, selection: ColumnSelection, defaults: list[int]) -> tuple[int, ...]:
    """The requested axis columns, completed from `defaults`."""
    x, y = (number - 1 if number and number - 1 in selection.features else None for number in (settings.x, settings.y))
    unused = [column for column in defaults if column not in (x, y)]
    x = x if x is not None else unused.pop(0) if unused else y
    y = y if y is not None and y != x else unused.pop() if unused else None
    return tuple(column for column in (x, y) if column is not None)
