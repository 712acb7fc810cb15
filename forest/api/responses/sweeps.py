"""Responses about a forest's error across settings, and about the lowest possible error."""

from typing import Literal

from msgspec import Struct


class SweepResponse(Struct):
    """One page: results at some of the sweep's values. A value recurs once per run, and a curve is their mean."""

    page_count: int
    # What differs between the runs: the generated training sample, the fold, or only the forest seed.
    varied: Literal["samples", "folds", "seeds"]
    fit_count: int  # per value, over all runs
    range: tuple[float, float]  # the whole sweep's first and last value
    values: list[float]
    results: dict[str, list[float | None]]  # each quantity, at each of `values`
    bayes_error: float | None  # for generated data: the lowest expected test error of any model


class BayesResponse(Struct):
    error: float
    boundary: list[list[tuple[float, float]]]  # polylines, in data coordinates
