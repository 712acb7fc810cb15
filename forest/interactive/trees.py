"""One tree of a fitted model, ours or scikit-learn's, as the page's diagram or as text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from forest.data.limits import MAX_CLASSES
from forest.data.table import Column, Dataset
from forest.errors import InputError
from forest.interactive.models import count_trees, validate_model
from forest.interactive.sklearn_trees import convert_tree, list_estimators
from forest.model.estimators import BaseForest
from forest.model.features import FeatureMatrix
from forest.model.inspection import Node
from forest.model.tree import Trees
from forest.rendering.tree.diagram import render_diagram
from forest.rendering.tree.layout import fit_to_box
from forest.rendering.tree.nodes import TreeDescriber
from forest.rendering.tree.text import format_rules

_SLIDE_SIZE = (960, 540)
_THRESHOLD_TOLERANCE = 1e-6  # relative; it hides the noise of scikit-learn's float32 values


@dataclass(frozen=True)
class TreeDiagram:
    """A notebook displays it."""

    svg: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        if Path(path).suffix.lower() != ".svg":
            raise InputError(f"path must end in .svg, got {str(path)!r}.")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


def plot_tree(
    model: Any,
    tree_index: int = 0,
    *,
    max_depth: int | None = None,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[str] | None = None,
) -> TreeDiagram:
    """Branches below `max_depth` are folded. By default, as many are unfolded as fit a slide."""
    describer = _make_describer(model, tree_index, feature_names, class_names)
    if len(describer.dataset.classes or ()) > MAX_CLASSES:
        raise InputError(f"A diagram can show up to {MAX_CLASSES} classes. Use export_text.")
    if max_depth is None:
        return TreeDiagram(render_diagram(describer, *fit_to_box(describer, set(), *_SLIDE_SIZE)))
    paths = {path for path in Node(describer.tree).list_split_paths() if len(path) <= max_depth}
    return TreeDiagram(render_diagram(describer, paths))


def export_text(
    model: Any,
    tree_index: int = 0,
    *,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[str] | None = None,
) -> str:
    """The whole tree as indented rules."""
    return format_rules(_make_describer(model, tree_index, feature_names, class_names))


def _make_describer(
    model: Any, tree_index: int, feature_names: Sequence[str] | None, class_names: Sequence[str] | None
) -> TreeDescriber:
    validate_model(model)
    n_trees = count_trees(model)
    if not (isinstance(tree_index, Integral) and 0 <= tree_index < n_trees):
        raise InputError(f"tree_index must be an integer from 0 to {n_trees - 1}, got {tree_index!r}.")
    default_names = getattr(model, "feature_names_in_", [f"x{n}" for n in range(1, model.n_features_in_ + 1)])
    names = _resolve_names("feature_names", feature_names, default_names)
    classes = _resolve_names("class_names", class_names, model.classes_) if hasattr(model, "classes_") else None
    if not isinstance(model, BaseForest):
        return _describe_without_rows(convert_tree(list_estimators(model)[tree_index]), names, classes)
    forest = model.forest_
    features = tuple(
        Column(name, values, categories and tuple(map(str, categories)))
        for name, values, categories in zip(names, forest.X.columns, model.encoder_.categories, strict=True)
    )
    dataset = Dataset(features, Column("value", forest.task.y.astype(np.float64), classes))
    return TreeDescriber(forest.get_tree(tree_index), dataset, forest.X, forest.get_sample_counts(tree_index))


def _describe_without_rows(tree: Trees, names: Sequence[str], classes: tuple[str, ...] | None) -> TreeDescriber:
    """A displayed threshold is rounded only as far as its column's values allow. So each gets one on either side."""
    tree = replace(tree, threshold=tree.threshold.astype(np.float32).astype(np.float64))  # as scikit-learn compares
    features = []
    for feature, name in enumerate(names):
        thresholds = tree.threshold[(tree.feature == feature) & np.isfinite(tree.threshold)]
        margin = np.minimum(_THRESHOLD_TOLERANCE * np.abs(thresholds), 0.25)  # never past an integer
        features.append(Column(name, np.concatenate([thresholds - margin, thresholds + margin])))
    dataset = Dataset(tuple(features), Column("value", np.empty(0), classes))
    return TreeDescriber(tree, dataset, FeatureMatrix(np.empty((0, len(names)))), None)


def _resolve_names(parameter: str, names: Sequence[str] | None, defaults: Sequence[object]) -> tuple[str, ...]:
    if names is not None and len(names) != len(defaults):
        raise InputError(f"{parameter} must have {len(defaults)} elements, got {len(names)}.")
    return tuple(map(str, defaults if names is None else names))
