"""The lessons, used as learners and presenters use them."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from forest.lessons import encode_course
from tests.support.browser import wait_until_idle
from tests.support.server import Server

STEPS = [step for lesson in json.loads(encode_course()) for step in lesson["steps"]]


def wait_for_step(page, title):
    """Wait until the step named `title` is idle, and return the current settings."""
    expect(page.locator("#step-title")).to_have_text(title)
    return wait_until_idle(page)["settings"]


def tab_to(page, selector):
    for _ in range(40):
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {selector}")


def activate_by_keyboard(page, selector):
    tab_to(page, selector)
    page.keyboard.press("Enter")


def find_serious_violations(page):
    violations = Axe().run(page).response["violations"]
    return [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


def answer_by_keyboard(page):
    """Give any answer to the open step's question, which enables its controls."""
    tab_to(page, "#choices input, #guess")
    page.keyboard.press("1" if page.locator("#guess").is_visible() else "Space")
    page.keyboard.press("Enter")
    expect(page.locator("#feedback")).to_be_focused()


def get_trees_slider(page):
    return page.get_by_label("Number of trees", exact=True)


def test_all_lessons_can_be_completed_by_keyboard(visit):
    page = visit()
    page.set_default_timeout(60_000)  # a sweep fits up to 300 forests
    activate_by_keyboard(page, "#open-lessons")
    expect(page.get_by_role("dialog", name="Lessons")).to_be_visible()
    assert find_serious_violations(page) == []
    activate_by_keyboard(page, "#lesson-list a")
    audited = set()
    for step in STEPS:
        scene, then = step["staging"]["scene"], step["staging"]["then"]
        expect(page.get_by_role("heading", name=step["title"], exact=True)).to_be_focused()
        wait_for_step(page, step["title"])
        expect(page.locator("#step-see .prose")).to_be_hidden()
        if step.get("question"):
            answer_by_keyboard(page)
        # Each control that the step shows and changes must be reachable by keyboard.
        for name in [name for name in then if name in scene["controls"].split(",")]:
            tab_to(page, f"[name={name}]")
        if then:
            activate_by_keyboard(page, "#show-me")
        if "see" in step["html"] and not step.get("goal"):
            activate_by_keyboard(page, "#step-see summary")
            expect(page.locator("#step-see .prose")).to_be_in_viewport()
        wait_until_idle(page)
        expect(page.locator("#plot-error:visible, [data-error], .notice")).to_have_count(0)
        # An audit is slow, so there is one for each new panel or kind of content.
        visible_content = {
            *(scene | then)["panels"].split(","),
            *(tag for tag in ("<math", "<table", "<ul") if tag in str(step)),
        }
        if not visible_content <= audited:
            audited |= visible_content
            assert find_serious_violations(page) == [], step["title"]
        activate_by_keyboard(page, "#next-step")
    expect(page.locator("#lesson")).to_be_hidden()
    expect(page.get_by_role("button", name="Lessons")).to_be_focused()


def test_exercise_link_loads_lessons_lazily(visit):
    page = visit()
    assert not page.evaluate("performance.getEntriesByType('resource').some(({name}) => /lessons.json/.test(name))")
    page.get_by_role("link", name="No bootstrap").click()
    wait_for_step(page, "Bootstrap off")
    expect(page.get_by_text("Each marker is an example")).to_be_visible()
    expect(get_trees_slider(page)).to_be_hidden()
    answer_by_keyboard(page)
    page.get_by_label("Bootstrap samples").uncheck()
    expect(page.locator("#cards h3")).to_have_text(["Pinned: bootstrap samples on", "Now: bootstrap samples off"])
    expect(page.locator("#cards figure")).to_contain_text(["sure on", "sure on"])


def test_short_link_opens_scene_and_reload_keeps_changes(visit):
    page = visit("lesson=exercises&step=4")
    assert {(detail["settings"]["dataset"], detail["settings"]["trees"]) for detail in page.evaluate("drawn")} == {
        ("spiral", 1)
    }
    answer_by_keyboard(page)
    get_trees_slider(page).fill("60")  # the default, which a link leaves out
    result = wait_until_idle(page)
    page.reload()
    assert wait_until_idle(page) == result
    page.get_by_role("button", name="Start this step again").click()
    assert wait_for_step(page, "A hard shape")["trees"] == 1


def test_edited_url_overrides_scene_and_step(visit):
    page = visit("lesson=exercises&step=4&depth=3")
    settings = wait_for_step(page, "A hard shape")
    assert (settings["dataset"], settings["depth"]) == ("spiral", 3)
    page.goto(page.url.replace("step=4", "step=2"))
    assert wait_for_step(page, "Two scores")["dataset"] == "moons"


def test_history_navigation_keeps_changes_per_step(visit):
    page = visit("dataset=xor")
    page.get_by_role("link", name="More trees").click()
    wait_for_step(page, "From one tree to sixty")
    answer_by_keyboard(page)
    get_trees_slider(page).fill("7")
    page.get_by_role("button", name="Next").click()
    wait_for_step(page, "Two scores")
    page.go_back()
    assert wait_for_step(page, "From one tree to sixty")["trees"] == 7
    page.go_back()
    expect(page.locator("#lesson")).to_be_hidden()
    assert wait_until_idle(page)["settings"]["dataset"] == "xor"
    page.go_forward()
    assert wait_for_step(page, "From one tree to sixty")["trees"] == 7


def test_page_keys_change_step_not_slider(visit):
    page = visit("lesson=exercises")
    answer_by_keyboard(page)
    get_trees_slider(page).fill("50")
    page.keyboard.press("PageUp")  # there is no earlier step
    assert wait_for_step(page, "From one tree to sixty")["trees"] == 50
    expect(get_trees_slider(page)).to_be_focused()
    page.keyboard.press("PageDown")
    wait_for_step(page, "Two scores")
    page.go_back()
    assert wait_for_step(page, "From one tree to sixty")["trees"] == 50


def test_leaving_lesson_keeps_settings_and_restores_controls(visit):
    page = visit("lesson=exercises&step=4")
    page.get_by_role("button", name="Leave the lesson").click()
    expect(page.get_by_role("radio", name="Spiral")).to_be_checked()
    expect(page.get_by_role("tab", name="Votes")).to_be_visible()
    assert page.url.endswith("?dataset=spiral&trees=1")


def test_unknown_lesson_or_step_shows_notice(visit):
    page = visit("lesson=<b>x</b>&trees=3")
    expect(page.get_by_text("There is no lesson “<b>x</b>”")).to_be_visible()
    assert page.url.endswith("?trees=3")
    page = visit("lesson=scale&step=9")
    expect(page.get_by_text("has 2 steps, so there is no step 9")).to_be_visible()
    wait_for_step(page, "Axes of different sizes")


def test_page_works_when_lessons_request_fails(new_page, server):
    page = new_page()
    page.route("**/lessons.json", lambda route: route.abort())
    page.goto(f"{server.url}?lesson=voting")
    wait_until_idle(page)
    expect(page.get_by_text("The lessons could not be loaded")).to_be_visible()
    expect(page.locator("#lesson")).to_be_hidden()
    page.unroute("**/lessons.json")
    page.get_by_role("link", name="Two scores").click()
    wait_for_step(page, "Two scores")


@pytest.mark.parametrize(
    ("width", "extra_query"), [(320, "embed=1"), (360, "theme=dark"), (900, ""), (1024, "embed=1")]
)
def test_step_with_formulas_fits_viewport(visit, width, extra_query):
    page = visit(f"lesson=out-of-bag&{extra_query}", width=width)
    fraction = page.locator("#step-text mfrac > *")
    assert fraction.first.bounding_box()["y"] < fraction.last.bounding_box()["y"]
    assert page.evaluate("[document.documentElement, lesson].every((box) => box.scrollWidth <= box.clientWidth)")
    assert find_serious_violations(page) == []
    page.get_by_role("button", name="Next").click()
    assert wait_for_step(page, "Three honest scores")["embed"] == ("embed" in extra_query)
    expect(page.locator("#step-title")).to_be_in_viewport()


def test_custom_lesson_opens_with_html_escaped(new_page, tmp_path):
    text = "format: 1\n# <i>Mine</i>\n## Rings\n\nscene: dataset=circles\n\n<b>x</b> [on](?lesson=voting&step=2)"
    (tmp_path / "week 1.md").write_text(text)
    with Server("--workers", "1", "--lessons", str(tmp_path)) as server:
        page = new_page()
        page.goto(server.url)
        page.get_by_role("button", name="Lessons").click()
        page.get_by_role("link", name="<i>Mine</i>").click()
        assert wait_for_step(page, "Rings")["dataset"] == "circles"
        expect(page.locator("#step-text")).to_have_text("<b>x</b> on")
        page.get_by_role("link", name="on", exact=True).click()
        wait_for_step(page, "A crowd of trees")
        page.close()
