"""A teacher's table and lesson go to an exported site, a learner completes it there, and the hand-in is graded."""

import csv
import random

import pytest
from playwright.sync_api import expect

from forest.cli import main
from tests.support.browser import wait_until_idle
from tests.support.static_site import CAN_EXPORT, export_site, serve_directory

pytestmark = pytest.mark.skipif(not CAN_EXPORT, reason="the export needs npm")

LESSON = """format: 2

# Hearts

## Guess

scene: dataset=heart&test_size=30&trees=1&depth=1&bootstrap=0&random_feature=0
then: depth=12

### Predict

What will a deep tree score on its training rows?

- [x] 100%
  > It memorizes them.
- [ ] The same as on the test set

## Find a small tree

scene: dataset=heart&test_size=30&trees=1&depth=1&bootstrap=0&random_feature=0
controls: depth
goal: test_accuracy >= 90%, leaves <= 8
"""
PYTHON_START_MS = 90_000


def make_table(row_count):
    """The label needs two splits, so one cannot meet the goal."""
    rng = random.Random(0)
    rows = [(rng.randint(30, 80), rng.randint(100, 180)) for _ in range(row_count)]
    lines = (f"{age},{pressure},{'ill' if age > 45 and pressure > 125 else 'well'}\n" for age, pressure in rows)
    return "age,pressure,diagnosis\n" + "".join(lines)


def test_unit_is_exported_completed_and_graded(new_page, tmp_path):
    for name, text in {"tables/heart.csv": make_table(300), "lessons/hearts.md": LESSON}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, "utf-8")
    options = ["--data", str(tmp_path / "tables"), "--lessons", str(tmp_path / "lessons")]
    site = export_site(tmp_path / "site", *options)

    page = new_page()
    page.set_default_timeout(PYTHON_START_MS)
    with serve_directory(site) as url:
        page.goto(f"{url}?lesson=hearts")
        page.get_by_label("100%").check()
        page.get_by_role("button", name="Answer").click()
        expect(page.locator("#feedback")).to_contain_text("It memorizes them.")
        page.click("#next-step")
        wait_until_idle(page)
        expect(page.locator("#goal-status")).to_have_text("Not met yet.")
        page.get_by_role("slider", name="Max depth").press("ArrowRight")
        expect(page.locator("#goal-status")).to_have_text("Goal met.", timeout=20_000)
        page.get_by_role("button", name="Hand in").click()
        page.get_by_label("Your name").fill("=Learner Ü")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download hand-in").click()
        download.value.save_as(tmp_path / "hand-ins" / download.value.suggested_filename)

        main(["grade", str(tmp_path / "hand-ins"), *options, "--output", str(tmp_path / "grades.csv")])
        (row,) = csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines())
        assert list(row.values())[:7] == ["hand-in-learner-ü.json", "'=Learner Ü", "2", "2", "", "1", "1"]
        assert f"90%: {page.locator('#goal-conditions b').first.inner_text()}." in row["hearts 2 goal detail"]

        # The same browser, with its cache, gets an edited table.
        (tmp_path / "tables/heart.csv").write_text(make_table(120), "utf-8")
        export_site(site, *options)
        page.goto(f"{url}?dataset=heart")
        assert wait_until_idle(page)["oob_scored"] == 120
        expect(page.locator("#table-picker")).to_have_value("heart")
        assert [path.read_text("utf-8") for path in site.glob("data/*/*")] == [make_table(120)]
