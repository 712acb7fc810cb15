"""Responses about the data itself."""

from msgspec import Struct

from forest.api.responses.forest import Axis, TableDescription
from forest.data.options import ReadReport


class FormField(Axis):
    value: float | None


class FormResponse(Struct):
    fields: list[FormField]  # the features that the forest is trained on
    case_values: list[float | None]  # a `case` for all selected columns, trained on or not
    case_indices: list[int]  # each field's index in `case_values`


class TablePreview(TableDescription):
    row_count: int
    first_rows: list[list[str]]  # by column
    notes: tuple[str, ...]
    is_target_inferred: bool


class PreviewResponse(Struct):
    file: ReadReport | None  # null for a built-in table
    table: TablePreview | None  # null if the file cannot be read with these options
    error: str | None  # why it cannot be read, or why the selected columns cannot be trained on


class ScriptResponse(Struct):
    forest: str
    sklearn: str
