"""A tree whose splits are chosen by hand. Its statistics come from the same criterion as a fitted tree's."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from forest.model.arrays import BoolArray
from forest.model.builder import TreeBuilder
from forest.model.criterion import NodeStatistics
from forest.model.features import FeatureMatrix
from forest.model.levels import Levels
from forest.model.tree import MISSING_THRESHOLD, SplitRules, Trees


class ManualSplit(NamedTuple):
    feature: int
    threshold: float


def build_manual_tree(builder: TreeBuilder, splits: Mapping[str, ManualSplit]) -> Trees:
    """`splits` are keyed by node path. One that would leave a child empty is ignored, with those below it."""
    masks = {"r": np.ones(builder.X.n_samples, bool)}  # the samples of each node in the current level
    levels = Levels(n_trees=1)
    while masks:
        levels.add_statistics(summarize_subsets(builder, np.array(list(masks.values()))))
        nodes, rules, left_masks, right_masks = [], [], {}, {}
        for index, (path, mask) in enumerate(masks.items()):
            if path not in splits:
                continue
            missing_go_to_left = _choose_missing_side(builder, mask, splits[path])
            left, right = _divide_samples(builder.X, mask, splits[path], missing_go_to_left)
            if left.any() and right.any():
                nodes.append(index)
                rules.append((*splits[path], missing_go_to_left))
                left_masks[f"{path}y"], right_masks[f"{path}n"] = left, right
        if nodes:
            levels.add_splits(np.array(nodes), SplitRules(*map(np.array, zip(*rules, strict=True))))
        masks = left_masks | right_masks
    return levels.concatenate()


def summarize_subsets(builder: TreeBuilder, masks: BoolArray) -> NodeStatistics:
    """The statistics of one node for each row of `masks` (n_nodes, n_samples). No row may be all false."""
    splitter, frontier = builder.initialize_roots(builder.weigh_samples(masks.astype(np.intp)))
    return builder.criterion.summarize_nodes(frontier, splitter.groups)


def partition_samples(X: FeatureMatrix, mask: BoolArray, rules: SplitRules) -> BoolArray:
    """The samples of `mask` that go left and right under each rule: (n_rules, 2, n_samples)."""
    goes_right = np.zeros((len(rules.feature), X.n_samples), bool)
    rule, sample = np.meshgrid(np.arange(len(rules.feature)), mask.nonzero()[0], indexing="ij")
    goes_right[:, mask] = rules.route_right(X, rule, sample)
    return np.stack([mask & ~goes_right, goes_right], axis=1)


def _divide_samples(X: FeatureMatrix, mask: BoolArray, split: ManualSplit, missing_go_to_left: bool) -> BoolArray:
    rules = SplitRules(np.array([split.feature]), np.array([split.threshold]), np.array([missing_go_to_left]))
    children: BoolArray = partition_samples(X, mask, rules)[0]
    return children


def _choose_missing_side(builder: TreeBuilder, mask: BoolArray, split: ManualSplit) -> bool:
    """Whether missing values go left: as the splitter decides, to where they gain more, or else to the larger child."""
    if split.threshold == MISSING_THRESHOLD:
        return True
    if_left, if_right = (_divide_samples(builder.X, mask, split, side) for side in (True, False))
    if np.array_equal(if_left, if_right):
        return bool(if_left[0].sum() > if_left[1].sum())
    if not (if_left[1].any() and if_right[0].any()):
        return False
    children = summarize_subsets(builder, np.concatenate([if_left, if_right]))
    impurity = children.impurity * children.weighted_n_node_samples
    return bool(impurity[:2].sum() < impurity[2:].sum() * (1 - 1e-12))
