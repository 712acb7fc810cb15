"""One page of a sweep: error, or bias and variance, against the setting that `sweep` names."""

from forest.api.context import RequestContext
from forest.api.responses.sweeps import SweepResponse
from forest.data.bayes import compute_bayes_error
from forest.data.conversion import make_feature_matrix
from forest.data.synthetic import SYNTHETIC_DATASETS
from forest.errors import InputError
from forest.training.stages import count_affordable_stages
from forest.training.sweeps import decomposition, errors
from forest.training.sweeps.plan import Page, apply_value, divide_into_pages, list_values

_MAX_STAGES = 30
# Outside the trees sweep, a decomposition predicts with every tree again at each value.
_MAX_DECOMPOSED_VALUES = 10
_PREVIEW_COUNTS = {"trees": 6, "depth": 3, "max_leaves": 2, "ccp_alpha": 2}


def handle_request(context: RequestContext) -> SweepResponse:
    parameter = "trees" if context.settings.sweep == "none" else context.settings.sweep
    return (_sweep_errors if context.settings.measure == "error" else _sweep_decomposition)(context, parameter)


def _sweep_errors(context: RequestContext, parameter: str) -> SweepResponse:
    settings, data, dataset = context.settings, context.data, context.dataset
    row_count = dataset.row_count + (data.test_set.row_count if data.test_set else 0)
    max_count = min(count_affordable_stages(row_count, len(dataset.classes or [0])), _MAX_STAGES)
    values, run_count = (
        list_values(settings, parameter, dataset, max_count),
        errors.count_runs(settings, parameter, data),
    )
    if errors.can_batch_folds(settings, parameter, data):
        pages = [Page(0, [value] * run_count) for value in values]
        value = _select_page(pages, settings.page).values[0]
        results = errors.measure_fold_errors(apply_value(settings, parameter, value), dataset, context.budget)
    else:
        pages = divide_into_pages(parameter, values, run_count, _PREVIEW_COUNTS.get(parameter, 0))
        results = errors.measure_errors(settings, parameter, _select_page(pages, settings.page), data, context.budget)
    return _make_response(context, pages, run_count, results)


def _sweep_decomposition(context: RequestContext, parameter: str) -> SweepResponse:
    settings, data, spec = context.settings, context.data, SYNTHETIC_DATASETS.get(context.settings.dataset)
    if not (spec and spec.truth and data.resample and data.test_set):
        raise InputError(f"measure={settings.measure} needs a generated regression, such as dataset=friedman.")
    max_count = _MAX_STAGES if parameter == "trees" else _MAX_DECOMPOSED_VALUES
    values = list_values(settings, parameter, context.dataset, max_count)
    pages = divide_into_pages(parameter, values, decomposition.RUN_COUNT)
    X = make_feature_matrix(data.test_set).select_samples(slice(decomposition.POINT_COUNT))
    y_mean = spec.truth.compute_mean(X.columns, spec.resolve_noise(settings.noise))
    page = _select_page(pages, settings.page)
    results = decomposition.measure_decomposition(settings, parameter, page, data.resample, X, y_mean, context.budget)
    return _make_response(context, pages, decomposition.RUN_COUNT * decomposition.SAMPLES_PER_RUN, results)


def _select_page(pages: list[Page], index: int) -> Page:
    if index >= len(pages):
        raise InputError(f"page must be from 0 to {len(pages) - 1} for this sweep, not {index}.")
    return pages[index]


def _make_response(
    context: RequestContext, pages: list[Page], fit_count: int, results: dict[str, list[float]]
) -> SweepResponse:
    settings, data = context.settings, context.data
    return SweepResponse(
        page_count=len(pages),
        varied="samples" if data.resample else "seeds" if data.test_set else "folds",
        fit_count=fit_count,
        range=(pages[0].values[0], pages[-1].values[-1]),
        values=pages[settings.page].values,
        results={name: list(values) for name, values in results.items()},
        bayes_error=compute_bayes_error(settings.dataset, settings.noise) if data.resample else None,
    )
