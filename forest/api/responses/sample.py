"""The response about the bootstrap. A draw is an index into the training rows."""

from msgspec import Struct


class SampleResponse(Struct):
    tree: int
    has_bootstrap: bool  # without it, each row is drawn once, in order
    rows: list[int]  # each training row's number in the data set
    y_true: list[float]
    draws: list[int]  # the selected tree's, in order
    oob_counts: list[int]  # how many rows it has not drawn after 0, 1, 2, ... draws
    stages: list[int]  # numbers of draws, from 0 to all
    expected_oob_fractions: list[float]  # at each stage
    tree_oob_fractions: list[float]  # per tree, after all draws
    mean_oob_fractions: list[float]  # of the first 1, 2, 3, ... trees
    tree_draws: list[list[int]] | None  # every tree's, if the samples are small enough to list
