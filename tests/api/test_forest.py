import numpy as np
import pytest

from forest.rendering.palette import COLORS
from tests.support.api import decode_grid, decode_image, fetch_json


def list_cell_centers(grid):
    left, right, bottom, top = grid["frame"]
    xs = np.linspace(left, right, 2 * grid["width"] + 1)[1::2]
    ys = np.linspace(bottom, top, 2 * grid["height"] + 1)[1::2]
    return [[x, y] for y in ys for x in xs]


def test_scores_match_reference(make_reference, settings):
    forest, response = make_reference(**settings), fetch_json("forest", **settings)
    tree_predictions, metric = forest.predict_per_tree(forest.X), "accuracy" if forest.classes else "r2"
    assert response[f"training_{metric}"] == pytest.approx(
        forest.compute_score(tree_predictions.mean(axis=0), forest.y)
    )
    assert response[f"oob_{metric}"] == pytest.approx(forest.compute_oob_score(tree_predictions))
    assert response["oob_scored"] == (forest.sample_counts == 0).any(axis=0).sum()


@pytest.mark.parametrize("zoom", ["", "-0.1,0.2,-40,900"])
def test_grid_and_image_show_prediction_at_cell_centers(make_reference, zoom):
    settings = {"dataset": "quadrants", "noise": 0.2, "points": 150, "trees": 5, "zoom": zoom}
    response = fetch_json("forest", grid=23, grid_height=17, **settings)
    grid = response["grid"]
    expected = make_reference(**settings).predict_per_tree(list_cell_centers(grid)).mean(axis=0).reshape(17, 23, 4)
    assert decode_grid(grid) == pytest.approx(expected, abs=1e-6)
    assert response["sure_share"] == pytest.approx((expected.max(axis=-1) > 0.95).mean())

    image, y_pred = decode_image(grid["image"])[::-1], expected.round(9).argmax(axis=-1)
    is_boundary = np.zeros(y_pred.shape, bool)
    is_boundary[1:] |= y_pred[1:] != y_pred[:-1]
    is_boundary[:, 1:] |= y_pred[:, 1:] != y_pred[:, :-1]
    colors = np.array([list(bytes.fromhex(color[1:])) for color in COLORS])
    assert np.array_equal((image[..., :3] == colors[y_pred]).all(axis=-1), ~is_boundary)
    margin = np.diff(np.sort(expected)[..., -2:])[..., 0]
    assert np.corrcoef(image[..., 3][~is_boundary], margin[~is_boundary])[0, 1] > 0.999


def test_slice_passes_through_reference_row(make_reference):
    settings = {"dataset": "iris", "trees": 5, "row": 120}
    response, forest = fetch_json("forest", grid=9, **settings), make_reference(**settings)
    points = np.tile(forest.X[119], (81, 1))
    points[:, 2:] = list_cell_centers(response["grid"])
    assert response["slice_row"] == 120
    assert decode_grid(response["grid"]).reshape(81, 3) == pytest.approx(
        forest.predict_per_tree(points).mean(axis=0), abs=1e-6
    )


def test_mistakes_agree_with_scores():
    response = fetch_json("forest", depth=3, trees=3)
    assert len(response["mistakes"]["training"]) == round(200 * (1 - response["training_accuracy"]))
    assert len(response["mistakes"]["oob"]) == round(response["oob_scored"] * (1 - response["oob_accuracy"]))


def test_coincident_rows_share_marker():
    data = fetch_json("forest", dataset="mushrooms", trees=1)["data"]
    assert sum(data["marks"]["count"]) == 8124
    assert len(data["marks"]["count"]) < 40


@pytest.mark.parametrize("rows", ["0.01,0.02\n0.25,0.2", "20,30000\n60,90000"])
def test_bounds_padding_is_proportional(rows):
    content = "x,y,label\n" + "\n".join(f"{row},{label}" for row, label in zip(rows.split(), "ab", strict=True))
    data = fetch_json("forest", content.encode(), dataset="file", label=3, columns="1,2", x=1, y=2)["data"]
    for (low, high), axis in zip(np.reshape(data["frame"], (2, 2)), "xy", strict=True):
        assert (high - low) / np.ptp(data["marks"][axis]) == pytest.approx(1.1)


def test_regression_is_constant_beyond_its_data():
    grid = fetch_json("forest", dataset="xsinx", zoom="10,30,-30,30", grid=40, grid_height=1)["grid"]
    assert np.ptp(decode_grid(grid)) == 0


@pytest.mark.parametrize("dataset", ["penguins", "mushrooms"])
def test_default_slice_classifies_most_points_correctly(dataset):
    response = fetch_json("forest", dataset=dataset, grid=90)
    (left, right, bottom, top), markers = response["grid"]["frame"], response["data"]["marks"]
    column = ((np.array(markers["x"]) - left) / (right - left) * 90).astype(int)
    row = ((np.array(markers["y"]) - bottom) / (top - bottom) * 90).astype(int)
    assert (
        np.average(
            decode_grid(response["grid"])[row, column].argmax(axis=-1) == markers["label"], weights=markers["count"]
        )
        > 0.85
    )
    assert fetch_json("forest", dataset=dataset, trees=3, grid=1)["slice_row"] == response["slice_row"]


def test_response_does_not_depend_on_cache():
    moves = [(5, 3), (6, 3), (40, 3), (7, 9), (300, 2), (7, 30), (1, 1)]
    responses = [fetch_json("forest", trees=trees, depth=depth, seed=71, grid=40) for trees, depth in moves]
    for (trees, depth), response in zip(moves, responses, strict=True):
        # A setting that moons ignore makes it miss the cache.
        assert fetch_json("forest", trees=trees, depth=depth, seed=71, grid=40, label=trees % 199 + depth) == response


def test_slice_passes_through_custom_sample():
    case = {"dataset": "penguins", "case": "0,47,15,200,5500,1,2008"}
    grid = fetch_json("forest", zoom="46,48,199,201", grid=1, **case)["grid"]
    assert decode_grid(grid)[0, 0] == pytest.approx(fetch_json("spot", **case)["prediction"], abs=1e-6)


@pytest.mark.parametrize("labels", [(1e12 + 0.5, 1e12 + 1.5), (1e140, 3e140)])
def test_regression_grid_distinguishes_large_targets(labels):
    content = "x,height\n" + "".join(f"{row / 7},{labels[row >= 10]!r}\n" for row in range(20))
    response = fetch_json("forest", content.encode(), dataset="file", task="regression", bootstrap=0, trees=2)
    assert decode_grid(response["grid"])[0, [0, -1], 0] == pytest.approx(labels, rel=1e-14)
