"""How a table was parsed, so that a user can check it and select other columns."""

from dataclasses import replace

import msgspec

from forest.api.context import RequestContext
from forest.api.descriptions import describe_table
from forest.api.responses.data import PreviewResponse, TablePreview
from forest.data.builtin import BUILTIN_TABLES, load_builtin_table
from forest.data.options import ReadError
from forest.data.selection import ColumnSelection, find_column, select_columns
from forest.data.table import Table
from forest.errors import InputError
from forest.rendering.labels import format_cell
from forest.training.datasets import TableSource, resolve_selection

_MAX_ROWS = 6


def handle_request(context: RequestContext) -> PreviewResponse:
    """Succeeds even if the options or the selected columns are unusable, so that the user can correct them."""
    name = context.settings.dataset
    if name == "drawn" or not (context.upload or name in BUILTIN_TABLES):
        raise InputError(
            f"dataset must be file, a published table or one of {', '.join(BUILTIN_TABLES)} for a preview."
        )
    try:
        table = context.parsed_upload.table if context.parsed_upload else load_builtin_table(name)
    except ReadError as error:
        return PreviewResponse(error.report, None, str(error))
    try:
        source, message, notes = context.data.source, None, context.dataset.notes
    except InputError as error:
        source, message, notes = None, str(error), ()
    description = TablePreview(
        **msgspec.structs.asdict(describe_table(source or TableSource(table, _select_leniently(context, table), ()))),
        row_count=len(table.columns[0].values),
        first_rows=[[format_cell(column, value) for value in column.values[:_MAX_ROWS]] for column in table.columns],
        notes=(*table.notes, *notes),
        is_target_inferred=name not in BUILTIN_TABLES and context.settings.label is None,
    )
    return PreviewResponse(table.report, description, message)


def _select_leniently(context: RequestContext, table: Table) -> ColumnSelection:
    """As much of the user's selection as the table has, even if it cannot be trained on."""
    settings, builtin = context.settings, BUILTIN_TABLES.get(context.settings.dataset)
    default_target = find_column(table, builtin.target) if builtin else None
    try:
        selection = resolve_selection(msgspec.structs.replace(settings, task="auto"), table, default_target)
    except InputError:
        selection = select_columns(table, default_target)
    return selection if settings.task == "auto" else replace(selection, is_regression=settings.task == "regression")
