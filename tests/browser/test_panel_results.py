"""The panels' figures and captions describe what was computed."""

import re
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import get_screen_position, wait_until_idle


def set_number(page, name, value):
    field = page.locator(f"input[type=number][name={name}]").first
    field.fill(str(value))
    field.press("Enter")
    wait_until_idle(page)


def test_diversity_without_bootstrap_names_held_out_rows(visit):
    page = visit("dataset=penguins&tab=votes&bootstrap=0")
    correlation = fetch_json("votes", dataset="penguins", bootstrap=0)["diversity"]["correlation"]
    expect(page.locator("#diversity")).to_contain_text(f"{correlation:.2f}correlation")
    expect(page.locator("#diversity")).to_contain_text("Measured on held-out rows")


def test_pinned_forest_keeps_its_data_settings(visit):
    page = visit("tab=compare")
    page.get_by_role("button", name="Pin this forest").click()
    set_number(page, "noise", 0.8)
    page.reload()
    expect(page.locator("#cards figure")).to_contain_text(["out-of-bag 87.5%", "out-of-bag 73.0%"])
    page.get_by_role("button", name="Pin this forest").click()
    set_number(page, "noise", 0.1)
    page.reload()
    expect(page.locator("#cards figure").first).to_contain_text(re.compile(r"Pinned: noise 0\.8.*out-of-bag 73\.0%"))


@pytest.mark.parametrize("pin", ["trees%3D5", "dataset%3Dspiral%26noise%3D0.1%26trees%3D5"])
def test_pin_without_settings_for_this_dataset_uses_current_data(visit, pin):
    page = visit(f"tab=compare&noise=0.8&pin={pin}")
    expected = fetch_json("forest", noise=0.8, trees=5, grid=1)["oob_accuracy"]
    expect(page.locator("#cards figure").first).to_contain_text(f"out-of-bag {expected:.1%}")


def test_pinned_forest_error_stays_in_its_card(visit):
    page = visit("dataset=mushrooms&trees=5&tab=compare&pin=dataset%3Dmoons%26trees%3D2000%26depth%3D24")
    expect(page.locator("#cards figure")).to_contain_text(["allowed", "out-of-bag"])
    page.get_by_role("button", name="Unpin").click()
    expect(page.locator("#cards figure")).to_have_count(0)


def test_unpin_is_available_without_a_main_plot(visit):
    page = visit("dataset=mushrooms&trees=5&depth=24&tab=compare&pin=trees%3D3")
    set_number(page, "trees", 2000)
    expect(page.locator("#plot-error")).to_be_visible()
    page.get_by_role("button", name="Unpin").click()
    expect(page).not_to_have_url(re.compile("pin="))


def test_panel_error_keeps_controls_visible(visit):
    page = visit("tab=compare")
    page.route(re.compile("api/(refit|fold)"), lambda route: route.fulfill(status=400, json={"error": "Too large."}))
    page.get_by_role("radio", name="Refits").check()
    expect(page.locator("#comparison")).to_have_attribute("data-error", "Too large.")
    page.get_by_role("radio", name="Switches").check()
    expect(page.locator("#cards figure:visible")).to_have_count(4)
    page.get_by_role("tab", name="Score").click()
    page.get_by_role("button", name="Cross-validate").click()
    expect(page.locator("#folds")).to_have_attribute("data-error", "Too large.")
    expect(page.get_by_role("button", name="Cross-validate")).to_be_visible()
    set_number(page, "trees", 5)
    expect(page.locator("[data-error]")).to_have_count(0)


@pytest.mark.parametrize("switch", [0, 1])
def test_refit_caption_is_computed_and_pause_keeps_refits(visit, switch):
    page = visit(f"bootstrap={switch}&random_feature={switch}&tab=compare&compare=refits")
    expect(page.locator("#cards")).to_contain_text(re.compile(r"in \d+ samples"))
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(page.locator("#comparison")).to_have_attribute("aria-busy", "false")
    sample_count = int(re.search(r"in (\d+) sample", page.locator("#cards").inner_text())[1])
    assert sample_count >= 2
    refits = [fetch_json("refit", bootstrap=switch, random_feature=switch, page=i) for i in range(sample_count)]
    expected = [100 * np.mean(np.diff([r[name]["y_pred"] for r in refits], axis=0) != 0) for name in ("tree", "forest")]
    actual = [float(text) for text in re.findall(r"([\d.]+)%", page.locator("#compare-note").inner_text())]
    assert actual == pytest.approx(expected, abs=0.051)


def test_tooltip_and_legend_describe_the_displayed_tree(visit):
    page = visit("tab=trees&tree=7&depth=3")
    bounds = fetch_json("forest", grid=1)["grid"]["frame"]
    page.mouse.move(*get_screen_position(page, bounds, 2.5, 1.7))
    spot = fetch_json("spot", depth=3, spot="2.5,1.7")
    assert f"{max(spot['tree_predictions'][6]):.0%}" != f"{max(spot['prediction']):.0%}"
    expect(page.locator("#tooltip")).to_contain_text(
        re.compile(rf"Tree 7 alone\D+{max(spot['tree_predictions'][6]):.0%}")
    )
    expect(page.locator("#legend")).to_contain_text("tree 7")
    page.get_by_role("button", name="Back to the forest").click()
    expect(page.locator("#legend")).to_contain_text("unanimous")


def test_displayed_query_value_agrees_with_displayed_rules(visit):
    page = visit("dataset=xsinx&spot=8.349,0.7411&tree=17&tab=trees")
    titles = page.locator("#flowchart .on-path > title").all_text_contents()
    assert len(titles) > 2
    for parent, child in pairwise(titles):
        assert child.startswith("yes" if float(re.search(r"≤ ([\d.]+)", parent)[1]) >= 8.349 else "no")
    page.get_by_role("tab", name="Score").click()
    expect(page.locator("#spot-heading")).to_have_text("At x 8.349")


def test_query_path_reaches_its_leaf_after_new_forest(visit):
    page = visit("tab=trees&tree=7&spot=0.8,0.1")
    page.locator("#flowchart .node").first.click()
    for _ in range(3):
        page.get_by_role("button", name="New forest").click()
        wait_until_idle(page)
        expect(page.locator("#flowchart .leaf.on-path")).to_have_count(1)


def test_oob_verdict_mentions_a_tie(visit):
    assert fetch_json("spot", trees=6, point=3)["point"]["oob_prediction"] == [0.5, 0.5]
    page = visit("trees=6&point=3")
    expect(page.locator("#spot-votes")).to_contain_text("a tie between blue and orange, at 50% each")


def test_missing_model_in_an_export_has_no_install_command(visit):
    page = visit("tab=compare")
    # Only an export sets a transport.
    page.evaluate("""async () => {
        const { state } = forestModules["state/store.js"];
        state.transport = async () => ({ status: 200, body: '{"result": null}' });
    }""")
    page.get_by_role("radio", name="Models").check()
    expect(page.locator("#cards figure").last).to_contain_text("this copy of the playground does not include")
    expect(page.locator("#cards")).not_to_contain_text("pip")


@pytest.mark.parametrize("comparison", ["pin&pin=bootstrap=1", "switches"])
def test_card_and_diversity_show_one_confident_fraction(visit, comparison):
    page = visit(f"bootstrap=0&tab=compare&compare={comparison}")
    card = page.locator("#cards > *").filter(has_text=re.compile("Now|Random feature only"))
    fraction = re.search(r"sure on (\d+%)", card.inner_text())[1]
    page.get_by_role("tab", name="Votes").click()
    expect(page.locator("#diversity-figures p").filter(has_text="95% sure").locator("b")).to_have_text(fraction)


def test_pin_and_custom_sample_survive_a_lesson(visit):
    page = visit("pin=trees=3&case=0.5,0.25")
    url = page.url
    page.get_by_role("link", name="More trees").click()
    expect(page).to_have_url(re.compile("lesson="))
    page.reload()
    page.get_by_role("button", name="Leave the lesson").click()
    assert wait_until_idle(page)["settings"] == visit(url.partition("?")[2]).evaluate("drawn.at(-1).settings")
    expect(page).to_have_url(re.compile("case=0.5,0.25.*pin=trees"))


def test_card_titles_give_effective_values_with_units(visit):
    page = visit("flip=30&noise=0.8&tab=compare&pin=dataset=moons")
    expected = ["Pinned: wrong labels 0%, noise 0.3", "Now: wrong labels 30%, noise 0.8"]
    expect(page.locator("#cards h3")).to_have_text(expected)


def test_diversity_mentions_agreement_only_where_it_exceeds_confidence(visit):
    figures = visit("tab=votes").locator("#diversity-figures")
    assert figures.inner_text().lower().count("over 95%") == 1
    figures = visit("tab=votes&depth=2").locator("#diversity-figures")
    agreement = fetch_json("votes", depth=2)["diversity"]["agreement"]
    expect(figures.locator(".help")).to_contain_text(f"vote alike on {agreement:.0%} of the plot")
