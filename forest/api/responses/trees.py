"""Responses about single trees."""

from msgspec import UNSET, Struct, UnsetType

from forest.api.responses.forest import Axis
from forest.data.table import Bounds
from forest.rendering.tree.nodes import NodeSummary, TreeNode


class GalleryResponse(Struct):
    first_tree: int
    tree_count: int
    images: list[str]
    leaf_counts: list[int]
    depths: list[int]


class TreeResponse(Struct):
    tree: int | None  # null unless it is one of the forest's
    image: str
    bounds: Bounds
    sample_counts: list[float]  # per marker: the mean over its rows
    sampled_once: int
    sampled_repeatedly: int
    oob_count: int
    expected_oob_fraction: float


class Diagram(Struct):
    svg: str
    root: TreeNode  # as far as it is unfolded
    boxes: dict[str, list[Bounds]]  # each displayed node's rectangles in the plot
    query_path: str


class FlowchartResponse(Diagram):
    tree: int


class RulesResponse(Struct):
    text: str


class BestSplit(Struct):
    rule: str
    threshold: float | None  # null if the split isolates the missing values
    gain: float


class FeatureSearch(Axis):
    feature: int  # an index from 0
    axis: int | None  # 0 if the plot has it across, and 1 if up
    thresholds: list[float]
    gains: list[float]
    best: BestSplit | None


class CutResponse(Struct):
    node: TreeNode  # with its two children
    boxes: list[Bounds]
    searches: list[FeatureSearch]  # of the sampled features
    best_unsampled: FeatureSearch | None  # only if it would have had a higher gain
    selected_feature: int | UnsetType = UNSET


class StepResponse(Struct):
    """A tree after some of its splits, and the search behind the last of them."""

    split: int
    split_count: int
    plot: TreeResponse
    diagram: Diagram
    search: CutResponse | None  # null before the first split


class Candidate(Struct):
    entry: str  # for the `splits` setting
    rule: str
    threshold: float | None  # null if the split isolates the missing values
    gain: float
    children: list[NodeSummary]  # "yes" then "no"


class FeatureCandidates(Axis):
    feature: int  # an index from 0
    axis: int | None
    candidates: list[Candidate] | None  # null if they were not requested


class TreeScores(Struct):
    leaf_count: int
    training: float | None
    test: float | None


class ManualResponse(Struct):
    plot: TreeResponse
    diagram: Diagram
    ignored_split_count: int
    scores: TreeScores
    cart_scores: TreeScores
    test_row_count: int
    leaf: TreeNode
    features: list[FeatureCandidates]
    greedy_entry: str | None  # that of the leaf's best candidate; null if it has none


class UsageResponse(Struct):
    tree: int
    names: list[str]
    split_counts: list[int]
    row_count: int
    sampled_row_count: int
    rows: list[int]  # the first training rows
    sample_counts: list[int]  # of `rows`
