"""Fit, both scores and a 256 x 256 grid at depth 12, against scikit-learn and YDF. Nothing is cached."""

import os
import subprocess
import sys
from functools import partial

import numpy as np
import ydf
from sklearn import datasets, ensemble

from benchmarks.report import format_ratio, measure_medians, print_header, print_row
from forest import RandomForestClassifier
from forest.api.dispatcher import Dispatcher
from forest.data.synthetic import SYNTHETIC_DATASETS, generate_dataset
from forest.model.rng import make_key

MAX_DEPTH, GRID_SIZE = 12, 256
THREAD_COUNTS = sorted({1, os.cpu_count()})


def make_grid_axes(X):
    return [np.linspace(column.min(), column.max(), GRID_SIZE) for column in X.T]


def run_forest(X, y, n_trees):
    model = RandomForestClassifier(n_estimators=n_trees, max_depth=MAX_DEPTH).fit(X, y)
    model.score(X, y)
    if X.shape[1] == 2:
        model.predict_grid(*make_grid_axes(X))
    return model.oob_score_


def make_grid_points(X):
    return np.stack(np.meshgrid(*make_grid_axes(X)), axis=-1).reshape(-1, 2)


def run_sklearn(X, y, n_trees, n_threads):
    model = ensemble.RandomForestClassifier(n_trees, max_depth=MAX_DEPTH, oob_score=True, n_jobs=n_threads).fit(X, y)
    model.score(X, y)
    if X.shape[1] == 2:
        model.predict_proba(make_grid_points(X))
    return model.oob_score_


def run_ydf(X, y, n_trees, n_threads):
    def to_columns(matrix):
        return {f"c{index}": column for index, column in enumerate(matrix.T)}

    model = ydf.RandomForestLearner(
        label="y",
        num_trees=n_trees,
        max_depth=MAX_DEPTH + 1,  # it counts the root
        min_examples=1,
        winner_take_all=False,
        num_candidate_attributes=int(X.shape[1] ** 0.5),
        num_threads=n_threads,
    ).train(to_columns(X) | {"y": y})
    model.predict(to_columns(X), num_threads=n_threads)
    if X.shape[1] == 2:
        model.predict(to_columns(make_grid_points(X)), num_threads=n_threads)
    return model.self_evaluation().accuracy


def compare_libraries(title, X, y, n_trees, rounds, X_strings=None):
    """`X_strings` is `X` with its categories as strings, for the libraries that accept them."""
    X_native = X if X_strings is None else X_strings
    jobs = {"ours": partial(run_forest, X_native, y, n_trees)}
    for n_threads in THREAD_COUNTS:
        jobs["sklearn", n_threads] = partial(run_sklearn, X, y, n_trees, n_threads)
        jobs["ydf", n_threads] = partial(run_ydf, X_native, y, n_trees, n_threads)
    durations = measure_medians(jobs, rounds)
    peers = [min(durations[peer, n_threads] for n_threads in THREAD_COUNTS) for peer in ("ydf", "sklearn")]
    scores = " / ".join(f"{100 * jobs[name]():.0f}" for name in ("ours", ("ydf", 1), ("sklearn", 1)))
    print_row(title, durations["ours"], *peers, *(format_ratio(peer, durations["ours"]) for peer in peers), scores)


def make_dataset(name, n_samples):
    spec = SYNTHETIC_DATASETS[name]
    dataset = generate_dataset(spec, n_samples, spec.default_noise, make_key(11, "benchmark"))
    return dataset.matrix, dataset.target.values.astype(int)


def measure_peak_memory_mb():
    """Return the peak resident memory of a process that runs only the largest job."""
    code = """if True:
        import numpy, forest, benchmarks.report
        X = numpy.random.default_rng(0).normal(size=(10_000, 3))
        model = forest.RandomForestClassifier(100).fit(X[:, :2], X[:, 0] * X[:, 1] > X[:, 2] / 2)
        model.predict_grid(*[numpy.linspace(-4, 4, 256)] * 2), model.oob_score_
        print(benchmarks.report.read_memory_mb("VmHWM"))"""
    return float(subprocess.check_output([sys.executable, "-c", code]))


def make_table(n_samples, n_features, n_classes):
    clusters = 2 if n_classes == 2 else 1
    return datasets.make_classification(
        n_samples, n_features, n_informative=10, n_classes=n_classes, n_clusters_per_class=clusters, random_state=0
    )


def measure_many_class_memory_mb(module):
    """Return the peak resident memory of a process that fits and scores `module`'s forest on 300 classes."""
    code = f"""if True:
        import numpy, benchmarks.report
        from {module} import RandomForestClassifier
        rng = numpy.random.default_rng(0)
        y = numpy.arange(6000) % 300
        X = rng.normal(size=(300, 16))[y] + rng.normal(size=(6000, 16))
        RandomForestClassifier(60, max_depth={MAX_DEPTH}, oob_score=True, n_jobs=-1).fit(X, y).score(X, y)
        print(benchmarks.report.read_memory_mb("VmHWM"))"""
    return float(subprocess.check_output([sys.executable, "-c", code]))


def compare_truncation(title, X, y):
    """A drag of the trees slider over ten values, against sending the rows down those trees."""
    forest, counts = RandomForestClassifier(200).fit(X, y).forest_, range(55, 65)
    jobs = {
        "truncate": lambda: [forest.truncate(count, MAX_DEPTH).oob_score for count in counts],
        "predict": lambda: [forest.predict(forest.X, range(count)) for count in counts],
    }
    print_row(title, *(duration / len(counts) for duration in measure_medians(jobs, rounds=3).values()))


def print_comparison_header():
    print_header("Workload", "Ours, ms", "YDF", "scikit-learn", "Against YDF", "Against scikit-learn", "Out-of-bag %")


def load_mushrooms():
    """Return the features as integer codes and as strings, and the labels."""
    mushrooms = Dispatcher().create_context({"dataset": "mushrooms"}).dataset
    codes = np.nan_to_num(mushrooms.matrix, nan=25).astype(int)
    return codes, np.array(list("abcdefghijklmnopqrstuvwxyz"))[codes], mushrooms.target.values.astype(int)


def compare_table(n_samples, n_features, n_classes, rounds):
    title = f"{n_samples:,} x {n_features}, {n_classes} classes, 60 trees, no grid"
    compare_libraries(title, *make_table(n_samples, n_features, n_classes), 60, rounds)


def measure_small_plots():
    print_comparison_header()
    for name in ("moons", "spiral", "circles", "xor"):
        compare_libraries(f"{name}, 200 points, 60 trees", *make_dataset(name, 200), 60, rounds=21)


def measure_medium_plots():
    print_comparison_header()
    compare_libraries("blobs, 1,000 points, 200 trees, 3 classes", *make_dataset("blobs", 1000), 200, rounds=7)
    rings = datasets.make_gaussian_quantiles(n_samples=1000, random_state=0)
    compare_libraries("rings, 1,000 points, 200 trees, 3 classes", *rings, 200, rounds=7)


def measure_large_plots():
    print_comparison_header()
    for name in ("moons", "spiral", "quadrants"):
        compare_libraries(f"{name}, 10,000 points, 100 trees", *make_dataset(name, 10_000), 100, rounds=5)


def measure_tables():
    print_comparison_header()
    codes, letters, y = load_mushrooms()
    compare_libraries("mushrooms, 60 trees, no grid", codes, y, 60, rounds=7, X_strings=letters)
    compare_table(700, 12, n_classes=2, rounds=21)
    compare_table(6000, 25, n_classes=2, rounds=7)


def measure_informative_features():
    print_comparison_header()
    for informative in (2, 10):
        dataset = datasets.make_classification(5000, 20, n_informative=informative, random_state=0)
        compare_libraries(f"5,000 x 20, {informative} informative, 60 trees, no grid", *dataset, 60, rounds=7)


def measure_many_classes():
    print_comparison_header()
    compare_table(8000, 16, n_classes=26, rounds=3)
    compare_table(8000, 16, n_classes=100, rounds=1)


def measure_truncation():
    print_header("About 60 of 200 trees", "Truncate and score, ms", "Predict")
    compare_truncation("moons, 10,000 points", *make_dataset("moons", 10_000))
    compare_truncation("mushrooms", *load_mushrooms()[1:])


def measure_memory():
    ours_mb, sklearn_mb = map(measure_many_class_memory_mb, ("forest", "sklearn.ensemble"))
    print(f"\nPeak memory at 6,000 x 16 with 300 classes: {ours_mb:.0f} MB; scikit-learn {sklearn_mb:.0f} MB")
    print(f"Peak memory at 10,000 points and 100 trees: {measure_peak_memory_mb():.0f} MB")


PARTS = {
    "small": measure_small_plots,
    "medium": measure_medium_plots,
    "large": measure_large_plots,
    "tables": measure_tables,
    "informative": measure_informative_features,
    "classes": measure_many_classes,
    "truncation": measure_truncation,
    "memory": measure_memory,
}

if __name__ == "__main__":
    ydf.verbose(0)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
