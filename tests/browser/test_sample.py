"""The `sample` panel, which replays the bootstrap."""

from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle

TRAY = "#draws-tray .marble:not(.empty)"


def list_drawn_rows(**settings):
    return [str(index + 1) for index in fetch_json("sample", dataset="marbles", **settings)["draws"]]


def test_keyboard_draws_the_real_sample_one_marble_at_a_time(visit):
    page, expected = visit("dataset=marbles&focus=sample"), list_drawn_rows()
    page.locator("#draw-one").focus()
    for count in range(1, 10):
        page.keyboard.press("Enter")
        expect(page.locator(TRAY)).to_have_text(expected[:count])
    expect(page.locator("#draws-bag .left-out")).to_have_text(sorted(set("123456789") - set(expected)))
    expect(page.locator("#draws-chart .key")).to_contain_text(f"(1 − 1/9)⁹ = {(8 / 9) ** 9:.1%}")
    wait_until_idle(page)
    expect(page.locator("#tree-badge")).to_contain_text("Tree 1")

    page.keyboard.press("Enter")
    expect(page.locator("#draws-heading")).to_have_text("The sample of tree 2")
    page.keyboard.press("Enter")
    expect(page.locator(TRAY)).to_have_text(list_drawn_rows(tree=2)[:1])


def test_animation_pauses_and_resumes_by_touch(visit):
    page = visit("dataset=marbles&focus=sample&sample=67", width=360, height=720, has_touch=True)
    page.locator("#draw-rest").dispatch_event("click")
    page.locator("#draw-rest").dispatch_event("click")
    page.wait_for_timeout(1000)
    assert 0 < page.locator(TRAY).count() < 6
    page.get_by_role("button", name="Draw the rest").tap()
    expect(page.locator(TRAY)).to_have_text(list_drawn_rows(sample=67), timeout=20_000)
    expect(page.locator("#draws-chart .key")).to_contain_text(f"(1 − 1/9)⁶ = {(8 / 9) ** 6:.1%}")


def test_reduced_motion_draws_many_large_samples_at_once(visit):
    page = visit("points=10000&trees=20&depth=1&focus=sample", reduced_motion="reduce")
    mean = fetch_json("sample", points=10_000, trees=20, depth=1)["mean_oob_fractions"][-1]
    page.get_by_role("button", name="Draw 20 samples").click()
    assert f"Over 20 samples, {mean:.1%} of the 10,000 rows" in page.locator("#draws-status").inner_text()
    expect(page.locator("#draws-chart .trace").first.locator(".point")).to_have_count(20)

    page.get_by_label("Bootstrap samples").uncheck()
    expect(page.locator("#draws-status")).to_contain_text("none is left out")
    expect(page.locator("#draws-buttons")).to_be_hidden()
