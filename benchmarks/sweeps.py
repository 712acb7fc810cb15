"""Sweeps: the time to the first points against a main redraw, and a whole sweep against scikit-learn's."""

import json
import os
import sys
from functools import partial
from statistics import median

from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import validation_curve

from benchmarks.browser import MOVE_SLIDER, SLIDER_VALUES, open_page
from benchmarks.report import format_ratio, measure_medians, print_header, print_row
from benchmarks.synthetic_csv import make_csv
from forest.api.dispatcher import Dispatcher
from forest.server.tuning import tune_process
from tests.support.browser import launch_chromium, wait_until_idle
from tests.support.server import Server

UPLOAD_KEY = "k" * 32
SKLEARN_PARAMETERS = {
    "trees": "n_estimators",
    "depth": "max_depth",
    "features": "max_features",
    "max_leaves": "max_leaf_nodes",
    "ccp_alpha": "ccp_alpha",
    "min_leaf": "min_samples_leaf",
    "sample": "max_samples",
}
# From choosing a sweep until the frame that holds its first points has been painted.
START_SWEEP = """async (parameter) => {
  const [select, chart] = ["sweep-parameter", "sweep-chart"].map((id) => document.getElementById(id));
  const start = performance.now();
  select.value = parameter;
  select.dispatchEvent(new Event("input", { bubbles: true }));
  if (!chart.matches(".stale")) throw new Error("The sweep has not started.");
  while (chart.matches(".stale")) await new Promise((resolve) => setTimeout(resolve, 1));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""


def measure_first_points(rounds=5):
    """Each round has a new data seed, so that neither the page nor the server has a cached result."""
    durations = {name: [] for name in ("redraw", *SKLEARN_PARAMETERS)}
    with Server() as server, launch_chromium() as browser:
        for seed in range(1, rounds + 1):
            with open_page(browser, f"{server.url}?seed={seed}&tab=compare") as page:
                for value in [*SLIDER_VALUES["noise"][:5], 0.3]:
                    durations["redraw"].append(page.evaluate(MOVE_SLIDER, ["noise", value]))
                    page.wait_for_timeout(250)
                for parameter in SKLEARN_PARAMETERS:  # the first also opens the panel
                    durations[parameter].append(page.evaluate(START_SWEEP, parameter))
                    wait_until_idle(page)
    redraw_ms = median(durations.pop("redraw"))
    print_header("First points on the defaults", "ms", "Main redraw, ms", "Ratio")
    for parameter, samples in durations.items():
        print_row(parameter, median(samples), redraw_ms, format_ratio(median(samples), redraw_ms))


def run_sweep(dispatcher, parameter):
    """Fetch every page, as the page would, and return the values. A sweep caches nothing but the table."""
    pages = []
    while not pages or len(pages) < pages[0]["page_count"]:
        query = {"dataset": "file", "sweep": parameter, "page": str(len(pages))}
        pages.append(json.loads(dispatcher.dispatch("sweep", query, key=UPLOAD_KEY).body))
    return sorted({value for page in pages for value in page["values"]})


def measure_whole_sweeps(rounds=1):
    """The same values and five folds. Both start from the loaded table, and only ours computes out-of-bag errors."""
    tune_process()
    dispatcher = Dispatcher()
    dataset = dispatcher.create_context({"dataset": "file"}, make_csv(300, 13), UPLOAD_KEY).dataset
    model, X, y = RandomForestClassifier(60, max_depth=12, random_state=0), dataset.matrix, dataset.target.values
    cores = os.cpu_count()
    print_header("300 x 13", "Values", "Ours, ms", "validation_curve", "Faster by", f"With n_jobs={cores}", "Faster by")
    for parameter, name in SKLEARN_PARAMETERS.items():
        values = [value / 100 if parameter == "sample" else value for value in run_sweep(dispatcher, parameter)]
        run_sklearn = partial(validation_curve, model, X, y, param_name=name, param_range=values, cv=5)
        jobs = {
            "ours": partial(run_sweep, dispatcher, parameter),
            "serial": run_sklearn,
            "parallel": partial(run_sklearn, n_jobs=cores),
        }
        ours_ms, *peers = measure_medians(jobs, rounds).values()
        cells = (cell for peer_ms in peers for cell in (peer_ms, format_ratio(peer_ms, ours_ms)))
        print_row(parameter, len(values), ours_ms, *cells)


PARTS = {"first": measure_first_points, "whole": measure_whole_sweeps}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
