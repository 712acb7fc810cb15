"""The `sample` endpoint, which replays the forest's bootstrap."""

from collections import Counter

import numpy as np
import pytest

from forest.model import rng
from tests.support.api import create_context, fetch_json

CASES = [
    {"dataset": "marbles", "tree": 4},
    {"sample": 30, "forest_seed": 5, "tree": 60},
    {"dataset": "iris", "test_size": 20},
    {"dataset": "xsinx", "points": 10_000, "trees": 3, "depth": 1},
]


@pytest.mark.parametrize("settings", CASES)
def test_draws_are_those_that_the_tree_was_fitted_on(settings):
    sample, context = fetch_json("sample", **settings), create_context(**settings)
    forest, draws = context.forest, sample["draws"]
    counts = np.bincount(draws, minlength=len(sample["rows"]))
    np.testing.assert_array_equal(counts, forest.get_sample_counts(context.tree_index))
    root_value = forest.get_tree(context.tree_index).value[0]
    assert root_value == pytest.approx(forest.task.encode_targets()[draws].mean(axis=0))


def test_draws_are_in_the_order_of_the_random_stream():
    tree_key = rng.split_keys(rng.make_key(0, "forest"), 4)[0, 3]
    expected = rng.draw_integers(tree_key ^ rng.make_key(0, "sample"), 9, high=9)[0].tolist()
    sample = fetch_json("sample", dataset="marbles", tree=4)
    assert sample["draws"] == sample["tree_draws"][3] == expected != sorted(expected)


@pytest.mark.parametrize("settings", CASES[:3])
def test_rows_left_out_follow_from_the_draws(settings):
    sample = fetch_json("sample", **settings)
    row_count, draws = len(sample["rows"]), sample["draws"]
    assert sample["oob_counts"] == [row_count - len(set(draws[:count])) for count in range(len(draws) + 1)]
    assert sample["tree_oob_fractions"][sample["tree"] - 1] == sample["oob_counts"][-1] / row_count
    assert sample["mean_oob_fractions"][9] == pytest.approx(sum(sample["tree_oob_fractions"][:10]) / 10)
    assert (sample["stages"][0], sample["stages"][-1]) == (0, len(draws))


@pytest.mark.parametrize(("percent", "expected"), [(100, (8 / 9) ** 9), (50, (8 / 9) ** 4)])
def test_mean_fraction_settles_on_its_expected_value(percent, expected):
    sample = fetch_json("sample", dataset="marbles", trees=2000, sample=percent)
    assert sample["expected_oob_fractions"][-1] == pytest.approx(expected)
    assert sample["mean_oob_fractions"][-1] == pytest.approx(expected, abs=0.008)


def test_without_bootstrap_each_row_is_drawn_once():
    sample = fetch_json("sample", dataset="marbles", bootstrap=0)
    assert (sample["has_bootstrap"], sample["draws"]) == (False, list(range(9)))
    assert sample["expected_oob_fractions"][-1] == max(sample["tree_oob_fractions"]) == 0


def test_marbles_have_the_colors_that_they_are_named_for():
    assert fetch_json("forest", dataset="marbles", grid=1)["classes"] == ["blue", "orange", "green", "pink"]
    assert Counter(fetch_json("sample", dataset="marbles")["y_true"]) == {0: 3, 1: 2, 2: 2, 3: 2}
