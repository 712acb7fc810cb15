"""Every feature through every interface, on a usual input and on one at least ten times its size."""

import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from urllib.request import urlopen

import numpy as np
from sklearn.ensemble import RandomForestClassifier

import forest
from benchmarks.browser import DRAG_SLIDER, MOVE_SLIDER, SLIDER_VALUES, open_page, serve_exported_site
from benchmarks.report import measure_medians, print_header, print_row
from benchmarks.synthetic_csv import make_csv
from tests.support.browser import launch_chromium
from tests.support.jupyter import Notebook, run_jupyter
from tests.support.server import Server

INPUTS = {  # the settings, and the shape of the uploaded file
    "200 points": ({"dataset": "spiral", "points": 200}, None),
    "2,000 points": ({"dataset": "spiral", "points": 2000}, None),
    "600 trees": ({"dataset": "xor", "trees": 600}, None),
    "500 x 12": ({"dataset": "file"}, (500, 12)),
    "5,000 x 12": ({"dataset": "file"}, (5000, 12)),
}
COMMON_SETTINGS = {"point": 7, "tree": 3, "omit": "values", "grid": 300}
FEATURES = [  # the first fits the forest that the others reuse
    *((endpoint, {}) for endpoint in ("forest", "spot", "curve", "confusion", "fold", "tree", "flowchart", "cut")),
    *((endpoint, {}) for endpoint in ("rules", "sample", "votes", "importance", "dependence", "usage", "script")),
    ("gallery", {"grid": 100}),
    ("step", {"build": "steps", "split": 5}),
    ("manual", {"splits": "r_1_0"}),
    ("forest", {"background": "dependence"}),
    ("forest", {"max_leaves": 8}),
    ("forest", {"test_size": 25, "class_weight": "balanced"}),
    ("curve", {"curve": "depth"}),
    *(("sweep", {"sweep": name}) for name in ("trees", "depth", "features", "ccp_alpha", "min_leaf")),
    ("rival", {"rival": "knn"}),
    ("rounds", {"rival": "forest"}),
]
# Each request as the page sends it, until its response is parsed.
TIME_REQUESTS = """async ([requests, csv]) => {
  const { createUpload, fetchEndpoint } = forestModules["api/client.js"];
  const [upload, durations] = [csv ? createUpload(new Blob([csv])) : undefined, []];
  for (const [endpoint, params] of requests) {
    const start = performance.now();
    await fetchEndpoint(endpoint, params, upload);
    durations.push(performance.now() - start);
  }
  return durations;
}"""


def measure_page(title, page):
    columns = []
    for settings, shape in INPUTS.values():
        requests = [(endpoint, COMMON_SETTINGS | settings | extra) for endpoint, extra in FEATURES]
        columns.append(page.evaluate(TIME_REQUESTS, [requests, shape and make_csv(*shape).decode()]))
    print_header(f"{title}, ms", *INPUTS)
    for (endpoint, extra), *durations in zip(FEATURES, *columns, strict=True):
        print_row(" ".join([endpoint, *(f"{name}={value}" for name, value in extra.items())]), *map(float, durations))


def measure_server():
    with launch_chromium() as browser, Server("--workers", "1") as server:
        measure_page("Server", open_page(browser, server.url))


def measure_export():
    with launch_chromium() as browser, serve_exported_site() as url:
        measure_page("Export", open_page(browser, url))


def measure_notebook():
    with launch_chromium() as browser, create_directory() as directory, run_jupyter(directory) as (url, token):
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        notebook = Notebook(context, directory / "timed.ipynb", url, token, ["import forest\nforest.show()"])
        start = time.perf_counter()
        notebook.run_command("notebook:run-all-cells")
        frame = notebook.get_frame(0)
        print_header("Notebook", "ms")
        print_row("import forest and show, until Plotly has drawn", 1000 * (time.perf_counter() - start))
        moves = []
        for value in SLIDER_VALUES["trees"]:
            frame.wait_for_timeout(250)
            moves.append(frame.evaluate(MOVE_SLIDER, ["trees", value]))
        print_row("trees slider to painted plot", float(median(moves)))
        fraction, frame_rate = frame.evaluate(DRAG_SLIDER)
        print(f"\nA drag of the trees slider draws {fraction * frame_rate:.0f} plots a second.")
        measure_page("Notebook", frame)


@contextmanager
def create_directory():
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def write_hand_ins(directory, count):
    """A lesson with five goals, and each learner's own attempt at each."""
    goals = [f"## Goal {n}\nscene: seed={n}\ncontrols: depth, trees\ngoal: test_accuracy >= 99%\n" for n in range(5)]
    rng = random.Random(count)
    for name in ("lessons", "work"):
        (directory / name).mkdir(parents=True)
    (directory / "lessons/unit.md").write_text("format: 2\n# Unit\n" + "".join(goals))
    for learner in range(count):
        attempts = (f"seed={n}&trees={rng.randint(1, 200)}&depth={rng.randint(1, 20)}" for n in range(5))
        steps = [{"lesson": "unit", "step": f"Goal {n}", "settings": query} for n, query in enumerate(attempts)]
        (directory / f"work/{learner}.json").write_text(json.dumps({"format": 1, "name": "", "steps": steps}))
    return ["grade", directory / "work", "--lessons", directory / "lessons", "--output", directory / "grades.csv"]


def measure_commands():
    print_header("Command", "ms")
    with create_directory() as directory:
        command_lines = {"--help": ["--help"], "export, downloads cached": ["export", directory / "site"]}
        for row_count, column_count in ((500, 12), (5000, 12), (100_000, 30)):
            path = directory / f"{row_count}.csv"
            path.write_bytes(make_csv(row_count, column_count))
            command_lines[f"fit, {row_count:,} x {column_count}"] = ["fit", path]
        for count in (30, 300):
            command_lines[f"grade, {count} hand-ins of five goals"] = write_hand_ins(directory / str(count), count)
        for title, arguments in command_lines.items():
            run = partial(subprocess.run, [sys.executable, "-m", "forest", *arguments], capture_output=True, check=True)
            print_row(f"forest {title}", measure_medians({title: run}, 1)[title])

    start = time.perf_counter()
    with Server() as server:
        urlopen(f"{server.url}api/forest").read()
        print_row("forest serve, to the first forest", 1000 * (time.perf_counter() - start))


def make_python_calls(row_count):
    X = np.random.default_rng(0).normal(size=(row_count, 12))
    y = X[:, 0] * X[:, 1] > X[:, 2]
    model = forest.RandomForestClassifier().fit(X, y)
    reference = RandomForestClassifier(60, max_depth=12, n_jobs=-1).fit(X, y)
    return {
        "fit": partial(model.fit, X, y),
        "fit, weighted and pruned": partial(forest.RandomForestClassifier(ccp_alpha=1e-3).fit, X, y, 1 + abs(X[:, 3])),
        "predict": partial(model.predict, -X),
        "plot": partial(forest.plot, model, X, y),
        "show": partial(forest.show, X, y),
        "show, a scikit-learn forest": partial(forest.show, X, y, model=reference),
        **{
            f"{function.__name__}, {title}": partial(function, fitted)
            for function in (forest.plot_tree, forest.export_text)
            for title, fitted in (("ours", model), ("scikit-learn's", reference))
        },
    }


def measure_python():
    row_counts = (500, 5000, 50_000)
    columns = [measure_medians(make_python_calls(row_count), 1) for row_count in row_counts]
    print_header("Python, ms", *(f"{row_count:,} x 12" for row_count in row_counts))
    for title in columns[0]:
        print_row(title, *(durations[title] for durations in columns))


PARTS = {
    "server": measure_server,
    "export": measure_export,
    "notebook": measure_notebook,
    "commands": measure_commands,
    "python": measure_python,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
