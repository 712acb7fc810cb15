"""Copy as Python: scripts that train the forest on the page, with our classes or with scikit-learn's.

Whatever a user wrote enters a script through `repr`, so that it stays text.
"""

from forest.api.context import RequestContext
from forest.api.responses.data import ScriptResponse
from forest.data.conversion import DatasetArrays, convert_to_arrays
from forest.data.synthetic import SYNTHETIC_DATASETS
from forest.data.table import Dataset
from forest.model.missing import is_missing
from forest.settings import SETTING_SCHEMAS, Settings
from forest.training.forest_cache import make_forest_params

_MAX_INLINE_VALUES = 3000  # more would bury the code


def handle_request(context: RequestContext) -> ScriptResponse:
    settings, dataset = context.settings, context.dataset
    test_set = context.data.test_set if settings.test_size else None
    file_name = context.upload.file_name if context.upload else ""
    return ScriptResponse(
        *(_write_script(settings, dataset, test_set, file_name, for_sklearn) for for_sklearn in (False, True))
    )


def _write_script(
    settings: Settings, dataset: Dataset, test_set: Dataset | None, file_name: str, for_sklearn: bool
) -> str:
    """`file_name` is empty unless the data is a published table."""
    module = "sklearn.ensemble" if for_sklearn else "forest"
    model = "RandomForestClassifier" if dataset.classes else "RandomForestRegressor"
    imports = [f"from {module} import {model}"]

    # Where it can, scikit-learn's script includes its rows, so that it runs without this package.
    value_count = dataset.matrix.size + (test_set.matrix.size if test_set else 0)
    is_small = settings.dataset != "file" and value_count <= _MAX_INLINE_VALUES
    if settings.dataset == "drawn" or (is_small and for_sklearn):
        imports.insert(0, "import numpy as np")
        sections = [_write_inline_data(dataset, test_set)]
    else:
        imports = ["from forest import load_data", *imports] if for_sklearn else [f"{imports[0]}, load_data"]
        sections = [_write_load_call(settings, file_name, bool(test_set))]

    if for_sklearn and _list_categorical_features(dataset):
        imports.insert(-1, "from sklearn.compose import make_column_transformer")
        imports.append("from sklearn.preprocessing import OneHotEncoder")
        sections.append(_write_one_hot_encoding(dataset, bool(test_set)))

    parameters = _list_parameters(settings, dataset, for_sklearn)
    arguments = "".join(f"    {name}={value!r},\n" for name, value in parameters.items())
    notes = _write_sklearn_notes(settings, dataset) if for_sklearn else ""
    sections.append(f"{notes}model = {model}(\n{arguments}).fit(X, y)")
    return "\n\n".join(["\n".join(imports), *sections, _write_report(settings, dataset, bool(test_set))]) + "\n"


def _write_load_call(settings: Settings, file_name: str, has_test_set: bool) -> str:
    arguments = {
        name: getattr(settings, name)
        for name, schema in SETTING_SCHEMAS.items()
        if schema["part"] == "data" and name != "dataset" and getattr(settings, name) != schema["default"]
    }
    if spec := SYNTHETIC_DATASETS.get(settings.dataset):
        arguments = {"points": spec.default_points, "noise": spec.default_noise} | arguments
    keywords = "".join(f", {name}={value!r}" for name, value in arguments.items())
    is_file = settings.dataset == "file"
    source = "path" if is_file or file_name else f"dataset={settings.dataset!r}"
    lines = ["path = 'data.csv'  # Change this to where your file is."] if is_file else []
    if file_name:
        lines.append(f"path = {file_name!r}  # The page has a link to this file, under its list of tables.")
    lines.append(f"X, y, features, classes = load_data({source}{keywords})")
    if has_test_set:
        lines.append(f"X_test, y_test, _, _ = load_data({source}{keywords}, subset='test')")
    return "\n".join(lines)


def _write_inline_data(dataset: Dataset, test_set: Dataset | None) -> str:
    data = convert_to_arrays(dataset)
    dtype = "object" if _list_categorical_features(dataset) else "float"

    def write_arrays(arrays: DatasetArrays, suffix: str) -> str:
        rows = [[None if is_missing(value) else value for value in row] for row in arrays.X.tolist()]
        return f"X{suffix} = np.array({rows!r}, dtype={dtype})\ny{suffix} = np.array({arrays.y.tolist()!r})"

    return "\n".join(
        [
            f"features = {data.features!r}",
            *([f"classes = {data.classes!r}  # y counts these from 0"] if data.classes else []),
            write_arrays(data, ""),
            *([write_arrays(convert_to_arrays(test_set, dataset), "_test")] if test_set else []),
        ]
    )


def _write_one_hot_encoding(dataset: Dataset, has_test_set: bool) -> str:
    test_line = "X_test = encoder.transform(X_test).astype(float)\n" if has_test_set else ""
    return f"""\
# scikit-learn's trees take numbers only, so each category becomes a column of 0 and 1.
one_hot = (OneHotEncoder(sparse_output=False, handle_unknown='ignore'), {_list_categorical_features(dataset)})
encoder = make_column_transformer(one_hot, remainder='passthrough', verbose_feature_names_out=False)
X = encoder.fit_transform(X).astype(float)
{test_line}features = encoder.get_feature_names_out(features)"""


def _list_parameters(settings: Settings, dataset: Dataset, for_sklearn: bool) -> dict[str, object]:
    """The four main ones and the seed, and any other that is not at its default."""
    params = make_forest_params(settings, dataset)
    max_features = params.max_features if settings.features else "sqrt"
    parameters = {
        "n_estimators": settings.trees,
        "max_depth": settings.depth,
        "bootstrap": settings.bootstrap,
        "max_features": max_features if settings.random_feature else None,
    }
    others = [
        ("max_samples", params.n_samples_bootstrap, settings.bootstrap and settings.sample < 100),
        ("min_samples_split", settings.min_split, settings.min_split > 2),
        ("min_samples_leaf", settings.min_leaf, settings.min_leaf > 1),
        ("max_leaf_nodes", settings.max_leaves, settings.max_leaves),
        ("ccp_alpha", settings.ccp_alpha, settings.ccp_alpha),
        (
            "class_weight",
            "balanced_subsample" if for_sklearn and settings.bootstrap else "balanced",
            params.class_weight,
        ),
        ("criterion", settings.criterion, dataset.classes and settings.criterion != "gini"),
        ("voting", "hard", not for_sklearn and dataset.classes and settings.vote == "majority"),
        ("oob_score", True, settings.bootstrap and for_sklearn),
        ("random_state", settings.forest_seed, True),
    ]
    return parameters | {name: value for name, value, needed in others if needed}


def _write_sklearn_notes(settings: Settings, dataset: Dataset) -> str:
    notes = ["scikit-learn draws other random numbers, so its scores differ a little from the page's."]
    if dataset.classes and settings.vote == "majority":
        notes.append("It has no majority vote: it always averages the trees' probabilities.")
    if dataset.classes and settings.class_weight == "balanced" and settings.bootstrap:
        notes.append("'balanced_subsample' keeps the plain bootstrap, as the page does. In version 1.9, 'balanced'")
        notes.append("draws a rare class so often that its rows are seldom out-of-bag.")
    if settings.bootstrap and settings.trees < 20:
        notes.append("With few trees its out-of-bag score is too low: it also counts rows that no tree left out.")
    return "".join(f"# {note}\n" for note in notes)


def _write_report(settings: Settings, dataset: Dataset, has_test_set: bool) -> str:
    metric = "accuracy" if dataset.classes else "R squared"
    return "\n".join(
        [
            f"print('Training {metric}:', model.score(X, y))",
            *([f"print('Out-of-bag {metric}:', model.oob_score_)"] if settings.bootstrap else []),
            *([f"print('Test {metric}:', model.score(X_test, y_test))"] if has_test_set else []),
            "for name, importance in zip(features, model.feature_importances_):",
            "    print(f'Importance of {name}: {importance:.3f}')",
        ]
    )


def _list_categorical_features(dataset: Dataset) -> list[int]:
    return [index for index, column in enumerate(dataset.features) if column.categories is not None]
