"""What a screen reader hears."""

import re

from playwright.sync_api import expect

from tests.support.browser import wait_until_idle

RECORD_ANNOUNCEMENTS = """() => {
  window.announced = [];
  new MutationObserver((changes) => announced.push(...changes.map(({ target }) => target.textContent)))
    .observe(document.getElementById("announcements"), { childList: true, subtree: true });
}"""


def test_scores_are_announced_once_when_the_slider_rests(visit):
    page = visit()
    expect(page.locator("#announcements")).to_have_text("")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.evaluate(RECORD_ANNOUNCEMENTS)
    for depth in (7, 3, 1):
        page.locator("#depth").fill(str(depth))
        expect(page.locator("#plot")).to_have_attribute("aria-busy", "false")
        page.clock.run_for(300)
    assert page.evaluate("announced") == []
    page.clock.run_for(1000)
    training, oob = (page.inner_text(f"#{kind}-score") for kind in ("training", "oob"))
    assert page.evaluate("announced") == [f"Training accuracy {training}. Out-of-bag accuracy {oob}."]


def test_new_data_is_announced_with_class_counts_and_without_hidden_scores(visit):
    page = visit("panels=legend")
    expect(page.locator("#plot-summary")).to_contain_text("200 training rows. blue: 100, orange: 100.")
    page.select_option("#table-picker", "iris")
    expect(page.locator("#announcements")).to_have_text(re.compile(r"setosa: 50, versicolor: 50, virginica: 50\.$"))


def test_arrow_keys_announce_position_and_votes_without_the_panel(visit):
    page = visit("embed=1&spot=0.5,0.25")
    page.press("#plot-box", "ArrowRight")
    wait_until_idle(page)
    x = re.search(r"spot=([\d.]+),", page.url)[1]
    announcements = page.locator("#announcements")
    expect(announcements).to_contain_text(f"At x {x}, y 0.25.")
    tree_counts = re.findall(r"(?:blue|orange) \d+%, chosen by (\d+) tree", announcements.text_content())
    assert sum(map(int, tree_counts)) == 60
    page.keyboard.press("Enter")
    expect(announcements).to_contain_text(re.compile(r"Row \d+, labeled (blue|orange), at x"))
    page.keyboard.press("Escape")
    expect(announcements).to_contain_text("Nothing selected.")


def test_drawing_cursor_position_is_announced(visit):
    page = visit()
    page.click("#draw")
    page.press("#plot-box", "ArrowUp")
    expect(page.locator("#announcements")).to_contain_text(re.compile(r"Cursor at x [−\d.]+, y [−\d.]+, class blue\."))


def test_live_regions_give_an_embed_no_scrollbar(visit):
    assert visit("embed=1", width=800, height=500).evaluate("document.documentElement.scrollHeight") == 500
