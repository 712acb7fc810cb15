import numpy as np
import pytest
from sklearn.datasets import make_friedman1

from forest import load_data
from forest.data.selection import count_duplicate_rows
from forest.data.synthetic import SYNTHETIC_DATASETS, generate_dataset
from forest.model import rng

KEY = rng.make_key(3, rng.DATA_STREAM)
every_dataset = pytest.mark.parametrize("spec", SYNTHETIC_DATASETS.values(), ids=list(SYNTHETIC_DATASETS))


def generate_rows(spec, points, noise, **fractions):
    dataset = generate_dataset(spec, points, noise, KEY, **fractions)
    return np.column_stack([dataset.matrix, dataset.target.values])


@every_dataset
def test_more_points_keep_earlier_points(spec):
    assert np.array_equal(
        generate_rows(spec, 50, 0.2, flip=0.1, duplicate=0.2),
        generate_rows(spec, 90, 0.2, flip=0.1, duplicate=0.2)[:50],
    )


@every_dataset
def test_more_noise_moves_same_points_further(spec):
    still, some, more = (generate_rows(spec, 50, noise) for noise in (0, 0.1, 0.3))
    assert np.abs(some - still).max() > 0.01
    assert more - still == pytest.approx(3 * (some - still), abs=1e-5)


def test_noise_is_gaussian_with_given_deviation():
    moved = (
        generate_rows(SYNTHETIC_DATASETS["moons"], 10_000, 0.3) - generate_rows(SYNTHETIC_DATASETS["moons"], 10_000, 0)
    )[:, :2]
    assert moved.std(axis=0) == pytest.approx([0.3, 0.3], abs=0.01)
    assert (np.abs(moved) < 0.3).mean() == pytest.approx(0.683, abs=0.01)


def test_flipped_and_duplicated_fractions_match_arguments():
    blobs = SYNTHETIC_DATASETS["blobs"]
    assert (generate_rows(blobs, 9000, 0, flip=0.2) != generate_rows(blobs, 9000, 0))[:, 2].mean() == pytest.approx(
        0.2, abs=0.015
    )
    assert count_duplicate_rows(generate_dataset(blobs, 9000, 0.1, KEY, duplicate=0.3)) / 9000 == pytest.approx(
        0.3, abs=0.015
    )


@pytest.mark.parametrize("name", [name for name, spec in SYNTHETIC_DATASETS.items() if not spec.classes])
def test_regression_truth_gives_mean_and_deviation_of_target(name):
    spec = SYNTHETIC_DATASETS[name]
    dataset = generate_dataset(spec, 40_000, 0.3, KEY)
    residuals = (dataset.target.values - spec.truth.compute_mean(dataset.matrix.T, 0.3)) / spec.truth.noise_scale
    assert (residuals.mean(), residuals.std()) == pytest.approx((0, 0.3), abs=0.005)


def test_friedman_matches_sklearn():
    truth = SYNTHETIC_DATASETS["friedman"].truth
    X, y = make_friedman1(100, random_state=0)
    assert truth.compute_mean(X.T, 0) == pytest.approx(y)

    X, y, features, classes = load_data(dataset="friedman", points=10_000, useless=1)
    assert (features[0], features[9], len(features), classes) == ("x1", "x10", 18, None)
    assert np.cov(X.T) == pytest.approx(np.eye(18) / 12, abs=0.004)  # independent and uniform
    assert (y - truth.compute_mean(X.T, 0)).std() == pytest.approx(1, abs=0.03)
