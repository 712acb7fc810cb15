import numpy as np
import pytest
from sklearn.datasets import load_iris

from forest.data.builtin import BUILTIN_TABLES, load_builtin_table
from forest.data.selection import build_dataset, find_column, select_columns
from forest.errors import InputError
from forest.paths import DATASETS_DIRECTORY

# Rows, features and classes.
SIZES = {
    "mushrooms": (8124, 21, 2),
    "penguins": (344, 7, 3),
    "iris": (150, 4, 3),
    "dilemma": (4, 2, 4),
    "job_offer": (18, 2, 2),
    "characters": (16, 5, 2),
    "marbles": (9, 2, 4),
}


def build_default_dataset(name):
    table = load_builtin_table(name)
    return build_dataset(table, select_columns(table, find_column(table, BUILTIN_TABLES[name].target)))


@pytest.mark.parametrize("name", BUILTIN_TABLES)
def test_builtin_table_builds_dataset(name):
    data = build_default_dataset(name)
    assert (data.row_count, len(data.features), len(data.classes)) == SIZES[name]
    assert set(BUILTIN_TABLES[name].axes) <= {feature.name for feature in data.features}
    assert load_builtin_table(name).notes == data.notes == ()
    assert f"{name}.csv" in (DATASETS_DIRECTORY / "README.md").read_text(encoding="utf-8")


def test_unknown_name_raises_error_listing_tables():
    with pytest.raises(InputError, match="mushrooms, penguins"):
        load_builtin_table("../README")


def test_iris_equals_sklearn_iris():
    np.testing.assert_array_equal(build_default_dataset("iris").matrix, load_iris().data)


def test_odor_alone_misclassifies_120_mushrooms():
    data = build_default_dataset("mushrooms")
    [odor] = (feature for feature in data.features if feature.name == "odor")
    counts = np.zeros((len(odor.categories), 2))
    np.add.at(counts, (odor.values.astype(int), data.target.values.astype(int)), 1)
    assert counts.min(axis=1).sum() == 120


def test_job_offers_follow_stated_rule():
    data = build_default_dataset("job_offer")
    salary, commute = data.matrix.T
    accepted = data.target.values == data.classes.index("accept")
    np.testing.assert_array_equal(accepted, (salary >= 50_000) & (commute <= 60))


def test_four_features_separate_all_characters():
    name, *traits = build_default_dataset("characters").features
    assert len(name.categories) == len(set(zip(*(trait.values for trait in traits), strict=True))) == 2**4
