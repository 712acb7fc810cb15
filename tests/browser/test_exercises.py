"""The four core exercises, performed through the page."""

import io
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import wait_until_idle


def set_slider(page, label, value):
    page.get_by_label(label, exact=True).fill(str(value))
    return wait_until_idle(page)


def parse_percent(text):
    return float(re.search(r"([\d.]+)%", text).group(1))


def get_test_accuracy(page):
    return parse_percent(page.locator("#curve .key span", has_text="test set").inner_text())


def get_plot_pixels(page):
    return np.asarray(Image.open(io.BytesIO(page.locator("#markers").screenshot())).convert("RGB"), int)


def get_pale_fraction(page):
    return (get_plot_pixels(page).min(axis=-1) > 180).mean()


def test_more_trees_raise_test_accuracy_and_soften_boundary(visit):
    page = visit()
    set_slider(page, "Number of trees", 1)
    single_tree_accuracy, single_tree_pale_fraction = get_test_accuracy(page), get_pale_fraction(page)
    set_slider(page, "Number of trees", 60)
    assert get_test_accuracy(page) > single_tree_accuracy + 3
    assert get_pale_fraction(page) > single_tree_pale_fraction + 0.1


def test_oob_accuracy_approximates_test_accuracy(visit):
    page = visit()
    expect(page.get_by_label("Training accuracy")).to_have_text("100%")
    expect(page.get_by_text("200 of 200 scored")).to_be_visible()
    oob_accuracy = parse_percent(page.get_by_label("Out-of-bag accuracy").inner_text())
    assert oob_accuracy < 95
    assert abs(oob_accuracy - get_test_accuracy(page)) < 4


def test_disabling_bootstrap_increases_confident_area(visit):
    page = visit("tab=votes")
    figure = page.locator(".figures p", has_text="sure").locator("b")
    confident_percent, pale_fraction = parse_percent(figure.inner_text()), get_pale_fraction(page)
    page.get_by_label("Bootstrap samples").uncheck()
    assert wait_until_idle(page)["oob_accuracy"] is None
    assert parse_percent(figure.inner_text()) > confident_percent + 8
    assert get_pale_fraction(page) < pale_fraction
    expect(page.get_by_text("Bootstrap is off, so no row is left out.")).to_be_visible()


def test_forest_outperforms_single_deep_tree_on_spiral(visit):
    page = visit()
    page.get_by_role("radio", name="Spiral").check()
    assert set_slider(page, "Number of trees", 1)["settings"]["depth"] == 12
    single_tree_accuracy = get_test_accuracy(page)
    set_slider(page, "Number of trees", 60)
    assert get_test_accuracy(page) > max(single_tree_accuracy + 6, 91)
