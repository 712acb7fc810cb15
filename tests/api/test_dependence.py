import numpy as np
import pytest
from sklearn.inspection import partial_dependence

from forest import RandomForestClassifier, RandomForestRegressor, load_data
from forest.data.projection import compute_cell_centers
from forest.model.features import FeatureMatrix
from forest.model.rng import subsample_indices
from forest.settings import MAX_TREES
from forest.training.dependence import MAX_AVERAGED_ROWS
from tests.support.api import create_context, decode_grid, fetch_json

# Penguins have categories (columns 2 and 7) and missing values.
TABLES = [
    {"dataset": "penguins"},
    {"dataset": "penguins", "x": 2, "y": 3, "vote": "majority"},
    {"dataset": "penguins", "x": 4, "y": 7, "label": 6, "test_size": 30},
    {"dataset": "penguins", "x": 2, "y": 7, "max_leaves": 6},
    {"dataset": "mushrooms", "trees": 18, "depth": 5},  # several batches, and a sample of the rows
    {"dataset": "xsinx", "useless": 1},
]


def predict_with_values(context, rows, values_by_feature):
    """The definition: overwrite the features in every row, and predict."""
    rows = rows.copy()
    for feature, value in values_by_feature.items():
        rows[:, feature] = value
    return context.forest.predict(FeatureMatrix(rows, context.forest.X.is_categorical))


def get_averaged_rows(context):
    return context.dataset.matrix[subsample_indices(context.dataset.row_count, MAX_AVERAGED_ROWS)]


@pytest.mark.parametrize(
    ("data", "estimator", "output"),
    [({"dataset": "iris"}, RandomForestClassifier, 2), ({"dataset": "friedman"}, RandomForestRegressor, 0)],
)
def test_curves_and_background_match_sklearn(data, estimator, output):
    pytest.importorskip("sklearn", "1.7", "partial_dependence has no custom_values")
    X, y, *_ = load_data(**data)
    model = estimator(n_estimators=8, max_depth=12, max_features="sqrt", random_state=0).fit(X, y)
    response = fetch_json("dependence", **data, trees=8, dependence=3, dependence_class=output + 1)
    expected = partial_dependence(model, X, [2], custom_values={2: response["xs"]}, method="brute", kind="both")
    assert response["average"] == pytest.approx(expected["average"][output])
    assert len(response["curves"]) == 30
    for curve in response["curves"]:
        assert curve["ys"] == pytest.approx(expected["individual"][output, curve["row"] - 1])

    grid = fetch_json("forest", **data, trees=8, background="dependence", grid=7, grid_height=5)["grid"]
    axes = create_context(**data).projection.axes
    lines = compute_cell_centers(*grid["frame"][:2], 7), compute_cell_centers(*grid["frame"][2:], 5)
    expected = partial_dependence(model, X, axes, custom_values=dict(zip(axes, lines, strict=True)), method="brute")
    np.testing.assert_allclose(decode_grid(grid), expected["average"].T, atol=1e-6)


@pytest.mark.parametrize("settings", TABLES, ids=str)
def test_background_and_tooltip_match_definition(settings):
    settings = {"trees": 6, "background": "dependence", **settings}
    context, response = create_context(**settings), fetch_json("forest", **settings, grid=11, grid_height=6)
    rows, axes = get_averaged_rows(context), context.projection.axes
    points = context.make_grid(11, 6).list_points()
    expected = [
        predict_with_values(context, rows, {axis: point[axis] for axis in axes}).mean(axis=0) for point in points
    ]
    np.testing.assert_allclose(decode_grid(response["grid"]).reshape(len(points), -1), expected, atol=1e-6)
    assert response["dependence_rows"] == len(rows)
    spot = f"{points[5, axes[0]]},{points[5, axes[-1]]}"
    assert fetch_json("probe", **settings, spot=spot)["prediction"] == pytest.approx(expected[5])


@pytest.mark.parametrize("feature", range(7))
def test_curves_match_definition_with_categories_and_missing_values(feature):
    settings = {"dataset": "penguins", "trees": 6, "test_size": 20, "dependence": feature + 1}
    context = create_context(**settings)
    test_row = int(context.data.holdout.test_rows[0]) + 1
    response = fetch_json("dependence", **settings, point=test_row)
    all_rows = context.data.all_rows.dataset.matrix
    expected = np.array([predict_with_values(context, all_rows, {feature: x})[:, 0] for x in response["xs"]]).T
    assert response["average"] == pytest.approx(expected[context.data.training_rows].mean(axis=0))
    assert response["selected_curve"]["row"] == test_row
    for curve in [*response["curves"], response["selected_curve"]]:
        assert curve["ys"] == pytest.approx(expected[curve["row"] - 1])


def test_largest_forest_does_not_overflow():
    settings = {"trees": MAX_TREES, "depth": 1, "points": 1100, "useless": 1, "background": "dependence", "grid": 4}
    content = "\n".join(["a,b,c,kind", *(f"{n % 7},{n % 5},{n % 3},{'xy'[n == 0]}" for n in range(1100))]).encode()
    values = decode_grid(fetch_json("forest", content, dataset="file", label=4, **settings)["grid"])
    assert 0.99 < values[..., 0].min() <= values[..., 0].max() <= 1


def test_background_is_unchanged_where_the_plot_is_no_slice():
    assert fetch_json("forest", background="dependence", grid=20) == fetch_json("forest", grid=20)


def test_only_the_most_frequent_categories_are_charted():
    rows = [f"c{n % 25 if n < 100 else 5 + n % 20:02},{n % 7},{'xy'[n % 2]}" for n in range(400)]
    content = "\n".join(["city,size,kind", *rows]).encode()
    response = fetch_json("dependence", content, dataset="file", label=3, dependence=1, trees=3)
    assert (response["axis"]["categories"], response["category_count"]) == ([f"c{n:02}" for n in range(5, 25)], 25)
