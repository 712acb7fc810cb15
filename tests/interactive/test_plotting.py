import base64
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn import compose, ensemble, pipeline, preprocessing, svm

import forest
from forest import RandomForestClassifier, RandomForestRegressor
from forest.rendering.palette import COLORS

RNG = np.random.default_rng(0)
X = RNG.uniform([0, 100], [1, 900], (200, 2))
CORNER = np.where((X[:, 0] > 0.6) & (X[:, 1] > 600), "in", "out")


def get_color_at(figure, x, y):
    (image,) = figure.layout.images
    pixels = Image.open(io.BytesIO(base64.b64decode(image.source.partition(",")[2]))).convert("RGBA")
    position = ((x - image.x) / image.sizex * pixels.width, (image.y - y) / image.sizey * pixels.height)
    return "#" + bytes(pixels.getpixel(tuple(map(int, position)))[:3]).hex()


def test_import_loads_no_optional_library():
    code = "import forest, sys; print(*{'flask', 'plotly', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize("table", [X, X.tolist(), pd.DataFrame(X, columns=["a", "b"])], ids=["array", "list", "frame"])
def test_regions_and_points_have_same_colors(table):
    figure = forest.plot(RandomForestClassifier().fit(table, CORNER), table, CORNER)
    inside, outside = figure.data
    assert (inside.name, outside.name) == ("in", "out")
    assert list(inside.x) == list(X[CORNER == "in", 0])
    assert get_color_at(figure, 0.9, 800) == inside.marker.color == COLORS[0]
    assert get_color_at(figure, 0.9, 200) == get_color_at(figure, 0.1, 800) == outside.marker.color == COLORS[1]


@pytest.mark.parametrize("model", [ensemble.RandomForestClassifier(10, random_state=0), svm.SVC(C=100)])
def test_sklearn_model_is_plotted(model):
    table = pd.DataFrame(X / [1, 1000], columns=["a", "b"])
    figure = forest.plot(model.fit(table, CORNER), table, CORNER)
    assert [get_color_at(figure, 0.9, y) for y in (0.8, 0.2)] == list(COLORS[:2])


def test_classes_keep_colors_when_one_is_absent():
    model, rows = RandomForestClassifier().fit(X, CORNER), CORNER == "out"
    figure = forest.plot(model, X[rows], CORNER[rows])
    assert [(len(trace.x), trace.marker.color) for trace in figure.data] == [(0, COLORS[0]), (rows.sum(), COLORS[1])]


def test_regression_on_one_feature_plots_curve():
    model = RandomForestRegressor().fit(X[:, :1], X[:, 0] ** 2)
    _, curve = forest.plot(model, X[:, :1], X[:, 0] ** 2).data
    assert curve.y == pytest.approx(model.predict(curve.x[:, None]))


def test_regression_on_two_features_uses_diverging_colors():
    figure = forest.plot(RandomForestRegressor().fit(X, X[:, 1]), X, X[:, 1])
    assert [get_color_at(figure, 0.5, y) for y in (150, 850)] == list(COLORS[:2])
    assert list(figure.data[0].marker.color) == list(X[:, 1])


def test_classification_on_one_feature_puts_classes_on_y_axis():
    y = X[:, 0] > 0.5
    figure = forest.plot(RandomForestClassifier().fit(X[:, :1], y), X[:, :1], y)
    assert figure.layout.yaxis.ticktext == ("False", "True")
    assert [get_color_at(figure, x, 0.5) for x in (0.1, 0.9)] == list(COLORS[:2])


def test_more_features_give_slice_on_inferred_or_given_axes():
    table = pd.DataFrame({"noise": RNG.random(200), "a": X[:, 0], "kind": ["p", "q"] * 100, "b": X[:, 1]})
    table.loc[3, "a"] = np.nan
    model = RandomForestClassifier().fit(table, CORNER)
    layout = forest.plot(model, table, CORNER).layout
    assert {layout.xaxis.title.text, layout.yaxis.title.text} == {"a", "b"}
    assert "slice" in layout.title.text
    layout = forest.plot(model, table, CORNER, axes=("kind", 0)).layout
    assert (layout.xaxis.ticktext, layout.yaxis.title.text) == (("p", "q"), "noise")


def test_eleven_classes_have_distinct_styles():
    y = np.arange(200) % 11
    traces = forest.plot(RandomForestClassifier(5).fit(X, y), X, y).data
    assert len({trace.marker.color for trace in traces}) == len({trace.marker.symbol for trace in traces}) == 11


@pytest.mark.parametrize(
    ("y", "axes", "message"),
    [
        (CORNER[:5], None, "one label per sample"),
        (["other"] * 200, None, "not one of the model's classes"),
        ([None, *CORNER[1:]], None, "missing"),
        (CORNER, (0, 0), "different columns"),
        (CORNER, ("x1", "age"), "x1.*x2"),
    ],
)
def test_invalid_input_raises_named_error(y, axes, message):
    with pytest.raises(ValueError, match=message):
        forest.plot(RandomForestClassifier(3).fit(X, CORNER), X, y, axes=axes)


def test_unfitted_model_raises_error():
    with pytest.raises(ValueError, match="not fitted"):
        forest.plot(RandomForestClassifier(), X, CORNER)


@pytest.mark.parametrize("dtype", ["category", "int64", "float64", "str"])
@pytest.mark.parametrize("axes", [("size", "x"), ("x", "z")])
def test_pipeline_receives_the_types_it_was_fitted_on(dtype, axes):
    sizes = np.resize([10, 20, 30], 200)
    frame = pd.DataFrame({"size": pd.Series(sizes).astype(dtype), "x": X[:, 0], "z": X[:, 1]})
    y = (sizes == 20) ^ (X[:, 0] > 0.5)
    encoder = compose.make_column_transformer((preprocessing.OneHotEncoder(), ["size"]), remainder="passthrough")
    model = pipeline.make_pipeline(encoder, ensemble.RandomForestClassifier(20, random_state=0)).fit(frame, y)
    figure = forest.plot(model, frame, y, axes=axes)
    if axes[0] == "size":
        positions = [0, 1, 2] if dtype == "category" else [10, 20, 30]
        assert [get_color_at(figure, x, 0.1) for x in positions] == [COLORS[0], COLORS[1], COLORS[0]]
    else:
        assert {get_color_at(figure, x, 500) for x in (0.1, 0.9)} == set(COLORS[:2])
