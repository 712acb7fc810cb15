"""The Share dialog, and the LAN sharing dialog."""

import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from werkzeug.serving import make_server

from forest.server.app import create_app
from forest.server.lan import make_lan_share
from tests.support import ROOT
from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle

LAN_URL = "http://192.168.1.23:8000/"  # displayed, never requested
DRAWING_QUERY = "dataset=drawn#v=1&frame=0,10,0,10&class=blue&class=orange&points=MNQMNQAw1AtxsB&check=4d3ea560"


def open_share_dialog(page):
    page.get_by_role("button", name="Share").click()
    return page.get_by_role("dialog", name="Share")


def get_preview_frame(page):
    frame = page.wait_for_selector("#share-preview iframe").content_frame()
    frame.wait_for_function("() => window.drawn?.length")
    return frame


def read_clipboard(page):
    """Return the clipboard text by pasting it into a new textarea."""
    page.evaluate("document.querySelector('dialog[open]').appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("ControlOrMeta+V")
    return page.evaluate("document.activeElement.value")


def find_serious_violations(page, selector):
    violations = Axe().run(page, selector, {"iframes": False}).response["violations"]
    return [violation["id"] for violation in violations if violation["impact"] in ("serious", "critical")]


def test_checkboxes_update_preview_and_embed_code(visit, new_page, server):
    page = visit("dataset=spiral&trees=7")
    dialog = open_share_dialog(page)
    expect(dialog).to_contain_text("works on this machine only")
    expect(dialog.get_by_label("Link to this plot")).to_have_value(f"{server.url}?dataset=spiral&trees=7")
    frame = get_preview_frame(page)
    for name in ("Max depth", "Bootstrap samples", "Random feature per split", "Legend"):
        dialog.get_by_role("checkbox", name=name).uncheck()
    for name in ("Noise", "Tree gallery"):
        dialog.get_by_role("checkbox", name=name).check()
    assert find_serious_violations(page, "#share-dialog") == []

    host = new_page()
    host.set_content(dialog.get_by_label("Code for your page").input_value().replace("lazy", "eager"))
    for embed in (frame, host.frames[1]):
        expect(embed.locator("#gallery")).to_be_visible()
        result = wait_until_idle(embed)
        names = embed.locator("[data-control]:visible").evaluate_all(
            "(nodes) => nodes.map((node) => node.dataset.control)"
        )
        assert names == ["noise", "trees"]
        expect(embed.locator("#legend")).to_be_hidden()
        assert result["oob_accuracy"] == fetch_json("forest", dataset="spiral", trees=7)["oob_accuracy"]

    for checkbox in dialog.locator("#share-controls input").all():
        checkbox.evaluate("(box) => box.checked && box.click()")
    assert "controls=none" in dialog.get_by_label("The embed's address").input_value()
    page.keyboard.press("Escape")
    expect(page.locator("iframe")).to_have_count(0)
    expect(page.get_by_role("button", name="Share")).to_be_focused()
    assert page.url == f"{server.url}?dataset=spiral&trees=7"


def test_embed_includes_lesson_step_unless_unchecked(visit):
    page = visit("lesson=exercises&step=4&depth=3")
    dialog = open_share_dialog(page)
    expect(get_preview_frame(page).locator("#step-title")).to_have_text("A hard shape")
    expect(dialog.get_by_role("checkbox")).to_have_count(1)
    embed = visit(dialog.get_by_label("The embed's address").input_value().split("?")[1])
    expect(embed.locator("#step-title")).to_have_text("A hard shape")
    settings = wait_until_idle(embed)["settings"]
    assert (settings["embed"], settings["depth"]) == (True, 3)

    dialog.get_by_label("Include the lesson step").uncheck()
    assert "lesson" not in dialog.get_by_label("The embed's address").input_value()
    expect(dialog.get_by_role("checkbox", name="Max depth")).to_be_visible()


@pytest.mark.parametrize(
    ("dataset", "library", "command"),
    [
        ("xor", "Our forest", "pip install ."),
        ("xor", "scikit-learn", "pip install scikit-learn"),
        ("mushrooms", "scikit-learn", 'pip install ".[rivals]"'),
    ],
)
def test_python_section_shows_install_command(visit, dataset, library, command):
    dialog = open_share_dialog(visit(f"dataset={dataset}"))
    dialog.get_by_role("radio", name="Python").check()
    dialog.get_by_role("radio", name=library).check()
    expect(dialog.locator("#share-needs code")).to_have_text(command)


def test_every_checkbox_has_title_and_is_documented(visit):
    manual = (ROOT / "docs/settings.md").read_text("utf-8")
    checkboxes = open_share_dialog(visit()).get_by_role("checkbox")
    titles = dict(checkboxes.evaluate_all("(boxes) => boxes.map((box) => [box.value, box.parentNode.textContent])"))
    assert len(titles) > 30
    assert [name for name, title in titles.items() if title == name or f"`{name}`" not in manual] == []


def test_copy_by_keyboard_works_without_clipboard_api(visit, server):
    page = visit("trees=3", width=360, height=640)
    page.evaluate("delete Navigator.prototype.clipboard")
    dialog = open_share_dialog(page)
    assert dialog.evaluate("(dialog) => dialog.scrollWidth === dialog.clientWidth")
    dialog.get_by_role("button", name="Copy link").press("Enter")
    expect(dialog.get_by_role("button", name="Copied")).to_be_focused()
    assert read_clipboard(page) == f"{server.url}?trees=3"


def test_drawing_is_included_in_link_and_embed(visit):
    page = visit(DRAWING_QUERY)
    dialog = open_share_dialog(page)
    for label in ("Link to this plot", "The embed's address"):
        assert dialog.get_by_label(label).input_value().endswith(DRAWING_QUERY[DRAWING_QUERY.index("#") :])
    assert wait_until_idle(get_preview_frame(page))["oob_scored"] == wait_until_idle(page)["oob_scored"] > 0


def test_uploaded_file_shows_link_warning_and_script(visit):
    page = visit()
    table = "\n".join(["a,b,kind", *(f"{n % 7},{n * 5 % 11},k{n % 7 > 3}" for n in range(40))])
    page.locator("#file-input").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table.encode()})
    page.get_by_role("button", name="Show the forest").click()
    wait_until_idle(page)
    dialog = open_share_dialog(page)
    expect(dialog).to_contain_text("Your file is not in the link")
    dialog.get_by_role("radio", name="Python").check()
    wait_until_idle(page)
    assert "load_data(path" in dialog.get_by_label("Python script").input_value()


def test_copy_as_python_copies_selected_script(visit):
    page = visit("dataset=xor&depth=3")
    scripts = fetch_json("script", dataset="xor", depth=3)
    dialog = open_share_dialog(page)
    dialog.get_by_role("radio", name="Python").check()
    expect(dialog.get_by_label("Python script")).to_have_value(scripts["forest"])
    dialog.get_by_role("radio", name="scikit-learn").check()
    expect(dialog).to_contain_text("needs only scikit-learn")
    assert find_serious_violations(page, "#share-dialog") == []
    dialog.get_by_role("button", name="Copy as Python").click()
    assert read_clipboard(page) == scripts["sklearn"]


@pytest.fixture
def lan_server_url():
    """The URL of the page as `--share` renders it, served on loopback."""
    wsgi_server = make_server("127.0.0.1", 0, create_app(lan_share=make_lan_share(LAN_URL)), threaded=True)
    thread = threading.Thread(target=wsgi_server.serve_forever, args=[0.05])
    thread.start()
    yield f"http://127.0.0.1:{wsgi_server.port}/"
    wsgi_server.shutdown()
    thread.join()


def test_lan_sharing_shows_qr_code_and_uses_lan_url(new_page, lan_server_url):
    page = new_page(1024, 768)
    page.goto(f"{lan_server_url}?trees=5")
    wait_until_idle(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 1024
    page.get_by_role("button", name="Join").click()
    qr_code = page.get_by_role("img", name="QR code")
    expect(qr_code).to_be_in_viewport(ratio=1)
    assert qr_code.bounding_box()["height"] > 550
    expect(page.get_by_text(LAN_URL.rstrip("/"))).to_be_in_viewport(ratio=1)
    assert find_serious_violations(page, "#lan-dialog") == []

    page.keyboard.press("Escape")
    dialog = open_share_dialog(page)
    expect(dialog.get_by_label("Link to this plot")).to_have_value(f"{LAN_URL}?trees=5")
    expect(dialog).to_contain_text("works on this network only")
    assert get_preview_frame(page).url.startswith(lan_server_url)
