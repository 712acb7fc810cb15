"""The densities, the Bayes error and the Bayes boundary, against samples from the generators."""

import math

import numpy as np
import pytest

from forest.data.bayes import compute_bayes_error, trace_bayes_boundary
from forest.data.densities import CLASS_DENSITIES
from forest.data.projection import compute_cell_centers
from forest.data.synthetic import SYNTHETIC_DATASETS, generate_dataset
from forest.model import rng
from tests.support.api import dispatcher, fetch_json

SAMPLE_COUNT = 120_000
every_classification = pytest.mark.parametrize(
    "name", [name for name, spec in SYNTHETIC_DATASETS.items() if spec.classes]
)


def count_samples(name, noise, cell_count):
    """Each class's sample count in each cell of a grid around the sample, and the count that the density gives."""
    dataset = generate_dataset(SYNTHETIC_DATASETS[name], SAMPLE_COUNT, noise, rng.make_key(5, rng.DATA_STREAM))
    (x, y), labels, class_count = dataset.matrix.T, dataset.target.values, len(dataset.classes)
    ranges = [(0, class_count), (y.min(), y.max()), (x.min(), x.max())]
    counts, _ = np.histogramdd([labels, y, x], (class_count, cell_count, cell_count), ranges)
    ys, xs = (compute_cell_centers(*limits, cell_count) for limits in ranges[1:])
    return counts, CLASS_DENSITIES[name](xs, ys, noise) * (xs[1] - xs[0]) * (ys[1] - ys[0]) * SAMPLE_COUNT


@every_classification
@pytest.mark.parametrize("noise", [0.05, 0.4])
def test_densities_match_histogram(name, noise):
    observed, expected = (
        counts.reshape(-1, 20, 12, 20, 12).sum(axis=(2, 4)) for counts in count_samples(name, noise, 240)
    )
    assert expected.sum() == pytest.approx(SAMPLE_COUNT, rel=0.002)
    assert np.abs((observed - expected) / np.sqrt(expected + 1)).max() < 5


@every_classification
@pytest.mark.parametrize("noise", [0, 0.01, 0.05, 0.3, 1])
def test_bayes_error_matches_monte_carlo(name, noise):
    counts, densities = count_samples(name, noise, 500)
    measured = 1 - np.take_along_axis(counts, densities.argmax(axis=0)[None], axis=0).sum() / SAMPLE_COUNT
    # Classifying by grid cell adds some error of its own along a sharp boundary.
    tolerance = 4 * math.sqrt(measured * (1 - measured) / SAMPLE_COUNT) + 0.002
    assert compute_bayes_error(name, noise) == pytest.approx(measured, abs=tolerance)


@pytest.mark.parametrize("name", ["moons", "spiral", "quadrants", "circles", "xor", "diagonal"])
def test_separable_classes_have_no_error(name):
    assert compute_bayes_error(name, 0) == 0


def test_xor_error_matches_closed_form():
    crossing = 0.1 * math.sqrt(2 / math.pi) / 2  # the probability that noise changes one coordinate's sign
    assert compute_bayes_error("xor", 0.1) == pytest.approx(2 * crossing * (1 - crossing), abs=5e-4)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_diagonal_boundary_is_one_straight_line(noise):
    (line,) = trace_bayes_boundary("diagonal", noise, (-1.2, 1.2, -1.2, 1.2))
    x, y = np.array(line).T
    assert y == pytest.approx(x, abs=0.003)
    assert np.ptp(x) > 2.35
    assert abs(np.sign(np.diff(x)).sum()) == len(x) - 1


def test_outnumbered_class_is_never_predicted():
    assert trace_bayes_boundary("imbalanced", None, (-1.2, 1.2, -1.2, 1.2)) == []
    assert compute_bayes_error("imbalanced", None) == pytest.approx(0.05, abs=1e-4)


@pytest.mark.parametrize("name", ["moons", "spiral", "quadrants", "circles", "xor", "blobs", "diagonal"])
def test_best_two_classes_tie_on_boundary(name):
    spec = SYNTHETIC_DATASETS[name]
    points = np.concatenate(trace_bayes_boundary(name, 0.2, spec.bounds))
    assert len(points) > 50
    xs, ys = points[::5].T
    *_, second, best = np.sort(CLASS_DENSITIES[name](xs, ys, 0.2).diagonal(axis1=1, axis2=2), axis=0)
    assert second / best == pytest.approx(1, abs=0.01)


def test_wrong_training_labels_and_noise_features_leave_ceiling_unchanged():
    expected = 1 - compute_bayes_error("moons", 0.3)
    assert fetch_json("curve", trees=3, flip=30, useless=1)["bayes_accuracy"] == expected
    assert fetch_json("bayes", flip=30, useless=1) == fetch_json("bayes")
    # A smooth forest with plenty of data comes close to the ceiling.
    assert fetch_json("curve", points=5000, min_leaf=30, trees=20)["test"][-1] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("dataset", ["iris", "hills"])
def test_only_generated_classes_have_bayes_classifier(dataset):
    assert fetch_json("curve", dataset=dataset, trees=3)["bayes_accuracy"] is None
    status, body = dispatcher.dispatch("bayes", {"dataset": dataset})
    assert (status, b"generated classes" in body) == (400, True)
