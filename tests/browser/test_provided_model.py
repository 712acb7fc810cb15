"""The page of `forest.show(X, y, model=fitted)`."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import forest
from tests.support.browser import wait_until_idle

RNG = np.random.default_rng(2)
X = RNG.normal(size=(120, 3))
TARGET = X[:, 0] + X[:, 2] ** 2 + RNG.normal(size=120) / 2
LABELS = np.where(TARGET > 1, "high", "low")
FOREST = RandomForestClassifier(25, oob_score=True, random_state=0).fit(X, LABELS)


def read_every_tab(page):
    """The page's visible text with each tab open. No panel may show an error."""
    texts = []
    for tab in page.get_by_role("tab").all():
        tab.click()
        wait_until_idle(page)
        expect(page.locator("[data-error]")).to_have_count(0)
        texts.append(page.locator("body").inner_text())
    return "\n".join(texts)


def test_forest_is_read_only_with_its_own_scores(new_page):
    page = new_page()
    page.goto(forest.show(X, LABELS, model=FOREST, embed=False, point=3, tree=2).address)
    assert wait_until_idle(page)["oob_accuracy"] == FOREST.oob_score_
    expect(page.get_by_role("tab")).to_have_text(["Score", "Trees", "Votes", "Features"])
    expect(page.locator("#controls :is(input, select, button):visible")).to_have_count(2)
    expect(page.locator("#top :is(a, button):visible")).to_have_count(2)  # Reset and the theme
    text = read_every_tab(page)
    assert "Your RandomForestClassifier, 25 trees" in text
    assert f"drew {len(set(FOREST.estimators_samples_[1]))} of 120 rows" in text
    expect(page.locator("[name=useless]")).to_be_hidden()

    page.locator("#axis-x").select_option("2")
    assert wait_until_idle(page)["settings"]["x"] == 2
    page.locator("#reset").click()
    page.reload()
    assert wait_until_idle(page)["oob_accuracy"] == FOREST.oob_score_


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (FOREST, LABELS),
        (DecisionTreeClassifier(max_depth=3).fit(X, LABELS), LABELS),
        (ExtraTreesRegressor(5, random_state=0).fit(X, TARGET), TARGET),
    ],
    ids=["forest", "tree", "extra trees"],
)
def test_other_rows_are_never_called_training_or_out_of_bag_rows(new_page, model, y):
    page = new_page()
    page.goto(forest.show(X[:50] + 0.2, y[:50], model=model, point=3, tree=1, mistakes=True).address)
    drawn = wait_until_idle(page)
    assert (drawn["training_accuracy"] or drawn["training_r2"]) == pytest.approx(model.score(X[:50] + 0.2, y[:50]))
    text = read_every_tab(page)
    assert "do not match the model's training set" in text
    claims = (
        r"training (accuracy|R²)|in-bag|out-of-bag (accuracy|R²|verdict|prediction)|\bdrew\b|learn(t|ed) from|bootstrap"
    )
    assert re.findall(claims, text, re.IGNORECASE) == []
