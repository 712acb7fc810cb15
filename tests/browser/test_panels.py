"""The side panels in the five tabs."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import get_screen_position, wait_until_idle

MOONS = fetch_json("forest", grid=1)["data"]


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    wait_until_idle(page)


def test_play_adds_one_tree_per_frame(visit):
    page = visit("trees=4")
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("() => drawn.length === 5")
    assert page.evaluate("drawn.map((detail) => detail.settings.trees)") == [4, 1, 2, 3, 4]
    page.get_by_role("button", name="Step: add one tree").click()
    assert wait_until_idle(page)["settings"]["trees"] == 5
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name="Pause").click()
    assert wait_until_idle(page)["settings"]["trees"] < 5


def test_curve_and_cross_validation_follow_settings(visit):
    page = visit()
    expect(page.locator("#curve .scatterlayer .trace")).to_have_count(4)  # the three scores and the Bayes limit
    page.get_by_role("radio", name="Depth").check()
    expect(page.get_by_role("img", name="Chart of Accuracy")).to_have_accessible_description("against Max depth")
    page.get_by_role("button", name="Cross-validate").click()
    mean = sum(fetch_json("fold", page=fold)["score"] for fold in range(5)) / 5
    expect(page.locator("#folds-result")).to_have_text(f"{mean:.1%} over 5 folds")
    page.get_by_label("Max depth").fill("2")
    expect(page.locator("#folds-result")).to_be_empty()


def test_query_point_shows_each_tree_vote(visit):
    page = visit()
    page.mouse.click(*get_screen_position(page, MOONS["frame"], 2.5, 1.7))
    wait_until_idle(page)
    query_point = re.search(r"spot=([^&]+)", page.url).group(1)
    assert [float(part) for part in query_point.split(",")] == pytest.approx([2.5, 1.7], abs=0.01)
    expect(page.locator("#spot [data-tree]")).to_have_count(60)
    expect(page.locator("#spot [data-tree] .marker [fill='#e69f00']")).to_have_count(
        sum(fetch_json("spot", spot=query_point)["tree_y_pred"])
    )
    page.locator("#spot [data-tree='7']").click()
    expect(page.locator("#flowchart-heading")).to_contain_text("Tree 7")


def test_keyboard_selected_sample_highlights_oob_trees(visit):
    page = visit()
    for key in ("ArrowRight", "Shift+ArrowUp", "Enter"):
        page.locator("#plot-box").press(key)
    wait_until_idle(page)
    row = re.search(r"point=(\d+)", page.url).group(1)
    oob_tree_count = sum(fetch_json("spot", point=row)["point"]["oob_mask"])
    expect(page.locator("#spot [data-tree]:not(.in-bag)")).to_have_count(oob_tree_count)
    expect(page.locator("#spot")).to_contain_text(f"The {oob_tree_count} bright trees never saw this row")
    page.keyboard.press("Escape")
    expect(page.locator("#spot-hint")).to_be_visible()


def test_gallery_previews_and_selects_among_2000_trees(visit):
    page = visit("trees=2000&tab=trees")
    plot_image = page.locator("#plotly image")
    forest_image = plot_image.get_attribute("href")
    page.get_by_role("button", name="Tree 3", exact=True).hover()
    expect(page.locator("#sample-note")).to_contain_text(f"It left out {fetch_json('tree', tree=3)['oob_count']} ")
    expect(page.locator("#sample-note")).to_contain_text("chance expects 37%")
    expect(plot_image).not_to_have_attribute("href", forest_image)
    page.mouse.move(5, 5)
    expect(plot_image).to_have_attribute("href", forest_image)

    page.get_by_label("Go to tree").fill("1999")
    expect(page.get_by_role("button", name="Tree 1999", exact=True)).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Tree 1985", exact=True).focus()
    expect(page.locator("#tree-badge")).to_contain_text("Tree 1,985 alone")
    open_tab(page, "Votes")
    expect(page.locator("#tree-badge")).to_be_hidden()


def test_vote_matrix_cell_selects_tree_and_row(visit):
    page = visit("tab=votes")
    expect(page.locator("#diversity")).to_contain_text(f"{fetch_json('votes')['diversity']['tree_score']:.1%}")
    cells = page.locator("#matrix-cells")
    area = cells.evaluate("(canvas) => forestModules['panels/matrix-cells.js'].measureMatrix(canvas)")
    cells.click(position={"x": area["left"] + 1, "y": area["top"] + 9.5 * (area["bottom"] - area["top"]) / 60})
    page.keyboard.press("ArrowRight")
    row = fetch_json("votes")["rows"][1]
    expect(page.locator("#matrix-note")).to_contain_text(re.compile(rf"Tree 10 .* row {row},"))
    open_tab(page, "Score")
    expect(page.locator("#spot-heading")).to_contain_text(f"Row {row}")


def test_pinned_forest_shows_beside_current_forest(visit):
    page = visit("tab=compare")
    page.get_by_role("button", name="Pin this forest").click()
    page.get_by_label("Bootstrap samples").uncheck()
    page.reload()
    expect(page.locator("#cards h3")).to_have_text(["Pinned: bootstrap samples on", "Now: bootstrap samples off"])
    expect(page.locator("#cards figure").first).to_contain_text("87.5%")


def test_compare_shows_switches_refits_and_baseline_models(visit):
    page = visit("tab=compare&compare=switches&dataset=quadrants")
    expect(page.locator("#cards figure").last).to_contain_text("sure on 100%")
    page.get_by_role("radio", name="Refits").check()
    expect(page.locator("#cards")).to_contain_text("in 2 samples")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    page.get_by_role("radio", name="Models").check()
    expect(page.locator("#cards b")).to_have_count(7, timeout=30_000)
    expect(page.locator("#cards figure").nth(2)).to_contain_text(
        f"{fetch_json('rival', dataset='quadrants', rival='knn')['result']['score']:.1%}"
    )


def test_baseline_models_without_sklearn_show_install_hint(visit):
    page = visit("tab=compare")
    page.route(re.compile("rival=(svm|boosting|net)"), lambda path: path.fulfill(json={"result": None}))
    page.get_by_role("radio", name="Models").check()
    expect(page.get_by_text('pip install ".[rivals]"')).to_have_count(3)


def test_features_tab_updates_for_noise_features_and_custom_sample(visit):
    page = visit("dataset=mushrooms&trees=10&tab=features")
    expect(page.locator("#importance th[scope=row]")).to_have_count(21)
    page.get_by_label("Add noise features").check()
    expect(page.locator("#importance th[scope=row]")).to_have_count(29)
    expect(page.locator("#usage")).to_contain_text("of 8,124 rows")
    wait_until_idle(page)
    before = page.locator("#case .prediction").inner_text()
    page.locator("#case").get_by_label(re.compile("^odor")).select_option(label="foul")
    expect(page.locator("#case .prediction")).not_to_have_text(before, use_inner_text=True)
    wait_until_idle(page)
    after = page.locator("#case .prediction").inner_text()
    page.reload()
    expect(page.locator("#case .prediction")).to_have_text(after, use_inner_text=True)


@pytest.mark.parametrize("dataset", ["xsinx", "hills", "dilemma", "penguins"])
def test_every_tab_renders_for_dataset(visit, dataset):
    page = visit(f"dataset={dataset}&point=2&tree=2&node=ry&compare=switches")
    if dataset in ("xsinx", "hills"):
        expect(page.get_by_label("Out-of-bag R²")).to_have_text(
            f"{fetch_json('forest', dataset=dataset)['oob_r2']:.3f}"
        )
    selector_by_tab = {
        "Score": ".tree-votes",
        "Trees": ".node",
        "Votes": ".figures",
        "Compare": "img",
        "Features": ".prediction, .prediction-number",
    }
    for tab, selector in selector_by_tab.items():
        open_tab(page, tab)
        panel = page.get_by_role("tabpanel")
        expect(panel.locator(selector).first).to_be_visible()
        expect(page.locator("[data-error]")).to_have_count(0)
        assert not re.search("NaN|undefined|null|Infinity", re.sub('src="[^"]*"', "", panel.inner_html()))


def test_custom_sample_with_stale_columns_is_ignored(visit):
    page = visit("tab=features&case=2,1.1")
    page.get_by_label("Add noise features").check()
    expect(page.locator("#case-fields input")).to_have_count(10)
    open_tab(page, "Trees")
    expect(page.locator(".node").first).to_be_visible()
    expect(page.locator("[data-error]")).to_have_count(0)


def test_selection_is_clamped_to_smaller_forest(visit):
    page = visit("tab=trees&tree=50&node=ryn&trees=10&depth=1")
    expect(page.get_by_label("Go to tree")).to_have_value("10")
    expect(page.locator(".node[aria-selected=true]")).to_have_attribute("data-key", "ry")
