from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from forest.data.readers import read_table
from tests.support.browser import get_screen_position, wait_until_idle

# As the first release wrote it. Stored links must open in every later one, so this line never changes.
RELEASED_QUERY = "dataset=drawn#v=1&frame=0,10,0,10&class=blue&class=orange&points=MNQMNQAw1AtxsB&check=4d3ea560"
CANVAS_BOUNDS = (0, 10, 0, 10)


def get_training_points(page):
    """Return the training points in the current API response, as (x, y, class)."""
    wait_until_idle(page)
    data = page.evaluate("forestModules['state/store.js'].state.result?.data")
    if not data:
        return []
    markers, classes = data["marks"], data["label"]["categories"]
    return [
        (x, y, classes[int(label)]) for x, y, label in zip(markers["x"], markers["y"], markers["label"], strict=True)
    ]


def get_rounded_points(page):
    return [(round(x, 1), round(y, 1), name) for x, y, name in get_training_points(page)]


def apply_tool(page, tool, start, end=None):
    page.get_by_role("radio", name=tool).check()
    page.mouse.move(*get_screen_position(page, CANVAS_BOUNDS, *start))
    page.mouse.down()
    if end:
        page.mouse.move(*get_screen_position(page, CANVAS_BOUNDS, *end), steps=5)
    page.mouse.up()


@pytest.fixture
def open_empty_canvas(new_page, server):
    def open_page(fragment="", **options):
        page = new_page(**options)
        page.goto(f"{server.url}?dataset=drawn{fragment}")
        expect(page.locator("#plot-error")).to_contain_text("no points yet")
        return page

    return open_page


def test_released_link_opens_and_matches_docs(visit):
    assert get_training_points(visit(RELEASED_QUERY)) == [(2, 2, "blue"), (8, 7.5, "orange")]
    assert RELEASED_QUERY in (Path(__file__).parents[2] / "docs/drawing.md").read_text(encoding="utf-8")


def test_tools_edit_points_and_undo_reverts(visit):
    page = visit(RELEASED_QUERY)
    apply_tool(page, "Add", (5, 9))
    assert get_rounded_points(page)[2:] == [(5, 9, "blue")]
    apply_tool(page, "Move", (2, 2), (3, 6))
    apply_tool(page, "Erase", (8, 7.5))
    assert get_rounded_points(page) == [(3, 6, "blue"), (5, 9, "blue")]
    page.get_by_role("button", name="Add a class").click()
    apply_tool(page, "Spray", (7, 3))
    sprayed = get_training_points(page)[2:]
    assert len(sprayed) >= 2
    assert all(abs(x - 7) < 1 and abs(y - 3) < 1 and name == "green" for x, y, name in sprayed)

    for _ in range(4):
        page.keyboard.press("Control+z")
    assert get_rounded_points(page) == [(2, 2, "blue"), (8, 7.5, "orange"), (5, 9, "blue")]
    page.get_by_role("button", name="Redo").click()
    assert get_rounded_points(page)[0] == (3, 6, "blue")
    assert "spot" not in page.url
    apply_tool(page, "Look", (6, 1))
    page.wait_for_url(lambda url: "spot=" in url)


def test_new_point_renders_before_server_responds(visit):
    page = visit(RELEASED_QUERY)
    page.route("**/api/forest*", lambda _: None)
    apply_tool(page, "Add", (5, 5))
    read_center_pixel = "(c) => [...c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data]"
    assert page.locator("#drawing-canvas").evaluate(read_center_pixel) == [0x00, 0x72, 0xB2, 255]


def test_keyboard_adds_and_moves_points(open_empty_canvas):
    page = open_empty_canvas()
    page.locator("#plot-box").focus()
    for key in ["Enter", "2", "Shift+ArrowRight", "ArrowUp", "Space"]:
        page.keyboard.press(key)
    assert get_training_points(page) == [(5, 5, "blue"), (6, 5.2, "orange")]
    page.get_by_role("radio", name="Move").check()
    page.locator("#plot-box").focus()
    for key in ["Enter", "Shift+ArrowDown", "Enter", "Shift+ArrowDown"]:
        page.keyboard.press(key)
    assert get_training_points(page) == [(5, 5, "blue"), (6, 4.2, "orange")]
    assert [violation["id"] for violation in Axe().run(page, "#controls").response["violations"]] == []


def test_tap_adds_point_on_phone(open_empty_canvas):
    page = open_empty_canvas(width=360, height=740, has_touch=True, is_mobile=True)
    page.touchscreen.tap(*get_screen_position(page, CANVAS_BOUNDS, 3, 7))
    assert get_rounded_points(page) == [(3, 7, "blue")]


def test_drawing_copies_current_dataset_and_survives_navigation(visit):
    page = visit("dataset=moons&points=50")
    generated, oob_accuracy = get_training_points(page), wait_until_idle(page)["oob_accuracy"]
    page.get_by_role("button", name="Draw", exact=True).click()
    assert [point[0] for point in get_training_points(page)] == pytest.approx(
        [point[0] for point in generated], abs=1e-4
    )
    assert wait_until_idle(page)["oob_accuracy"] == oob_accuracy
    apply_tool(page, "Add", (1, 1))
    drawn_points = get_training_points(page)
    assert len(drawn_points) == 51

    page.reload()
    assert get_training_points(page) == drawn_points
    page.get_by_role("radio", name="Spiral").check()
    expect(page.locator("#notices")).to_contain_text("Your drawing is kept")
    assert "#" not in page.url
    page.go_back()
    assert get_training_points(page) == drawn_points
    page.go_forward()
    assert wait_until_idle(page)["settings"]["dataset"] == "spiral"
    page.get_by_label("Table", exact=True).select_option(label="Your drawing")
    assert get_training_points(page) == drawn_points
    page.get_by_role("button", name="Reset").click()
    page.get_by_role("button", name="Draw", exact=True).click()
    page.get_by_role("button", name="Undo").click()
    assert get_training_points(page) == drawn_points


@pytest.mark.parametrize(("name", "cell"), [("=1+1", "'=1+1"), ('\'@é, "b" & #', '\'\'@é, ""b"" & #')])
def test_class_name_round_trips_through_link_and_csv(visit, name, cell):
    page = visit(RELEASED_QUERY)
    page.get_by_label("Name of the class").fill(name)
    page.keyboard.press("Enter")
    page.reload()
    assert get_training_points(page)[0] == (2, 2, name)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    content = download.value.path().read_bytes()
    assert f'2,2,"{cell}"' in content.decode()
    x, y, label, _class_number = read_table(content).columns
    assert (x.name, list(x.values), list(y.values)) == ("x", [2, 8], [2, 7.5])
    assert label.categories == (name, "orange")


@pytest.mark.parametrize(
    ("link", "message"), [(RELEASED_QUERY[:-20], "damaged"), (RELEASED_QUERY.replace("v=1", "v=2"), "later release")]
)
def test_unreadable_link_shows_notice(open_empty_canvas, link, message):
    expect(open_empty_canvas(link.removeprefix("dataset=drawn")).locator("#notices")).to_contain_text(message)


def test_corrupted_fragment_is_rejected_or_decodes_unchanged(visit):
    fuzz_script = """async (fragment) => {
      const { FragmentError, decodeFragment } = forestModules["drawing/formats.js"];
      const drawing = JSON.stringify(decodeFragment(fragment));
      const outcomes = new Set();
      for (let index = 0; index < fragment.length; index++)
        for (const deleteCount of [0, 1, 7, 999])
          for (const insertion of ["", "A", "9", "-", "&", "=", ",", "%", "%00", "e999", "&class=", "\\ud800"]) {
            try {
              const corrupted = fragment.slice(0, index) + insertion + fragment.slice(index + deleteCount);
              outcomes.add(JSON.stringify(decodeFragment(corrupted)) === drawing ? "same" : corrupted);
            } catch (error) {
              outcomes.add(error instanceof FragmentError ? "rejected" : String(error));
            }
          }
      return [...outcomes].sort();
    }"""
    assert visit().evaluate(fuzz_script, RELEASED_QUERY.partition("#")[2]) == ["rejected", "same"]


def test_embed_allows_drawing_only_with_draw_control(visit):
    for controls, points in [("trees", 2), ("draw", 3)]:
        page = visit(f"embed=1&controls={controls}&{RELEASED_QUERY}")
        page.mouse.click(*get_screen_position(page, CANVAS_BOUNDS, 5, 5))
        assert len(get_training_points(page)) == points
