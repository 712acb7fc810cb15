"""The playground embedded in a page of another origin."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import ROOT
from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle
from tests.support.static_site import serve_directory

RECORD_MESSAGES = "<script>messages = []; addEventListener('message', ({ data }) => messages.push(data))</script>"
FULL_EMBED_QUERY = "controls=dataset,points,noise,trees,depth,sample,vote&panels=scores,legend,tools,score,trees,votes"
REVEAL_DIRECTORY = ROOT / "node_modules/reveal.js/dist"


@pytest.fixture
def host_url(tmp_path):
    """The URL of another origin, which serves `tmp_path`."""
    with serve_directory(tmp_path) as url:
        yield url


@pytest.fixture
def make_iframe(server):
    def make_html(query="", attributes='width="760" height="480"'):
        return f'<iframe src="{server.url}?embed=1&{query}" frameborder="0" {attributes}></iframe>'

    return make_html


@pytest.fixture
def open_host(new_page, host_url, tmp_path):
    """A function that opens a host page containing `body`, and returns the page and its frames."""

    def open_page(body):
        (tmp_path / "index.html").write_text(f'<!doctype html><meta charset="utf-8">{RECORD_MESSAGES}{body}', "utf-8")
        page = new_page(1400, 1000)
        page.goto(host_url)
        return page, *(element.content_frame() for element in page.query_selector_all("iframe"))

    return open_page


def read_docs_example(heading, server):
    """Return the code block under `heading` in docs/embedding.md, with the URL of `server`."""
    section = (ROOT / "docs/embedding.md").read_text("utf-8").split(f"# {heading}\n")[1]
    return re.search(r"```\w+\n(.*?)```", section, re.S)[1].replace("https://example.org/forest/", server.url)


def get_messages(page, message_type):
    return page.evaluate("(type) => messages.filter((message) => message.type === type)", f"forest:{message_type}")


def wait_for_message(page, message_type):
    page.wait_for_function("(type) => messages.some((message) => message.type === type)", arg=f"forest:{message_type}")
    return get_messages(page, message_type)[-1]


def post_message(page, message):
    """Clear the recorded messages and post `message`, a JavaScript expression, to the first frame."""
    page.evaluate(f"messages = []; frames[0].postMessage({message}, '*')")


def set_settings(page, settings):
    post_message(page, f"{{ type: 'forest:set', id: 7, settings: {settings} }}")
    return wait_for_message(page, "reply")


def resize_frame(page, frame, width, height):
    page.locator("iframe").evaluate("(frame, size) => Object.assign(frame, size)", {"width": width, "height": height})
    frame.wait_for_function(f"() => innerWidth === {width} && innerHeight === {height}")
    wait_until_idle(frame)
    post_message(page, "{ type: 'forest:get' }")
    return wait_for_message(page, "height")["height"]


def get_overflow(frame):
    root = "document.documentElement"
    return frame.evaluate(f"[{root}.scrollWidth - innerWidth, {root}.scrollHeight - innerHeight]")


def click_plot(page, frame, x, y):
    """Click data coordinates (x, y) of the moons plot in a scaled frame, and return the selected query point."""
    left, right, bottom, top = fetch_json("forest", grid=1)["grid"]["frame"]
    frame_box = frame.frame_element().bounding_box()
    scale = frame_box["width"] / frame.frame_element().evaluate("(frame) => frame.offsetWidth")
    border = frame.frame_element().evaluate("(frame) => frame.clientLeft")
    area = frame.evaluate("document.getElementById('markers').getBoundingClientRect().toJSON()")
    assert abs(scale - 1) > 0.2
    page.mouse.click(
        frame_box["x"] + scale * (border + area["x"] + area["width"] * (x - left) / (right - left)),
        frame_box["y"] + scale * (border + area["y"] + area["height"] * (top - y) / (top - bottom)),
    )
    frame.wait_for_function("() => location.search.includes('spot=')")
    return list(map(float, frame.evaluate("new URLSearchParams(location.search).get('spot')").split(",")))


def test_default_embed_fills_frame_without_scrolling(open_host, make_iframe):
    page, frame = open_host(make_iframe())
    for width, height in [(320, 480), (360, 800), (559, 480), (560, 300), (760, 480), (1300, 320), (1300, 900)]:
        resize_frame(page, frame, width, height)
        assert get_overflow(frame) == [0, 0], (width, height)
        plot_box = frame.locator("#plot").bounding_box()
        assert plot_box["width"] * plot_box["height"] > 0.45 * width * height, (width, height)
    assert frame.get_by_role("slider").count() == 2
    expect(frame.locator("#top")).to_be_hidden()


@pytest.mark.parametrize("query", ["controls=none&panels=none", "controls=none&dataset=penguins", FULL_EMBED_QUERY])
def test_reported_height_fits_and_is_independent_of_frame_height(open_host, make_iframe, query):
    page, frame = open_host(make_iframe(query))
    for width in (320, 700, 1200):
        reported_height = resize_frame(page, frame, width, 250)
        assert get_overflow(frame)[0] == 0
        assert frame.locator("#markers").bounding_box()["height"] >= 90
        assert resize_frame(page, frame, width, 990) == reported_height
        assert resize_frame(page, frame, width, reported_height) == reported_height
        assert get_overflow(frame) == [0, 0]


def test_plot_stays_visible_while_controls_scroll(open_host, make_iframe):
    page, frame = open_host(make_iframe(FULL_EMBED_QUERY))
    for width in (320, 760):
        resize_frame(page, frame, width, 420)
        frame.get_by_label("Sample size").focus()
        assert frame.evaluate("scrollY") > 0
        expect(frame.locator("#markers")).to_be_in_viewport(ratio=0.99)


def test_multiple_embeds_have_independent_settings_and_heights(open_host, make_iframe, server):
    frames = make_iframe("trees=3", 'width="340"') + make_iframe("trees=4&controls=none", 'width="900"')
    page, first, second = open_host(read_docs_example("Fit the frame to the embed", server) + frames)
    wait_until_idle(first)
    first.get_by_label("Max depth").fill("2")
    assert wait_until_idle(first)["oob_accuracy"] == fetch_json("forest", trees=3, depth=2)["oob_accuracy"]
    assert wait_until_idle(second)["oob_accuracy"] == fetch_json("forest", trees=4)["oob_accuracy"]
    for frame in (first, second):
        frame.wait_for_function("() => innerHeight > 400 && document.documentElement.scrollHeight === innerHeight")
    assert first.evaluate("innerHeight") != second.evaluate("innerHeight")
    assert page.evaluate("[scrollY, history.length]") == [0, 2]


def test_docs_message_example_works_before_frame(new_page, host_url, tmp_path, make_iframe, server):
    script = f"<script>{read_docs_example('Messages', server)}</script>"
    (tmp_path / "index.html").write_text(f"<!doctype html>{script}{make_iframe()}", "utf-8")
    page = new_page()
    with page.expect_console_message(lambda message: "Could not use depth=99" in message.text):
        page.goto(host_url)
    assert wait_until_idle(page.frames[1])["settings"]["trees"] == 5


def test_sandboxed_embed_restores_settings_and_adds_no_history_entries(open_host, make_iframe):
    attributes = 'width="900" height="700" sandbox="allow-scripts"'
    page, frame = open_host(make_iframe("controls=dataset&trees=7", attributes))
    wait_until_idle(frame)
    history_length = page.evaluate("history.length")
    frame.get_by_role("radio", name="Spiral").check()
    set_settings(page, "{ lesson: 'exercises' }")
    frame.get_by_role("button", name="Next").click()
    frame.get_by_role("button", name="Leave the lesson").click()
    settings = wait_until_idle(frame)["settings"]
    assert (settings["dataset"], settings["trees"], settings["controls"]) == ("spiral", 7, "dataset")
    assert page.evaluate("history.length") == history_length


def test_initially_hidden_frame_fills_when_shown(open_host, make_iframe):
    page, frame = open_host(f"<div hidden>{make_iframe('dataset=quadrants&controls=none&panels=none')}</div>")
    wait_for_message(page, "ready")
    assert get_messages(page, "height") == []
    page.evaluate("document.querySelector('div').hidden = false")
    wait_until_idle(frame)
    area = frame.locator("#markers").bounding_box()
    assert area["width"] > 650
    assert area["height"] > 380


@pytest.mark.parametrize("scale", [0.5, 1.6])
def test_click_in_scaled_frame_maps_to_data_coordinates(open_host, make_iframe, scale):
    page, frame = open_host(f'<div style="transform: scale({scale}); transform-origin: 0 0">{make_iframe()}</div>')
    wait_until_idle(frame)
    assert click_plot(page, frame, 2.4, 1.6) == pytest.approx([2.4, 1.6], abs=0.04)


def test_sandboxed_embed_works_and_reports_blocked_link(open_host, make_iframe):
    page, frame = open_host(make_iframe("panels=scores,trees", 'sandbox="allow-scripts" width="900" height="600"'))
    wait_until_idle(frame)
    assert frame.evaluate("origin") == "null"
    frame.get_by_label("Number of trees").fill("5")
    assert wait_until_idle(frame)["oob_accuracy"] == fetch_json("forest", trees=5)["oob_accuracy"]
    assert set_settings(page, "{ depth: 3 }")["applied"] == {"depth": 3}
    frame.get_by_role("link", name="Open in Forest Playground").click()
    expect(frame.locator("#notices")).to_contain_text("may not open tabs")


def test_full_playground_link_keeps_settings(open_host, make_iframe, server):
    page, frame = open_host(make_iframe("controls=depth&panels=none&dataset=xor"))
    wait_until_idle(frame)
    frame.get_by_label("Max depth").fill("3")
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Open in Forest Playground").click()
    expect(opened.value).to_have_url(f"{server.url}?dataset=xor&depth=3")


def test_set_message_applies_valid_settings_and_rejects_invalid(open_host, make_iframe):
    page, frame = open_host(make_iframe("noise=0.9"))
    wait_until_idle(frame)
    reply = set_settings(page, "{ dataset: 'spiral', trees: '5', bootstrap: 1, points: null, depth: 'abc' }")
    assert reply == {
        "type": "forest:reply",
        "id": 7,
        "applied": {"dataset": "spiral", "trees": 5, "bootstrap": True, "points": None},
        "refused": {"depth": "Could not use depth=abc: it must be a whole number from 1 to 64."},
    }
    wait_until_idle(frame)
    post_message(page, "{ type: 'forest:get' }")
    reported, expected = wait_for_message(page, "drawn"), fetch_json("forest", dataset="spiral", trees=5)
    assert (reported["training_accuracy"], reported["oob_accuracy"]) == (
        expected["training_accuracy"],
        expected["oob_accuracy"],
    )
    assert reported["settings"]["depth"] == 12

    invalid_settings = {
        "trees": "9999999",
        "depth": "[3]",
        "noise": "NaN",
        "seed": "null",
        "theme": "'<b>'",
        "min_leaf": "1.5",
    }
    invalid_settings |= {"controls": "'<img>'", "grid": "9", "constructor": "1", "tres": "5", "vote": "{ toString: 1 }"}
    reply = set_settings(page, "{" + ", ".join(f"{name}: {value}" for name, value in invalid_settings.items()) + "}")
    assert (reply["applied"], set(reply["refused"])) == ({}, set(invalid_settings))
    assert list(set_settings(page, "'trees=3'")["refused"]) == ["settings"]
    assert wait_until_idle(frame)["settings"] == reported["settings"]


def test_messages_from_non_parent_windows_are_ignored(open_host, make_iframe):
    page, frame, sibling = open_host(make_iframe() + "<iframe></iframe>")
    wait_until_idle(frame)
    sibling.evaluate("parent.frames[0].postMessage({ type: 'forest:set', settings: { trees: 2 } }, '*')")
    for unrelated_message in ("null", "'text'", "{ type: 'other' }"):
        post_message(page, unrelated_message)
    set_settings(page, "{ depth: 5 }")
    settings = wait_until_idle(frame)["settings"]
    assert (settings["trees"], settings["depth"]) == (60, 5)


def test_drawing_is_not_posted_to_parent(open_host, make_iframe):
    page, frame = open_host(make_iframe("controls=draw,trees"))
    wait_until_idle(frame)
    page.evaluate("messages = []")
    frame.get_by_role("button", name="Draw").click()
    frame.wait_for_function("() => drawn.at(-1).settings.dataset === 'drawn'")
    set_settings(page, "{ trees: 3 }")
    assert wait_until_idle(frame)["training_accuracy"] > 0
    assert wait_for_message(page, "drawn") == {"type": "forest:drawn", "private": True}


def test_uploaded_file_is_not_posted_to_parent(open_host, make_iframe):
    page, frame = open_host(make_iframe("controls=own_data&panels=scores,features", 'width="900" height="700"'))
    wait_until_idle(frame)
    table = "\n".join(["salary,age,kind", *(f"{4242 + n % 7},{n * 5 % 11},secret {n % 7 > 3}" for n in range(40))])
    frame.locator("#file-input").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table.encode()})
    frame.get_by_role("button", name="Show the forest").click()
    frame.wait_for_function("() => drawn.at(-1).settings.dataset === 'file'")
    set_settings(page, "{ spot: '4243,5' }")
    page.evaluate("frames[0].postMessage({ type: 'forest:get' }, '*')")
    wait_until_idle(frame)
    assert wait_for_message(page, "drawn") == {"type": "forest:drawn", "private": True}

    # Nothing from the file leaks after the parent selects another dataset.
    page.evaluate("frames[0].postMessage({ type: 'forest:set', settings: { dataset: 'xor' } }, '*')")
    page.wait_for_function("() => messages.some(({ settings }) => settings)")
    wait_until_idle(frame)
    assert not re.search("salary|secret|4243,|forest:height", page.evaluate("JSON.stringify(messages.slice(1))"))


def test_embed_has_no_serious_axe_violations(visit):
    violations = Axe().run(visit("embed=1", width=360, height=480)).response["violations"]
    assert [violation["id"] for violation in violations if violation["impact"] in ("serious", "critical")] == []


def test_mkdocs_example_retrains_on_input(new_page, server, host_url, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text(read_docs_example("MkDocs", server), "utf-8")
    # The default theme fetches its syntax highlighter from another host.
    (tmp_path / "mkdocs.yml").write_text("site_name: Course\ntheme: {name: mkdocs, highlightjs: false}")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet", "--strict"], cwd=tmp_path, check=True)
    page = new_page()
    page.goto(f"{host_url}site/")
    frame = page.wait_for_selector("iframe").content_frame()
    frame.get_by_label("Number of trees").fill("9")
    assert wait_until_idle(frame)["oob_accuracy"] == fetch_json("forest", trees=9)["oob_accuracy"]


@pytest.mark.skipif(not REVEAL_DIRECTORY.exists() and not os.environ.get("CI"), reason="needs `npm ci`")
def test_reveal_js_example_maps_click_to_data_coordinates(open_host, server, tmp_path):
    shutil.copytree(REVEAL_DIRECTORY, tmp_path / "dist", ignore=shutil.ignore_patterns("theme", "plugin"))
    slides = f"<section>Title</section>{read_docs_example('reveal.js', server)}"
    page, frame = open_host(
        f'<link rel="stylesheet" href="dist/reveal.css"><div class="reveal"><div class="slides">{slides}</div></div>'
        '<script src="dist/reveal.js"></script><script>Reveal.initialize({ transition: "none" })</script>'
    )
    page.wait_for_function("() => Reveal.isReady()")
    page.keyboard.press("ArrowRight")
    wait_until_idle(frame)
    assert click_plot(page, frame, 2.4, 1.6) == pytest.approx([2.4, 1.6], abs=0.04)
