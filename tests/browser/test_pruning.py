import pytest

from tests.support.browser import wait_until_idle


def open_slider(visit, query, name):
    page = visit(query)
    page.click("#more summary")
    return page, page.locator(f"input[type=range][name={name}]")


def test_max_leaves_slider_runs_from_two_to_no_limit(visit):
    page, slider = open_slider(visit, "trees=1", "max_leaves")
    slider.press("Home")
    assert page.input_value("#max_leaves") == "2"
    for _ in range(4):
        slider.press("ArrowRight")
    assert page.input_value("#max_leaves") == "3"
    slider.press("End")
    wait_until_idle(page)
    assert page.input_value("#max_leaves") == ""
    assert "max_leaves" not in page.url


@pytest.mark.parametrize(("dataset", "low", "high"), [("moons", 0.5, 0.5), ("xsinx", 8, 20)])
def test_ccp_alpha_slider_runs_from_zero_to_root_impurity(visit, dataset, low, high):
    page, slider = open_slider(visit, f"dataset={dataset}", "ccp_alpha")
    slider.press("End")
    assert low <= float(page.input_value("#ccp_alpha")) <= high
    slider.press("Home")
    assert page.input_value("#ccp_alpha") == "0"
