"""Joining single trees into one set of arrays."""

from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from forest.model.tree import Trees


def merge_trees(trees: Sequence[Trees]) -> Trees:
    """The inverse of `Trees.select`: each level holds that level of every tree, in order."""
    depths = np.concatenate([np.arange(tree.max_depth + 1).repeat(np.diff(tree.level_starts)) for tree in trees])
    order = depths.argsort(kind="stable")
    names = (field.name for field in fields(Trees) if field.name != "level_starts")
    arrays = {name: np.concatenate([getattr(tree, name) for tree in trees])[order] for name in names}
    return Trees(level_starts=[0, *np.bincount(depths).cumsum().tolist()], **arrays)
