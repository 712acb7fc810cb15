"""The fields of a custom sample, filled in with the query's values or else the reference row's."""

from forest.api.context import RequestContext
from forest.api.responses.data import FormField, FormResponse


def handle_request(context: RequestContext) -> FormResponse:
    layout = context.sample_layout
    if context.selected_row is None and context.case_values is not None:
        values = context.case_values.copy()
    else:
        values = layout.get_row(context.reference_row if context.selected_row is None else context.selected_row)
    if context.query_sample:
        values[layout.feature_indices] = context.query_sample.columns[:, 0]
    fields = [
        FormField(column.name, column.categories, value)
        for column, value in zip(layout.columns, values.tolist(), strict=True)
    ]
    indices = layout.feature_indices
    return FormResponse([fields[index] for index in indices], layout.format_values(values), indices)
