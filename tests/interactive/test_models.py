"""`forest.show(X, y, model=fitted)`: the conversion, and the read-only API."""

import json
from urllib.error import HTTPError
from urllib.parse import parse_qs, urljoin, urlsplit
from urllib.request import urlopen

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    GradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import forest
from forest.api.dispatcher import HANDLERS
from forest.api.provided import ModelDispatcher, list_panels
from forest.interactive.models import convert_model
from forest.model.features import FeatureMatrix
from forest.model.tree import MISSING_THRESHOLD
from tests.support.api import decode_grid

RNG = np.random.default_rng(0)
X = RNG.normal(size=(150, 3))
TARGET = X[:, 0] + X[:, 2] ** 2 + RNG.normal(size=150) / 2
LABELS = np.array(["zebra", "ant", "NA"])[np.digitize(TARGET, [0, 1.5])]
X_MISSING = np.where((RNG.random(X.shape) < 0.1) | ((TARGET[:, None] > 2) & [False, True, False]), np.nan, X)
FRAME = pd.DataFrame(X, columns=["a", "b", "c"])
WEIGHTS = RNG.uniform(0.5, 3, 150)
MODELS = [
    DecisionTreeClassifier(),
    DecisionTreeClassifier(max_leaf_nodes=9, criterion="entropy", class_weight={"zebra": 5, "ant": 1, "NA": 0.3}),
    DecisionTreeClassifier(ccp_alpha=1.0),
    ExtraTreeClassifier(),
    DecisionTreeRegressor(max_depth=4),
    RandomForestClassifier(12),
    RandomForestClassifier(12, max_depth=3, class_weight="balanced"),
    RandomForestClassifier(12, max_depth=3, class_weight="balanced_subsample", max_samples=0.5),
    RandomForestRegressor(12, max_features=1, min_samples_leaf=3),
    ExtraTreesClassifier(12),
    ExtraTreesRegressor(12, bootstrap=True, max_depth=5),
]


def fit_model(model, X=X, **fit_parameters):
    y = LABELS if "Classifier" in type(model).__name__ else TARGET
    return clone(model).set_params(random_state=0).fit(X, y, **fit_parameters), y


def predict_outputs(model, X):
    return model.predict_proba(X) if hasattr(model, "classes_") else model.predict(X)[:, None]


def dispatch(provided_model, endpoint, **settings):
    status, body = ModelDispatcher(provided_model).dispatch(endpoint, {name: str(v) for name, v in settings.items()})
    return status, json.loads(body)


def make_threshold_probes(model):
    """Rows with one value on, or next to, a threshold or a float32 rounding boundary beside it."""
    rows = []
    for estimator in getattr(model, "estimators_", [model])[:3]:
        tree = estimator.tree_
        paths = estimator.decision_path(X.astype(np.float32)).toarray()
        for node in np.flatnonzero((tree.children_left >= 0) & np.isfinite(tree.threshold)):
            nearest = np.float32(tree.threshold[node])
            neighbors = np.nextafter(nearest, np.float32([-np.inf, np.inf])).astype(np.float64)
            values = np.array([tree.threshold[node], nearest, *(neighbors + nearest) / 2])
            values = np.concatenate([values, np.nextafter(values, -np.inf), np.nextafter(values, np.inf)])
            rows.append(np.tile(X[paths[:, node].argmax()], (len(values), 1)))
            rows[-1][:, tree.feature[node]] = values
    return np.concatenate([X, X_MISSING, *rows])


@pytest.mark.parametrize("data", [X, X_MISSING], ids=["complete", "missing"])
@pytest.mark.parametrize("unfitted", MODELS, ids=repr)
def test_predictions_and_importances_equal_the_models(unfitted, data):
    model, y = fit_model(unfitted, data)
    provided, probes = convert_model(model, data, y), make_threshold_probes(model)
    np.testing.assert_allclose(
        provided.forest.predict(FeatureMatrix(probes)), predict_outputs(model, probes), atol=1e-12
    )
    # With missing values, scikit-learn 1.6 can record leaves that its own routing of the training rows contradicts.
    assert provided.has_training_rows or (data is X_MISSING and sklearn.__version__.startswith("1.6."))
    assert provided.forest.training_score == pytest.approx(model.score(data, y))
    assert dispatch(provided, "importance")[1]["impurity"] == pytest.approx(model.feature_importances_)


def test_threshold_of_zero_is_displayed_as_zero():
    data, y = [[-1.0], [1.0]], ["a", "b"]
    provided = convert_model(DecisionTreeClassifier().fit(data, y), data, y)
    assert dispatch(provided, "flowchart")[1]["root"]["rule"] == "x1 ≤ 0?"


def test_split_of_missing_from_present_values_is_converted():
    data, y = np.array([[1.0], [2.0], [np.nan], [np.nan]]), ["present", "present", "absent", "absent"]
    provided = convert_model(DecisionTreeClassifier().fit(data, y), data, y)
    assert provided.forest.get_tree(0).threshold[0] == MISSING_THRESHOLD
    assert provided.forest.predict(FeatureMatrix(np.array([[np.nan], [1e30]]))).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("unfitted", [RandomForestClassifier(300), ExtraTreesRegressor(30, bootstrap=True)], ids=repr)
def test_out_of_bag_uses_the_models_bootstrap_samples(unfitted):
    model, y = fit_model(clone(unfitted).set_params(oob_score=True, max_samples=0.7))
    provided = convert_model(model, X, y)
    expected = model.oob_decision_function_ if provided.dataset.classes else model.oob_prediction_[:, None]
    np.testing.assert_allclose(provided.forest.oob_predictions, expected, atol=1e-12)
    last_counts = np.bincount(model.estimators_samples_[-1], minlength=150).tolist()
    assert dispatch(provided, "usage", tree=model.n_estimators)[1]["sample_counts"] == last_counts


def test_plot_equals_predict_proba_in_the_models_class_order():
    model, y = fit_model(RandomForestClassifier(12), X[:, :2])
    response = dispatch(convert_model(model, X[:, :2], y), "forest", grid=40)[1]
    left, right, bottom, top = response["grid"]["frame"]
    centers = (np.arange(40) + 0.5) / 40
    points = np.stack(np.meshgrid(left + centers * (right - left), bottom + centers * (top - bottom)), -1)
    assert response["classes"] == model.classes_.tolist()
    expected = model.predict_proba(points.reshape(-1, 2))
    np.testing.assert_allclose(decode_grid(response["grid"]).reshape(-1, 3), expected, atol=1e-6)


@pytest.mark.parametrize(
    "unfitted", [RandomForestClassifier(12), forest.RandomForestClassifier(12)], ids=["sklearn", "ours"]
)
def test_data_frame_columns_are_matched_by_name(unfitted):
    model, y = fit_model(unfitted, FRAME)
    for data in (FRAME[["c", "a", "b"]].assign(other="text"), X):
        provided = convert_model(model, data, y)
        assert [column.name for column in provided.dataset.features] == ["a", "b", "c"]
        assert provided.has_training_rows
    with pytest.raises(ValueError, match=r"lacks columns.*'b'"):
        convert_model(model, FRAME[["a", "c"]], y)


@pytest.mark.parametrize(
    "unfitted",
    [
        RandomForestClassifier(12),
        RandomForestRegressor(12),
        forest.RandomForestClassifier(12, voting="hard", max_depth=3),
    ],
    ids=["classifier", "regressor", "ours"],
)
@pytest.mark.parametrize("change", ["subset", "superset", "shuffled", "other X", "other y"])
def test_other_rows_have_no_out_of_bag_or_sample_views(unfitted, change):
    model, y = fit_model(unfitted)
    data, y = {
        "subset": (X[:40], y[:40]),
        "superset": (np.tile(X, (2, 1)), np.tile(y, 2)),
        "shuffled": (X[::-1], y[::-1]),
        "other X": (X + 0.3, y),
        "other y": (X, y[::-1]),
    }[change]
    provided = convert_model(model, data, y)
    np.testing.assert_allclose(provided.forest.training_predictions, predict_outputs(model, data), atol=1e-12)
    assert dispatch(provided, "forest")[1]["oob_scored"] == 0
    assert dispatch(provided, "flowchart")[1]["root"]["sample_count"] == 150  # the model's draws, not these rows
    assert dispatch(provided, "spot", point=1)[1]["weighted_row_count"] == 0
    assert list_panels(provided).keys().isdisjoint({"usage", "curve", "cut", "diversity", "sample"})


@pytest.mark.parametrize(
    ("unfitted", "fit_parameters", "has_weights"),
    [
        (RandomForestRegressor(5, max_depth=3), {}, True),
        (DecisionTreeRegressor(max_depth=3), {"sample_weight": WEIGHTS}, False),
        (RandomForestRegressor(5, max_depth=3, criterion="absolute_error"), {}, False),
        (DecisionTreeRegressor(max_depth=4, monotonic_cst=[1, 1, 0]), {}, False),
    ],
)
def test_row_weights_are_shown_only_if_they_give_the_prediction(unfitted, fit_parameters, has_weights):
    model, y = fit_model(unfitted, **fit_parameters)
    provided = convert_model(model, X, y)
    spot, labels = dispatch(provided, "spot", point=7)[1], dispatch(provided, "forest")[1]["data"]["marks"]["label"]
    assert provided.has_training_rows
    assert spot["prediction"] == pytest.approx(model.predict(X[[6]]))
    assert np.dot(spot["marker_weights"], labels) == pytest.approx(spot["y_pred"] if has_weights else 0)


def test_own_model_keeps_its_categories_and_split_search():
    frame = FRAME.assign(kind=np.where(TARGET > 1, "high", "low"))
    model, y = fit_model(forest.RandomForestClassifier(12), frame)
    provided = convert_model(model, frame, y)
    assert dispatch(provided, "forest")[1]["oob_accuracy"] == model.oob_score_
    assert dispatch(provided, "cut")[1]["searches"]
    frame.loc[:20, "kind"] = "new"
    provided = convert_model(model, frame, y)
    np.testing.assert_allclose(provided.forest.training_predictions, model.predict_proba(frame))
    assert dispatch(provided, "forest", x=4)[1]["data"]["x"]["categories"] == ["high", "low", "(not seen in fit)"]


@pytest.mark.parametrize("row_count", [150, 30], ids=["training rows", "other rows"])
@pytest.mark.parametrize("unfitted", [*MODELS, forest.RandomForestRegressor(12, max_leaf_nodes=5)], ids=repr)
def test_each_endpoint_answers_or_refuses(unfitted, row_count):
    model, y = fit_model(unfitted, X_MISSING)
    provided = convert_model(model, X_MISSING[:row_count], y[:row_count])
    offered = {"forest", "probe"}.union(*list_panels(provided).values())
    assert offered <= HANDLERS.keys()
    assert offered.isdisjoint({"fold", "refit", "rival", "script", "preview", "sweep", "step", "manual", "goal"})
    for endpoint in HANDLERS:
        status, body = dispatch(provided, endpoint, point=3, tree=2, node="ry", grid=16)
        assert status == 200 if endpoint in offered else "is not available" in body["error"], (endpoint, body)


def test_server_refuses_settings_and_bodies_that_would_change_the_model():
    model, y = fit_model(ExtraTreesClassifier(5))
    address = forest.show(X, y, model=model, panels="scores,trees").address
    assert "cut" not in parse_qs(urlsplit(address).query)["panels"][0].split(",")
    with urlopen(urljoin(address, "api/forest?x=2&y=1")) as response:
        assert json.load(response)["data"]["x"]["name"] == "x2"
    for query, body in (("trees=3", None), ("dataset=iris", None), ("useless=1", None), ("", b"a,b\n1,2")):
        with pytest.raises(HTTPError, match="400") as error:
            urlopen(urljoin(address, f"api/forest?{query}"), body)
        with error.value:
            assert "read-only" in json.load(error.value)["error"]


class ShiftedForest(RandomForestRegressor):
    def predict(self, X):
        return super().predict(X) + 1


TREE = DecisionTreeClassifier().fit(X, LABELS)


@pytest.mark.parametrize(
    ("model", "data", "settings", "message"),
    [
        (RandomForestClassifier(), (X, LABELS), {}, "not fitted"),
        (DecisionTreeRegressor(), (X, TARGET), {}, "not fitted"),
        (forest.RandomForestClassifier(), (X, LABELS), {}, "not fitted"),
        (RandomForestClassifier, (X, LABELS), {}, "fitted instance"),
        ("model.pkl", (X, LABELS), {}, "got str"),
        (GradientBoostingClassifier(n_estimators=2).fit(X, LABELS), (X, LABELS), {}, "got GradientBoostingClassifier"),
        (make_pipeline(DecisionTreeClassifier()).fit(X, LABELS), (X, LABELS), {}, "last step"),
        (DecisionTreeRegressor().fit(X, X[:, :2]), (X, X[:, :2]), {}, "2 outputs"),
        (ShiftedForest(2).fit(X, TARGET), (X, TARGET), {}, "not the mean of its trees"),
        (DecisionTreeRegressor().fit(X, TARGET), (X, LABELS), {}, "must contain numbers"),
        (TREE, (), {}, "needs X and y"),
        (TREE, (X[:, :2], LABELS), {}, "X has 2 features"),
        (TREE, (FRAME[["a"]], LABELS), {}, "X has 1 features"),
        (TREE, (X, ["other"] * 150), {}, "not one of the model's classes"),
        (TREE, (X, LABELS), {"depth": 3}, "read-only, so depth cannot be set"),
        (TREE, (X, LABELS), {"panels": "compare"}, "panel compare is not available"),
    ],
)
def test_invalid_arguments_raise_value_error(model, data, settings, message):
    with pytest.raises(ValueError, match=message):
        forest.show(*data, model=model, **settings)
