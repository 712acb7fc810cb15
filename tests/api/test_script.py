import json
import random
import subprocess
import sys

import pytest

from forest.data.builtin import BUILTIN_TABLES
from forest.data.synthetic import SYNTHETIC_DATASETS
from tests.support import ROOT
from tests.support.api import fetch_json

CODE_LIKE_NAMES = ["a'+str(1/0)+'", '"""\\', "{1/0} é"]


def make_drawing():
    rng = random.Random(0)
    x, y = ([rng.random() for _ in range(60)] for _ in "xy")
    # The names are not in order, and one class has no points.
    label = [rng.choice([0, 2, 3]) for _ in x]
    classes = ["z\nraise SystemExit", *CODE_LIKE_NAMES]
    return json.dumps({"classes": classes, "frame": [0, 1, 0, 1], "x": x, "y": y, "label": label}).encode()


def make_table():
    """Missing values, rows with no label, and categories that Python would sort otherwise or read as numbers."""
    rng = random.Random(1)
    columns = {
        CODE_LIKE_NAMES[0]: ["apple", "Banana", "cherry", "Date", ""],
        "sign": ["'-1", "'+1", "'+2"],
        "size": ["1,5", "2,25", "7", "NA", "3,1"],
        "price": [f"{n},5" for n in range(50)],
        "kind": ["b", "C", CODE_LIKE_NAMES[2], ""],
    }
    rows = [columns, *([rng.choice(values) for values in columns.values()] for _ in range(120))]
    return "\n".join(map(";".join, rows)).encode()


CASES = [
    *({"dataset": name, "trees": 5} for name in (*SYNTHETIC_DATASETS, *BUILTIN_TABLES)),
    {"points": 77, "noise": 0.45, "seed": 3, "flip": 10, "copies": 20, "forest_seed": 9},
    {"trees": 4, "vote": "majority", "criterion": "entropy", "depth": 3, "sample": 29},
    {"max_leaves": 9, "ccp_alpha": 0.012, "depth": 4},
    {"dataset": "imbalanced", "points": 400, "class_weight": "balanced", "depth": 4},
    {"dataset": "xsinx", "class_weight": "balanced", "ccp_alpha": 0.5},
    {"useless": 1, "features": 5, "min_split": 9, "min_leaf": 3},
    {"bootstrap": 0, "random_feature": 0, "sample": 50, "depth": 2},
    {"dataset": "hills", "criterion": "entropy", "vote": "majority", "features": 9, "points": 2000, "trees": 9},
    {"dataset": "penguins", "train": "axes", "x": 2, "y": 3},
    {"dataset": "penguins", "label": 6, "task": "regression", "columns": "1,2,3"},
    {"dataset": "drawn", "trees": 4},
    *({"dataset": name, "test_size": 30, "trees": 6} for name in ("moons", "penguins", "characters", "drawn")),
    {"dataset": "file", "label": 5, "test_size": 25, "seed": 2, "trees": 6},
    {"dataset": "drawn", "useless": 1},
    {"dataset": "file", "label": 5, "trees": 6},
    {"dataset": "file", "label": 4, "task": "regression", "trees": 6},
]


@pytest.fixture
def run_script(tmp_path, monkeypatch, capsys):
    """Runs a script beside the user's file, and returns its variables and the scores that it printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_bytes(make_table())

    def execute(script):
        variables = {}
        exec(script, variables)
        lines = capsys.readouterr().out.splitlines()
        return variables, [
            float(line.split()[-1]) for line in lines if line.startswith(("Training", "Out-of-bag", "Test"))
        ]

    return execute


def fetch_scripts(settings):
    content = {"drawn": make_drawing(), "file": make_table()}.get(settings.get("dataset"), b"")
    page = fetch_json("forest", content, grid=2, **settings)
    scores = [page.get(f"{kind}_accuracy", page.get(f"{kind}_r2")) for kind in ("training", "oob", "test")]
    return fetch_json("script", content, **settings), page, [score for score in scores if score is not None]


@pytest.mark.parametrize("settings", CASES, ids=str)
def test_forest_script_prints_page_scores(settings, run_script):
    scripts, page, scores = fetch_scripts(settings)
    variables, printed = run_script(scripts["forest"])
    assert printed == scores
    assert variables.get("classes") == page["classes"]
    assert len(scripts["forest"].splitlines()) <= 30


@pytest.mark.parametrize("settings", CASES, ids=str)
@pytest.mark.filterwarnings("ignore:Some inputs do not have OOB scores")
def test_sklearn_script_fits_similar_forest_on_same_rows(settings, run_script):
    scripts, page, scores = fetch_scripts(settings)
    variables, printed = run_script(scripts["sklearn"])
    assert type(variables["model"]).__module__.startswith("sklearn")
    assert variables["X"].shape == (page["rows"], len(variables["features"]))
    assert len(printed) == len(scores)
    assert printed[0] == pytest.approx(scores[0], abs=0.25)


def test_scripts_agree_without_randomness(run_script):
    scripts = fetch_json("script", trees=1, depth=3, bootstrap=0, random_feature=0, min_leaf=7, criterion="entropy")
    assert run_script(scripts["sklearn"])[1] == run_script(scripts["forest"])[1]


def test_column_name_stays_text(run_script):
    for script in fetch_json("script", make_table(), dataset="file", label=5).values():
        assert run_script(script)[0]["features"][0].startswith(CODE_LIKE_NAMES[0])


@pytest.mark.parametrize(
    ("kind", "prelude"), [("forest", ""), ("sklearn", "import sys; sys.modules['forest'] = None\n")]
)
def test_script_runs_standalone(kind, prelude):
    script = prelude + fetch_json("script", dataset="penguins")[kind]
    printed = subprocess.check_output([sys.executable, "-"], input=script, text=True, encoding="utf-8", cwd=ROOT)
    assert "Out-of-bag accuracy: 0.9" in printed
