"""A conventional implementation to measure against: Flask, scikit-learn, JSON and a Plotly heatmap."""

from pathlib import Path

import numpy as np
import plotly
from flask import Flask, request, send_file
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier

app = Flask(__name__)
app.add_url_rule("/", "page", lambda: send_file(Path(__file__).with_name("index.html")))
app.add_url_rule("/plotly.js", "plotly", lambda: send_file(Path(plotly.__file__).parent / "package_data/plotly.min.js"))


@app.get("/api/forest")
def get_forest():
    query = request.args
    X, y = make_moons(200, noise=query.get("noise", 0.3, float), random_state=query.get("seed", 0, int))
    trees, depth = query.get("trees", 60, int), query.get("depth", 12, int)
    model = RandomForestClassifier(trees, max_depth=depth, oob_score=True, random_state=0).fit(X, y)
    xs, ys = (np.linspace(column.min() - 0.3, column.max() + 0.3, 256) for column in X.T)
    grid = model.predict_proba(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))[:, 1].reshape(256, 256)
    arrays = {"xs": xs, "ys": ys, "grid": grid.round(3), "x": X[:, 0], "y": X[:, 1], "label": y}
    scores = {"training_accuracy": model.score(X, y), "oob_accuracy": model.oob_score_}
    return {name: array.tolist() for name, array in arrays.items()} | scores
