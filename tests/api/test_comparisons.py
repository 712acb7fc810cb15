import numpy as np
import pytest
from sklearn import ensemble, linear_model, model_selection, neighbors, pipeline, preprocessing, svm, tree

from forest import RandomForestClassifier, load_data
from forest.training import baselines
from forest.training.evaluation import FOLD_COUNT, split_fold
from tests.support.api import create_context, dispatcher, fetch_json


def make_table(is_regression):
    """Continuous features, so that no two distances or splits tie. The first feature identifies its row."""
    X = np.random.default_rng(0).normal(size=(120, 3)).round(4) * [1, 10, 1]
    y = (X[:, 0] * X[:, 2] + X[:, 1] / 20).round(4)
    y = y if is_regression else (y > 0).astype(int)
    lines = ["a,b,c,label", *(",".join(map(str, [*row, label])) for row, label in zip(X, y, strict=True))]
    return X, y, {"content": "\n".join(lines).encode(), "dataset": "file", "label": 4, "trees": 8}


def list_folds(X, settings):
    """The page's folds, as scikit-learn's (training, test) indices."""
    query = {name: str(value) for name, value in settings.items() if name != "content"}
    dataset = dispatcher.create_context(query, settings["content"]).dataset
    return [
        tuple(np.flatnonzero(np.isin(X[:, 0], part.matrix[:, 0])) for part in split_fold(dataset, fold))
        for fold in range(FOLD_COUNT)
    ]


def standardize(model):
    return pipeline.make_pipeline(preprocessing.StandardScaler(), model)


def make_boosting(round_count, estimator=ensemble.HistGradientBoostingClassifier):
    return estimator(max_iter=round_count, early_stopping=False, min_samples_leaf=5)


@pytest.mark.parametrize(
    ("rival", "model", "is_regression"),
    [
        ("forest", RandomForestClassifier(n_estimators=8, max_depth=2, min_samples_leaf=9, random_state=0), False),
        ("tree", tree.DecisionTreeRegressor(max_depth=2, min_samples_leaf=9), True),
        ("line", linear_model.LinearRegression(), True),
        ("knn", neighbors.KNeighborsClassifier(), False),
        ("knn_scaled", standardize(neighbors.KNeighborsRegressor()), True),
        ("svm", standardize(svm.SVC(C=10, gamma=2 / 3)), False),
        ("boosting", standardize(make_boosting(100)), False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_fold_scores_match_cross_val_score(rival, model, is_regression):
    X, y, settings = make_table(is_regression)
    expected = model_selection.cross_val_score(model, X, y, cv=list_folds(X, settings))
    scores = [
        fetch_json("fold", **settings, rival=rival, page=page, depth=2, min_leaf=9)["score"]
        for page in range(FOLD_COUNT)
    ]
    assert scores == pytest.approx(expected, abs=1e-6)


def test_folds_leave_the_test_set_out():
    folds = [fetch_json("fold", dataset="iris", test_size=20, rival="knn", page=page) for page in range(FOLD_COUNT)]
    assert sum(fold["row_count"] for fold in folds) == 120


@pytest.mark.parametrize("is_regression", [False, True])
def test_boosting_rounds_match_separate_fits(is_regression):
    X, y, settings = make_table(is_regression)
    training, test = list_folds(X, settings)[2]
    response = fetch_json("rounds", **settings, rival="boosting", page=2)
    scores = response["scores"]
    assert (response["fold_count"], scores["stages"]) == (FOLD_COUNT, list(range(1, 9)))
    estimator = ensemble.HistGradientBoostingRegressor if is_regression else ensemble.HistGradientBoostingClassifier
    for round_count in (1, 3, 8):
        model = standardize(make_boosting(round_count, estimator)).fit(X[training], y[training])
        for name, rows in (("training", training), ("test", test)):
            assert scores[name][round_count - 1] == pytest.approx(model.score(X[rows], y[rows]), abs=1e-6)


def test_forest_rounds_match_smaller_forests():
    scores = fetch_json("rounds", trees=9)["scores"]
    X, y, *_ = load_data()
    for tree_count in (1, 4, 9):
        model = RandomForestClassifier(n_estimators=tree_count, max_depth=12, random_state=0).fit(X, y)
        assert scores["training"][tree_count - 1] == model.score(X, y)
        assert scores["test"][tree_count - 1] == create_context(trees=tree_count).test_score
    table = {"dataset": "penguins", "trees": 9, "page": 3}
    assert fetch_json("rounds", **table)["scores"]["test"][-1] == fetch_json("fold", **table)["score"]


def test_boosting_stops_at_the_affordable_round(monkeypatch):
    monkeypatch.setattr(baselines, "_MAX_BOOSTING_COST", 3_000_000)
    folds = [fetch_json("rounds", dataset="penguins", rival="boosting", page=page)["scores"] for page in (0, 4)]
    assert folds[0]["stages"] == folds[1]["stages"] == [1, 2, 3, 4]


def test_boosting_without_sklearn_is_reported(monkeypatch):
    monkeypatch.setattr(baselines, "find_spec", lambda name: None)
    assert fetch_json("rounds", rival="boosting")["scores"] is None
    status, body = dispatcher.dispatch("fold", {"rival": "boosting"})
    assert (status, b"needs scikit-learn" in body) == (400, True)
