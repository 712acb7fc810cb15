"""Building a tree by hand, and watching one being trained."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import get_screen_position, wait_until_idle

# Each drag: where it starts and ends, and the split that it should make.
DRAGS = [
    ((1, 1), (1, 0.3), ("r", 2, 0.3)),
    ((0.6, -0.3), (-0.4, -0.3), ("ry", 1, -0.4)),
    ((0.5, 1.3), (1.35, 1.3), ("rn", 1, 1.35)),
]
# Also replaces the page's clock with `clockMs`, which starts long after the page's first load.
RECORD_STEP_REQUESTS = """() => {
  const send = fetch;
  Object.assign(window, { requestedSplits: [], clockMs: performance.now() + 10_000 });
  performance.now = () => clockMs;
  window.fetch = (url, options) => {
    if (url.startsWith("api/step")) requestedSplits.push(Number(new URL(url, location).searchParams.get("split")));
    return send(url, options);
  };
}"""


def get_splits(page):
    return parse_qs(urlsplit(page.url).query).get("splits", [""])[0]


def locate_position(page, position):
    bounds = page.evaluate("['xaxis', 'yaxis'].flatMap((axis) => document.getElementById('plotly').layout[axis].range)")
    return get_screen_position(page, bounds, *position)


def drag_by_mouse(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()


def drag_by_touch(page, start, end):
    session = page.context.new_cdp_session(page)
    for index in range(6):
        x, y = (a + (b - a) * index / 5 for a, b in zip(start, end, strict=True))
        session.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]},
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(
    ("drag", "options"),
    [(drag_by_mouse, {}), (drag_by_touch, {"width": 360, "has_touch": True})],
    ids=["mouse", "touch"],
)
def test_drags_build_a_four_leaf_tree_whose_link_reopens(visit, drag, options):
    page = visit("", **options)
    page.get_by_role("tab", name="Trees").click()
    page.get_by_role("radio", name="By hand").check()
    for start, end, (path, column, threshold) in DRAGS:
        wait_until_idle(page)
        drag(page, locate_position(page, start), locate_position(page, end))
        wait_until_idle(page)
        page.get_by_role("button", name="Split here").click()
        page.wait_for_url(f"**{path}_{column}_*")
        assert float(get_splits(page).split("_")[-1]) == pytest.approx(threshold, abs=0.15)

    expected = fetch_json("manual", splits=get_splits(page))
    shared = visit(urlsplit(page.url).query)
    expect(shared.locator("#manual .leaf")).to_have_count(4)
    for name, scores in {"Yours": expected["scores"], "CART": expected["cart_scores"]}.items():
        expect(shared.get_by_role("row", name=name)).to_contain_text(f"4{scores['training']:.1%}")
    assert expected["scores"]["training"] > 0.85


def test_keyboard_builds_and_undoes(visit):
    page = visit("tab=trees&build=hand")
    slider = page.get_by_role("slider", name="Threshold")
    page.get_by_label("Feature to split on").press("ArrowDown")
    for leaf_count in (2, 3, 4):
        slider.press("ArrowRight")
        slider.press("Enter")
        expect(page.locator("#manual .leaf")).to_have_count(leaf_count)
        expect(slider).to_be_focused()
    splits = get_splits(page).split(",")
    assert splits[0].startswith("r_2_")

    page.locator("#manual .node[tabindex='0']").press("End")
    page.keyboard.press("Enter")
    expect(page.locator("#manual .node").last).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Control+z")
    expect(page.locator("#manual .leaf")).to_have_count(3)
    assert get_splits(page).split(",") == splits[:2]


def test_drag_updates_the_arithmetic_without_a_request(visit):
    page, requests = visit("tab=trees&build=hand"), []
    page.on("request", lambda request: "api/manual" in request.url and requests.append(request))
    drag_by_mouse(page, locate_position(page, (1.5, 1)), locate_position(page, (1.5, 0)))
    rule = page.locator("#manual-arithmetic caption b").text_content()
    candidate = next(c for c in fetch_json("manual")["features"][1]["candidates"] if c["rule"] == rule)
    yes, no = (child["sample_count"] for child in candidate["children"])
    assert candidate["threshold"] == pytest.approx(0, abs=0.03)
    expect(page.locator("#manual .gain")).to_contain_text(
        f"− {yes}/200 × {candidate['children'][0]['impurity']:.3g} − {no}/200"
    )
    expect(page.locator("#manual .gain b")).to_have_text(f"{candidate['gain']:.3g}")
    assert requests == []


def test_category_and_greedy_splits_on_a_table(visit):
    page = visit("dataset=penguins&tab=trees&build=hand")
    page.get_by_label("Feature to split on").select_option("island")
    page.get_by_label("Category").select_option("island is Biscoe?")
    page.get_by_role("button", name="Split here").click()
    expect(page.locator("#manual .split")).to_contain_text("is Biscoe?")
    wait_until_idle(page)
    greedy_entry = fetch_json("manual", dataset="penguins", splits=get_splits(page))["greedy_entry"]
    page.get_by_role("button", name="Show the greedy split").click()
    expect(page.locator("#manual-chart .scatterlayer path").first).to_be_attached()
    page.get_by_role("button", name="Split here").click()
    page.wait_for_url(f"**{greedy_entry}*")
    page.get_by_role("button", name="Hold out a test set").click()
    expect(page.locator("#manual-scores")).to_contain_text("Test accuracy")


def test_watch_cart_stops_at_as_many_leaves(visit):
    page = visit("tab=trees&splits=r_2_0.3,ry_1_-0.4,rn_1_1.3", reduced_motion="reduce")
    page.get_by_role("button", name="Watch CART").click()
    expect(page.locator("#steps .leaf")).to_have_count(4, timeout=20_000)
    expect(page.get_by_role("button", name="Play the training")).to_be_visible()
    expect(page.locator("#step-arithmetic")).to_contain_text(
        fetch_json("step", build="cart", split=3)["search"]["node"]["rule"]
    )
    page.get_by_role("radio", name="By hand").check()
    expect(page.locator("#manual .leaf")).to_have_count(4)
    expect(page.locator("#tree-badge")).to_have_text("Your tree")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_next_split_sweeps_unless_motion_is_reduced(visit, motion):
    page = visit("tab=trees&build=steps&tree=2&split=1", reduced_motion=motion)
    page.evaluate("""() => {
      window.labels = new Set();
      const lines = document.getElementById('split-lines');
      new MutationObserver(() => labels.add(lines.textContent)).observe(lines, { childList: true });
    }""")
    page.get_by_role("button", name="Next split").click()
    expect(page.locator("#steps .leaf")).to_have_count(3, timeout=20_000)
    expect(page.locator("#split-lines")).to_have_text(
        fetch_json("step", build="steps", tree=2, split=2)["search"]["node"]["rule"]
    )
    assert page.evaluate("[...labels].some((label) => label.startsWith('gain'))") == (motion != "reduce")


def test_scrubbing_reaches_the_finished_tree_and_leaving_restores_the_forest(visit):
    page = visit("tab=trees&build=steps&depth=3")
    page.get_by_role("slider", name="Splits made").press("End")
    expect(page.locator("#steps .leaf")).to_have_count(fetch_json("flowchart", depth=3)["root"]["leaf_count"])
    page.get_by_role("tab", name="Score").click()
    expect(page.locator("#tree-badge")).to_be_hidden()
    expect(page.locator("#regions .region, #regions .split-line")).to_have_count(0)


def test_player_is_inert_until_the_question_is_answered(visit):
    page = visit("lesson=choosing-a-cut&step=5")
    for control in ("#play-splits", "#next-split", "#split-position"):
        box = page.locator(control).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    wait_until_idle(page)
    expect(page.locator("#split-count")).to_have_text(re.compile("^0 of"))
    page.get_by_label("No", exact=True).check()
    page.click("#submit-answer")
    page.click("#next-split")
    expect(page.locator("#split-count")).to_have_text(re.compile("^1 of"))


@pytest.mark.parametrize(("interval_ms", "expected_splits"), [(20, [1, 2, 3, 4]), (1000, [1, 2, 3])])
def test_only_a_scrub_prefetches_the_next_step(visit, interval_ms, expected_splits):
    page = visit("tab=trees&build=steps")
    page.evaluate(RECORD_STEP_REQUESTS)
    for split in (1, 2, 3):
        page.evaluate("(duration) => { clockMs += duration }", interval_ms)
        page.locator("#split-position").fill(str(split))
        wait_until_idle(page)
        expect(page.locator("#steps .leaf, #steps .folded")).to_have_count(split + 1)
    assert page.evaluate("requestedSplits") == expected_splits
