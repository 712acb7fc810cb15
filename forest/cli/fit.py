"""Train a forest on a table, and print its scores and importances."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from forest.errors import InputError

if TYPE_CHECKING:
    import numpy as np

    from forest.data.table import Dataset, Table
    from forest.model.ensemble import Forest
    from forest.settings import Settings

_LOG_INTERVAL_SECONDS = 1.0  # before the first progress message, and between any two


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV, ARFF or an Excel workbook")
    parser.add_argument(
        "--label", metavar="NAME_OR_NUMBER", help="the column to predict; numbers start at 1 (default: a guess)"
    )
    parser.add_argument("--sheet", metavar="NAME_OR_NUMBER", help="a workbook's sheet (default: the fullest)")
    parser.add_argument("--header-row", metavar="NUMBER", help="the row of column names; 0 for none (default: a guess)")
    parser.add_argument("--encoding", help="such as gbk or cp1251 (default: UTF-8, UTF-16 or Windows-1252)")
    parser.add_argument("--decimal", choices=["auto", "point", "comma"], help="the decimal mark (default: auto)")
    parser.add_argument("--test-size", metavar="PERCENT", help="hold out this share of the rows as a test set")
    parser.add_argument("--max-leaves", metavar="NUMBER", help="the most leaves in a tree (default: no limit)")
    parser.add_argument("--ccp-alpha", metavar="NUMBER", help="the penalty of cost-complexity pruning (default: 0)")
    parser.add_argument("--class-weight", choices=["none", "balanced"], help="weights of the classes (default: none)")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def run_command(options: argparse.Namespace) -> None:
    from forest.settings import parse_settings

    log_progress = _make_progress_logger()
    names = ("sheet", "header_row", "encoding", "decimal", "test_size", "max_leaves", "ccp_alpha", "class_weight")
    settings = parse_settings({name: value for name in names if (value := getattr(options, name)) is not None})
    report = _build_report(_read_file(options.file, settings), options.label, settings, log_progress)
    text = json.dumps(report, indent=2) if options.json else "\n".join(_format_report(report))
    # A pipe on Windows cannot encode every character of every column name.
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def _make_progress_logger() -> Callable[[str], None]:
    """Prints to standard error, but only once the work has proved long."""
    last_time = time.monotonic()

    def log_progress(message: str) -> None:
        nonlocal last_time
        if time.monotonic() - last_time >= _LOG_INTERVAL_SECONDS:
            print(message, file=sys.stderr, flush=True)
            last_time = time.monotonic()

    return log_progress


def _read_file(path: Path, settings: "Settings") -> "Table":
    from forest.data.limits import MAX_BYTES
    from forest.data.readers import read_table

    try:
        with path.open("rb") as file:
            return read_table(file.read(MAX_BYTES + 1), settings.get_read_options())  # one more byte shows excess
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _build_report(
    table: "Table", label: str | None, settings: "Settings", log_progress: Callable[[str], None]
) -> dict[str, Any]:
    """Describes the forest that the page first shows for this table."""
    import msgspec

    from forest.api.descriptions import describe_scores
    from forest.data.conversion import make_feature_matrix, make_task
    from forest.data.selection import build_dataset, count_duplicate_rows, find_column, select_columns
    from forest.model.builder import FitProgress
    from forest.model.ensemble import fit_forest
    from forest.model.importance import compute_impurity_importance, compute_permutation_importance
    from forest.training.budget import CostBudget
    from forest.training.evaluation import predict_rows
    from forest.training.forest_cache import make_forest_params
    from forest.training.holdout import select_test_rows, split_rows

    selection = select_columns(table, None if label is None else find_column(table, label))
    dataset = all_rows = build_dataset(table, selection)
    log_progress(f"Read {dataset.row_count:,} rows.")
    test_set = None
    if settings.test_size:
        dataset, test_set = split_rows(all_rows, select_test_rows(all_rows, settings.test_size, settings.seed))
    tree_counts: list[int] = []  # appended to by several threads

    def log_fit(progress: FitProgress) -> None:
        if progress.n_trees:
            tree_counts.append(progress.n_trees)
            ending = "." if sum(tree_counts) < settings.trees else "; now the importances."
            log_progress(f"Fitted {sum(tree_counts)} of {settings.trees} trees{ending}")

    params = make_forest_params(settings, dataset)
    forest = fit_forest(make_feature_matrix(dataset), make_task(dataset), params, log_fit)
    test_y_pred = predict_rows(forest, test_set, CostBudget()) if test_set and test_set.row_count else None
    names = [column.name for column in dataset.features]
    impurity, permutation = compute_impurity_importance(forest), compute_permutation_importance(forest)
    used = {selection.target, *selection.features}
    excluded = (column for index, column in enumerate(table.columns) if index not in used)
    return {
        "label": dataset.target.name,
        "label_guessed": label is None,
        "task": "regression" if selection.is_regression else "classification",
        "classes": dataset.classes,
        "trees": settings.trees,
        "depth": settings.depth,
        "max_leaves": params.max_leaf_nodes,
        "ccp_alpha": params.ccp_alpha,
        "class_weight": params.class_weight,
        **msgspec.to_builtins(describe_scores(forest, test_set, test_y_pred)),
        "confusion": _describe_confusion(forest, dataset, test_set, test_y_pred) if dataset.classes else None,
        "duplicated_rows": count_duplicate_rows(all_rows),
        "columns_used": names,
        "columns_left_out": {column.name: column.exclusion_reason for column in excluded},
        "impurity_importance": dict(zip(names, impurity.tolist(), strict=True)),
        "permutation_importance": None if permutation is None else dict(zip(names, permutation.tolist(), strict=True)),
        "notes": [*table.notes, *dataset.notes],
    }


def _describe_confusion(
    forest: "Forest", dataset: "Dataset", test_set: "Dataset | None", test_y_pred: "np.ndarray | None"
) -> dict[str, Any]:
    """On the test set if there is one, and otherwise out of bag."""
    from forest.training.evaluation import predict_out_of_bag
    from forest.training.metrics import compute_confusion

    if test_set and test_y_pred is not None:
        measured_on, y_pred, y_true = "test", test_y_pred, test_set.target.values
    else:
        rows, y_pred = predict_out_of_bag(forest)
        measured_on, y_true = "oob", dataset.target.values[rows]
    confusion = compute_confusion(y_pred.astype(int), y_true.astype(int), forest.task.n_outputs)
    return {"measured_on": measured_on, **confusion._asdict()}


def _format_report(report: dict[str, Any]) -> Iterator[str]:
    from forest.data.messages import format_count

    classes = report["classes"]
    task = f"{len(classes)} classes: {', '.join(classes)}" if classes else "regression"
    yield f"Label: {report['label']} ({task})" + (
        "; a guess, which --label overrides" if report["label_guessed"] else ""
    )
    rows = format_count(report["rows"], "training row" if "test_rows" in report else "row")
    yield (
        f"{rows}, {format_count(len(report['columns_used']), 'column')} used; "
        f"{report['trees']} trees of depth up to {report['depth']}"
        + "".join(f", {name}={report[name]}" for name in ("max_leaves", "ccp_alpha", "class_weight") if report[name])
    )
    yield from (f"Left out: {name} ({reason})" for name, reason in report["columns_left_out"].items())
    yield from report["notes"]

    yield ""
    yield from _format_scores(report)
    if classes:
        yield from _format_confusion(classes, **report["confusion"])

    impurity, permutation = report["impurity_importance"], report["permutation_importance"] or {}
    yield "\nImpurity  Permutation  Column"
    for name in sorted(impurity, key=impurity.get, reverse=True):
        yield f"{impurity[name]:8.3f}  {_format_optional(permutation.get(name), 'z.3f'):>11}  {name}"


def _format_scores(report: dict[str, Any]) -> Iterator[str]:
    from forest.data.messages import format_count

    classes = report["classes"]
    key, metric, format_spec = ("accuracy", "accuracy", ".1%") if classes else ("r2", "R²", ".3f")
    scored = f"{report['oob_scored']:,} of {report['rows']:,} scored"
    if report["duplicated_rows"]:
        scored += f"; {format_count(report['duplicated_rows'], 'duplicated row')} may flatter it"
    lines = [("training", "Training", ""), ("oob", "Out-of-bag", scored)]
    if "test_rows" in report:
        lines.append(("test", "Test", format_count(report["test_rows"], "held-out row")))
    if classes:
        lines.append(("baseline", "Baseline", f"always predicting {classes[report['baseline_class']]}"))
    for kind, title, note in lines:
        line = f"{title} {metric}".ljust(len(f"Out-of-bag {metric}"))
        line += f"  {_format_optional(report[f'{kind}_{key}'], format_spec):>6}"
        if not classes:
            line += f"  MSE {_format_optional(report['mse'][kind], '.6g')}"
        yield f"{line}  ({note})" if note else line


def _format_confusion(
    classes: list[str],
    measured_on: str,
    counts: list[list[int]],
    recall: list[float | None],
    precision: list[float | None],
) -> Iterator[str]:
    """Columns are headed by the classes' numbers, so that long names do not widen the matrix."""
    rows = "on the test set" if measured_on == "test" else "out-of-bag"
    yield f"\nConfusion matrix, {rows} (rows: true class; columns: predicted class)"
    width = max(len(str(max(map(max, counts)))), len(str(len(classes)))) + 2
    yield "".join(f"{number:>{width}}" for number in range(1, len(classes) + 1)) + "  Recall  Precision  Class"
    for label, name in enumerate(classes):
        rates = f"{_format_optional(recall[label], '.1%'):>8}{_format_optional(precision[label], '.1%'):>11}"
        yield "".join(f"{count:>{width}}" for count in counts[label]) + f"{rates}  {label + 1} {name}"


def _format_optional(value: float | None, format_spec: str) -> str:
    return "none" if value is None else format(value, format_spec)
