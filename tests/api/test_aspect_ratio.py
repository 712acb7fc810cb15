"""`keep_aspect`, which makes a circle round where both axes share a unit."""

import pytest

from tests.support.api import fetch_json

SIZE = {"trees": 1, "grid": 300, "grid_height": 500}


@pytest.mark.parametrize("dataset", ["moons", "spiral", "circles", "xor", "blobs", "diagonal", "hills"])
@pytest.mark.parametrize("zoom", ["", "0,1,0,3"])
def test_cells_are_square_within_the_same_bounds(dataset, zoom):
    released = fetch_json("forest", dataset=dataset, zoom=zoom, **SIZE)["grid"]
    fitted = fetch_json("forest", dataset=dataset, zoom=zoom, keep_aspect=1, **SIZE)["grid"]
    assert (released["width"], released["height"], released.get("aspect_ratio")) == (300, 500, None)
    left, right, bottom, top = fitted["frame"]
    assert fitted["frame"] == released["frame"]
    assert fitted["width"] == 300 or fitted["height"] == 500
    assert (right - left) / fitted["width"] == pytest.approx((top - bottom) / fitted["height"], rel=0.01)


@pytest.mark.parametrize(
    "settings",
    [{"dataset": "quadrants"}, {"dataset": "xsinx"}, {"dataset": "iris", "test_size": 20}, {"zoom": "0,1,0,100"}],
)
def test_other_plots_fill_the_requested_size(settings):
    assert "aspect_ratio" not in fetch_json("forest", keep_aspect=1, **SIZE, **settings)["grid"]
