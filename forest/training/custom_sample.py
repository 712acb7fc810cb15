"""The values of the `case` setting, which describe the same sample whichever features the forest is trained on."""

from dataclasses import dataclass

import numpy as np

from forest.data.synthetic import NOISE_FEATURE_COUNT
from forest.data.table import Column
from forest.errors import InputError
from forest.model.arrays import FloatArray
from forest.training.datasets import TrainingData


@dataclass(frozen=True, eq=False)
class SampleLayout:
    columns: tuple[Column, ...]  # the selected columns, trained on or not, then any noise features
    feature_indices: list[int]  # each trained feature's index in `columns`
    selected_count: int

    @property
    def accepted_lengths(self) -> list[int]:
        return [len(self.feature_indices), self.selected_count, self.selected_count + NOISE_FEATURE_COUNT]

    def get_row(self, row: int) -> FloatArray:
        return np.array([column.values[row] for column in self.columns])

    def format_values(self, values: FloatArray) -> list[float | None]:
        """Pads a length that would also fit two axes with noise features, so that `parse` cannot confuse them."""
        is_ambiguous = len(values) == self.selected_count == 2 + NOISE_FEATURE_COUNT
        return [*values.tolist(), *[None] * NOISE_FEATURE_COUNT * is_ambiguous]

    def parse(self, text: str, default_row: int) -> FloatArray | None:
        """A value for each of `columns`, from `default_row` where `text` has none. None if it is for other columns."""
        cells = text.split(",")
        if not text or len(cells) not in self.accepted_lengths:
            return None
        try:
            given = np.array([float(cell or "nan") for cell in cells])
        except ValueError:
            given = np.array([np.inf])
        if np.isinf(given).any():
            raise InputError("case must be finite numbers or blanks, separated by commas.")
        values = self.get_row(default_row)
        if len(given) == len(self.feature_indices):
            values[self.feature_indices] = given
        else:
            values[: len(given)] = given[: len(values)]
        return values


def make_sample_layout(data: TrainingData) -> SampleLayout:
    features = data.all_rows.dataset.features
    base_count = len(features) - (NOISE_FEATURE_COUNT if data.has_noise_features else 0)
    selected = (data.source and data.source.all_features) or features[:base_count]
    columns = (*selected, *features[base_count:])
    indices = {id(column): index for index, column in enumerate(columns)}
    return SampleLayout(columns, [indices[id(feature)] for feature in features], len(selected))
