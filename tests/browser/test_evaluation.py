"""The test set, the baseline, the confusion matrix, partial dependence and the comparisons."""

import re
import statistics
from itertools import groupby

import pytest
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import get_screen_position, wait_until_idle

READ_OVERLAY = "document.getElementById('markers').toDataURL()"


def read_traces(page, chart_id):
    """The y values of each line. A gap separates the faint lines that share a trace."""
    traces = page.locator(f"#{chart_id} .graph").evaluate("(graph) => graph.data.map(({ y }) => y)")
    return [list(ys) for trace in traces for is_gap, ys in groupby(trace, lambda y: y is None) if not is_gap]


def test_first_screen_has_two_scores_and_does_not_scroll(visit):
    page = visit(width=1280, height=720)
    for element_id in ("test-score", "baseline-note", "confusion-table", "background", "test_size"):
        expect(page.locator(f"#{element_id}")).to_be_hidden()
    expect(page.locator("#caption")).to_be_empty()
    expect(page.locator("#confusion-toggle")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    "settings", [{"dataset": "imbalanced", "trees": 5}, {"dataset": "xor", "depth": 1, "trees": 1}], ids=str
)
def test_baseline_is_shown_where_it_matters(visit, settings):
    page = visit("&".join(f"{name}={value}" for name, value in settings.items()))
    expect(page.locator("#baseline-note")).to_contain_text(
        f"{fetch_json('forest', **settings)['baseline_accuracy']:.1%}"
    )


def test_test_set_has_a_score_and_selectable_points(visit):
    page = visit("dataset=penguins&trees=9")
    page.locator("#more summary").click()
    page.locator("#test_size").fill("30")
    response = fetch_json("forest", dataset="penguins", trees=9, test_size=30)
    expect(page.locator("#test-score")).to_have_text(f"{response['test_accuracy']:.1%}")
    expect(page.locator("#legend")).to_contain_text("test set")
    assert wait_until_idle(page)["test_accuracy"] == response["test_accuracy"]
    marks = response["data"]["test_marks"]
    index = marks["x"].index(max(marks["x"]))
    page.mouse.click(*get_screen_position(page, response["grid"]["frame"], marks["x"][index], marks["y"][index]))
    expect(page.locator("#spot-heading")).to_contain_text(f"Row {marks['row'][index]}:")
    expect(page.locator("#spot-votes")).to_contain_text("in the test set")


def test_keyboard_selects_a_cell_and_highlights_its_points(visit):
    page = visit("trees=9")
    counts, overlay = fetch_json("confusion", trees=9)["matrix"]["counts"], page.evaluate(READ_OVERLAY)
    page.get_by_role("button", name="Confusion matrix").click()
    cells = page.locator("#confusion-table button")
    expect(cells).to_have_text([str(count) for row in counts for count in row])
    cells.first.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#caption")).to_contain_text(f"{counts[1][0]} out-of-bag rows of “orange”, predicted “blue”")
    expect(cells.nth(2)).to_be_focused()
    assert page.evaluate(READ_OVERLAY) != overlay
    page.keyboard.press("Escape")
    expect(page.locator("#caption")).to_be_empty()
    wait_until_idle(page)
    assert page.evaluate(READ_OVERLAY) == overlay
    page.locator("#confusion-rows").get_by_role("radio", name="Test set").check()
    expect(page.locator("#confusion-note")).to_contain_text("2,000 test rows")


def test_table_without_held_out_rows_says_that_its_matrix_flatters(visit):
    page = visit("dataset=iris&trees=5&bootstrap=0&focus=confusion")
    expect(page.locator("#confusion-note")).to_contain_text("turn bootstrap on or hold out a test set")
    expect(page.get_by_role("radio", name="Out-of-bag")).to_be_disabled()


def test_dependence_chart_follows_its_choices(visit):
    page = visit("dataset=penguins&trees=9&focus=dependence")
    page.locator("#dependence-feature").select_option(label="island")
    page.locator("#dependence-class").select_option(label="Gentoo")
    expect(page.locator("#dependence-chart")).to_contain_text(re.compile("Biscoe.*Probability of Gentoo"))
    expected = fetch_json("dependence", dataset="penguins", trees=9, dependence=1, dependence_class=3)
    assert read_traces(page, "dependence-chart") == [
        *(curve["ys"] for curve in expected["curves"]),
        expected["average"],
    ]


def test_dependence_background_is_named_in_legend_caption_and_tooltip(visit):
    page = visit("dataset=iris&trees=9")
    page.get_by_role("combobox", name="Background").select_option("dependence")
    expect(page.locator("#caption")).to_contain_text("Partial dependence: the average prediction for all 150")
    expect(page.locator("#legend")).to_contain_text("on average")
    wait_until_idle(page)
    page.locator("#plot-box").hover()
    expect(page.locator("#tooltip")).to_contain_text("Average over 150 rows")


def test_other_models_show_mean_and_spread_of_the_same_folds(new_page, server):
    page, requested_urls = new_page(), []
    page.route(re.compile("rival=(svm|boosting|net)"), lambda route: route.fulfill(json={"result": None}))
    page.goto(f"{server.url}?dataset=penguins&trees=9&tab=compare&compare=rivals")
    expect(page.locator("#compare-note")).to_contain_text("the same 5 folds of 344 rows", timeout=30_000)
    wait_until_idle(page)
    scores = [fetch_json("fold", dataset="penguins", rival="knn", page=fold)["score"] for fold in range(5)]
    expected = f"{statistics.mean(scores):.1%} ± {statistics.stdev(scores):.1%}"
    expect(page.locator("#cards figure").nth(2)).to_contain_text(expected)
    assert [trace[2] for trace in read_traces(page, "fold-chart")[:5]] == scores

    page.on("request", lambda request: "api/fold" in request.url and requested_urls.append(request.url))
    page.locator("#depth").fill("2")
    wait_until_idle(page)
    assert len(requested_urls) == 10, "only the forest and the tree depend on the depth"


def test_boosting_is_charted_beside_the_forest(visit):
    page = visit("trees=9&tab=compare&compare=boosting")
    scores = [fetch_json("rounds", trees=9, rival=rival)["scores"] for rival in ("forest", "boosting")]
    assert read_traces(page, "boosting-chart") == [model[rows] for model in scores for rows in ("test", "training")]
    page.route(re.compile("rival=boosting"), lambda route: route.fulfill(json={"fold_count": 1, "scores": None}))
    page.locator("#trees").fill("5")
    expect(page.locator("#compare-note")).to_contain_text("Boosting needs scikit-learn")
    assert len(read_traces(page, "boosting-chart")) == 2
