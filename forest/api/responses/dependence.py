"""The response of /api/dependence."""

from msgspec import Struct

from forest.api.responses.forest import Axis


class IndividualCurve(Struct):
    row: int
    ys: list[float]


class DependenceResponse(Struct):
    feature_names: list[str]
    feature: int  # counted from 1, as is `target_class`
    target_class: int | None
    axis: Axis  # its categories are those in `xs`: the most frequent ones, if there are many
    category_count: int
    xs: list[float]  # empty if the feature is missing in every row
    average: list[float]
    averaged_row_count: int
    curves: list[IndividualCurve]
    selected_curve: IndividualCurve | None  # that of `point`
