import json
import subprocess
import sys

import pytest

from forest.cli import fit, main
from forest.paths import DATASETS_DIRECTORY
from tests.support import ROOT
from tests.support.api import fetch_json

PENGUINS = DATASETS_DIRECTORY / "penguins.csv"


@pytest.fixture
def run_fit(capsys):
    def execute(*arguments):
        main(["fit", *map(str, arguments)])
        return capsys.readouterr()

    return execute


@pytest.fixture
def csv_path(tmp_path):
    rows = [f"{row + 1};{row % 7},5;{'=1+1' if row % 7 > 3 else 'ünder'}" for row in range(40)]
    path = tmp_path / "shop.csv"
    path.write_text("\n".join(["id;size;kind", *rows, "41;2,5;"]), encoding="utf-8")
    return path


@pytest.mark.parametrize(("label", "metric"), [(1, "accuracy"), (6, "r2")])
def test_report_matches_api(run_fit, label, metric):
    report = json.loads(run_fit(PENGUINS, "--label", label, "--json").out)
    settings = {"content": PENGUINS.read_bytes(), "dataset": "file", "label": label}
    page, importance = fetch_json("forest", **settings), fetch_json("importance", **settings)
    for field in ("rows", "classes", f"training_{metric}", f"oob_{metric}", "oob_scored"):
        assert report[field] == page[field]
    assert report["columns_used"] == importance["names"]
    assert list(report["permutation_importance"].values()) == importance["permutation"]


def test_label_is_inferred_or_given_by_name_or_number(run_fit):
    labels = [
        json.loads(run_fit(PENGUINS, "--json", *options).out)["label"]
        for options in ([], ["--label=SEX"], ["--label=2"])
    ]
    assert labels == ["species", "sex", "island"]


def test_report_names_excluded_columns_and_rows(run_fit, csv_path):
    report = json.loads(run_fit(csv_path, "--json").out)
    assert (report["rows"], report["classes"]) == (40, ["=1+1", "ünder"])
    assert (report["columns_used"], report["columns_left_out"]) == (["size"], {"id": "row numbers"})
    text = run_fit(csv_path).out
    assert "Left out: id (row numbers)" in text
    assert "Left out 1 row with no value for “kind”." in text
    assert "Out-of-bag accuracy  100.0%  (40 of 40 scored; 33 duplicated rows may flatter it)" in text


def test_read_options_reach_the_reader(run_fit, tmp_path):
    path = tmp_path / "homes.csv"
    path.write_bytes("\n".join(["面积;种类", *(f"{row}.250;{row % 2}" for row in range(1, 13))]).encode("gbk"))
    report = json.loads(run_fit(path, "--encoding=gbk", "--header-row=1", "--decimal=comma", "--json").out)
    assert (report["label"], report["label_guessed"], report["rows"]) == ("种类", True, 12)


def test_closed_pipe_exits_quietly():
    command = [sys.executable, "-m", "forest", "fit", PENGUINS]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_progress_goes_to_stderr(run_fit, csv_path, monkeypatch):
    monkeypatch.setattr(fit, "_LOG_INTERVAL_SECONDS", 0)
    printed = run_fit(csv_path, "--json")
    assert "Fitted 60 of 60 trees" in printed.err
    assert json.loads(printed.out)["rows"] == 40


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "Cannot read"),
        (b"", [], "The file is empty"),
        (b"a,b\n1,x\n2,y\n", ["--label", "3"], "There is no column “3”. The columns are 1 “a” and 2 “b”"),
        (b"a,b\n1,x\n2,x\n", ["--label", "b"], "nothing to tell apart"),
        (b"a,b\n1,1e200\n2,3e200\n3,-1.5\n", [], "beyond 1e150"),
    ],
)
def test_invalid_input_exits_with_message(run_fit, tmp_path, content, options, message):
    path = tmp_path / "table.csv"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(SystemExit, match=message):
        run_fit(path, *options)


@pytest.mark.parametrize(("label", "fields"), [(1, ["test_accuracy", "baseline_accuracy"]), (6, ["test_r2", "mse"])])
def test_test_set_matches_api(run_fit, label, fields):
    report = json.loads(run_fit(PENGUINS, "--label", label, "--test-size", 25, "--json").out)
    page = fetch_json("forest", PENGUINS.read_bytes(), dataset="file", label=label, test_size=25)
    for field in ("rows", "test_rows", *fields):
        assert report[field] == page[field]


@pytest.mark.parametrize("test_size", [0, 25])
def test_confusion_matrix_matches_api(run_fit, test_size):
    arguments = (PENGUINS, "--label", "sex", "--test-size", test_size)
    confusion = json.loads(run_fit(*arguments, "--json").out)["confusion"]
    page = fetch_json("confusion", PENGUINS.read_bytes(), dataset="file", label=7, test_size=test_size)
    assert confusion.pop("measured_on") == page["measured_on"]
    assert confusion == {name: page["matrix"][name] for name in ("counts", "recall", "precision")}
    expected = [*map(str, confusion["counts"][0]), f"{confusion['recall'][0]:.1%}", f"{confusion['precision'][0]:.1%}"]
    assert expected in [line.split()[:4] for line in run_fit(*arguments).out.splitlines()]


def test_pruning_and_class_weight_flags_give_the_forest_of_the_page(run_fit):
    flags = (PENGUINS, "--max-leaves", 3, "--ccp-alpha", 0.05, "--class-weight", "balanced")
    report = json.loads(run_fit(*flags, "--json").out)
    page = fetch_json("forest", dataset="penguins", max_leaves=3, ccp_alpha=0.05, class_weight="balanced")
    assert report["oob_accuracy"] == page["oob_accuracy"] != fetch_json("forest", dataset="penguins")["oob_accuracy"]
    assert "max_leaves=3, ccp_alpha=0.05, class_weight=balanced" in run_fit(*flags).out
