"""The response of /api/forest. Its JSON field names are public: docs/api.md describes them."""

from msgspec import UNSET, Struct, UnsetType, field

from forest.data.table import Bounds


class Axis(Struct):
    name: str
    categories: tuple[str, ...] | None


class TargetAxis(Axis):
    range: tuple[float, float]


class MarkerList(Struct):
    x: list[float]
    y: list[float]
    label: list[float]
    count: list[int]
    row: list[int]


class ColumnSummary(Struct):
    name: str
    category_count: int = field(name="categories")
    missing_count: int = field(name="missing")
    exclusion_reason: str | None = field(name="unfit")


class TableDescription(Struct):
    columns: list[ColumnSummary]
    target: int = field(name="label")
    is_regression: bool = field(name="regression")
    features: list[int] = field(name="used")
    axes: list[int]
    credit: str


class DataDescription(Struct):
    row_count: int = field(name="rows")  # of training rows
    feature_count: int = field(name="features")
    target: TargetAxis = field(name="label")
    x: Axis
    y: Axis
    bounds: Bounds = field(name="frame")
    is_curve: bool
    is_synthetic: bool = field(name="generated")
    markers: MarkerList = field(name="marks")
    test_markers: MarkerList | None = field(name="test_marks")  # of the rows that `test_size` holds out
    held_out_count: int = field(name="held_out")
    unplotted_count: int = field(name="hidden")
    duplicate_count: int = field(name="duplicates")
    row_numbers: list[int] | None  # each row's number in its table or spreadsheet, unless that is 1, 2, 3, ...
    case_lengths: list[int]  # the numbers of values with which `case` describes a sample of this data
    notes: tuple[str, ...]
    table: TableDescription | None


class Grid(Struct):
    width: int
    height: int
    bounds: Bounds = field(name="frame")
    image: str
    values: str | UnsetType = UNSET
    dtype: str | UnsetType = UNSET
    aspect_ratio: float | UnsetType = UNSET  # with keep_aspect, if the axes share a unit


class Mistakes(Struct):
    """The indices of the markers that hold a misclassified row."""

    training: list[int]
    oob: list[int]
    test: list[int] | UnsetType = UNSET  # indices into the test markers


class MeanSquaredErrors(Struct):
    training: float | None
    oob: float | None
    test: float | None


class Scores(Struct, kw_only=True):
    """A classification has the accuracies, and a regression R squared and the mean squared errors."""

    rows: int
    training_accuracy: float | UnsetType | None = UNSET
    oob_accuracy: float | UnsetType | None = UNSET
    test_accuracy: float | UnsetType | None = UNSET
    baseline_accuracy: float | UnsetType = UNSET  # of always predicting `baseline_class`, on the training rows
    baseline_class: int | UnsetType = UNSET  # the most frequent class
    training_r2: float | UnsetType | None = UNSET
    oob_r2: float | UnsetType | None = UNSET
    test_r2: float | UnsetType | None = UNSET
    mse: MeanSquaredErrors | UnsetType = UNSET
    oob_scored: int
    test_rows: int | UnsetType = UNSET


class ForestResponse(Scores, kw_only=True):
    classes: tuple[str, ...] | None
    grid: Grid
    slice_row: int | None
    dependence_rows: int | UnsetType = UNSET  # the number of rows that the grid averages, if it is no slice
    confident_fraction: float | UnsetType = field(default=UNSET, name="sure_share")
    mistakes: Mistakes | UnsetType = UNSET
    data: DataDescription | UnsetType = UNSET
