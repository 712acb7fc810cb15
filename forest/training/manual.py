"""The `splits` setting, which holds a hand-built tree, and the greedy tree that it is compared with."""

import math

import msgspec

from forest.model.manual import ManualSplit
from forest.model.tree import MISSING_THRESHOLD
from forest.settings import SETTING_SCHEMAS, Settings
from forest.training.datasets import TrainingData

# These define impurity, so they apply to a hand-built tree too.
_SHARED_SETTINGS = ("criterion", "class_weight")


def make_cart_settings(settings: Settings) -> Settings:
    """One unlimited tree, which sees every row and every feature."""
    defaults = {
        name: schema["default"]
        for name, schema in SETTING_SCHEMAS.items()
        if schema["part"] == "forest" and name not in _SHARED_SETTINGS
    }
    single_tree = {
        "trees": 1,
        "depth": SETTING_SCHEMAS["depth"]["maximum"],
        "bootstrap": False,
        "random_feature": False,
    }
    return msgspec.structs.replace(settings, **defaults | single_tree)


def list_column_numbers(settings: Settings, data: TrainingData) -> list[int]:
    """Each feature's number in `splits`: its column in the table, so that training on other columns keeps a split."""
    feature_count, source = len(data.projection.dataset.features), data.source
    if source is None:
        return list(range(1, feature_count + 1))
    columns = source.axes if settings.train == "axes" else source.selection.features
    noise_columns = range(len(source.table.columns), len(source.table.columns) + feature_count - len(columns))
    return [index + 1 for index in (*columns, *noise_columns)]


def parse_splits(text: str, column_numbers: list[int]) -> dict[str, ManualSplit]:
    """By node path, without those on columns that are not trained on. The setting's pattern has validated `text`."""
    entries = (entry.split("_") for entry in text.split(",") if entry)
    return {
        path: ManualSplit(column_numbers.index(int(column)), MISSING_THRESHOLD if value == "missing" else float(value))
        for path, column, value in entries
        if int(column) in column_numbers and (value == "missing" or math.isfinite(float(value)))
    }


def format_split(path: str, column_number: int, threshold: float) -> str:
    value = "missing" if threshold == MISSING_THRESHOLD else repr(threshold).removesuffix(".0").replace("+", "")
    return f"{path}_{column_number}_{value}"
