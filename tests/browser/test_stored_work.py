"""A user's files, drawing and custom sample outlast reloads and unrelated changes."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_upload import choose_file, confirm_preview, make_csv, upload_file
from tests.support.browser import wait_until_idle


def select_table(page, label):
    page.get_by_label("Table", exact=True).select_option(label=label)
    return wait_until_idle(page)


def draw_three_classes(page):
    page.locator("#draw").click()
    wait_until_idle(page)
    page.get_by_role("button", name="Add a class").click()
    page.locator("#plot").click(position={"x": 300, "y": 200})
    return wait_until_idle(page)


def test_every_file_is_listed_with_its_columns_until_removed(visit, server):
    page = visit()
    choose_file(page, make_csv(40), "first.csv")
    page.locator("#preview-label").select_option(label="shelf")
    expect(page.locator("#preview")).to_contain_text("predict shelf")
    first = confirm_preview(page)
    for index in range(11):
        choose_file(page, make_csv(20 + index), f"other {index}.csv")
        confirm_preview(page)
    page.goto(server.url)
    expect(page.locator("#table-picker option", has_text=".csv")).to_have_count(12)
    select_table(page, "first.csv")
    expect(page.locator("#oob-note")).to_contain_text("40 of 40")
    assert wait_until_idle(page) == first

    page.get_by_role("button", name="Columns…").click()
    page.get_by_role("button", name="Forget file").click()
    expect(page.get_by_role("radio", name="Moons")).to_be_checked()
    page.reload()
    expect(page.locator("#table-picker option", has_text=".csv")).to_have_count(11)


LIST_OPEN_FILES = """async () => {
  const { state } = forestModules["state/store.js"];
  return [...state.openFiles.values()].map(({ name }) => name);
}"""


@pytest.mark.parametrize(
    ("has_storage", "expected_names"), [(True, ["second.csv"]), (False, ["first.csv", "second.csv"])]
)
def test_earlier_file_is_released_only_if_stored(visit, has_storage, expected_names):
    page = visit()
    if not has_storage:
        page.evaluate("() => { IDBObjectStore.prototype.put = function () { this.transaction.abort(); }; }")
    choose_file(page, make_csv(40), "first.csv")
    first = confirm_preview(page)
    choose_file(page, make_csv(30), "second.csv")
    confirm_preview(page)
    assert page.evaluate(LIST_OPEN_FILES) == expected_names

    page.go_back()
    expect(page.locator("#oob-note")).to_contain_text("40 of 40")
    assert wait_until_idle(page) == first


def test_file_stored_without_entry_is_listed(visit, server):
    page = visit()
    upload_file(page, make_csv(40))
    page.evaluate("localStorage.clear()")  # release 0.1 stored the IndexedDB record alone
    page.goto(server.url)
    select_table(page, "boxes.csv")
    expect(page.locator("#oob-note")).to_contain_text("40 of 40")


def test_drawing_is_listed_after_reload_on_other_data(visit):
    page = visit()
    drawn = draw_three_classes(page)
    select_table(page, "Iris")
    page.reload()
    assert select_table(page, "Your drawing") == drawn


@pytest.mark.parametrize("third_class", ["green", "NA", "apple"])
def test_drawing_csv_keeps_class_names_and_order(visit, third_class):
    page = visit()
    draw_three_classes(page)
    page.get_by_label("Name of the class").fill(third_class)
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.locator("#save-drawing").click()
    assert upload_file(page, download.value.path().read_text("utf-8"))["oob_scored"] == 201
    legend = page.locator("#legend").inner_text()
    assert legend.index("blue") < legend.index("orange") < legend.index(third_class)
    expect(page.locator("#axis-x option")).to_have_text(["x", "y"])


def test_class_can_be_removed_and_restored(visit):
    page = visit()
    assert draw_three_classes(page)["oob_scored"] == 201
    page.get_by_role("radio", name="blue").check()
    page.get_by_role("button", name="Remove this class").click()
    assert wait_until_idle(page)["oob_scored"] == 101
    expect(page.locator("#legend")).not_to_contain_text("blue")
    expect(page.get_by_role("radio", name="orange")).to_be_focused()
    page.get_by_role("button", name="Undo").click()
    assert wait_until_idle(page)["oob_scored"] == 201
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page.get_by_role("button", name="Undo")).to_be_focused()


def test_custom_sample_survives_axes_training_columns_and_noise_features(visit):
    page = visit("dataset=penguins&tab=features")
    form = page.locator("#case-fields")
    form.get_by_label("body mass").fill("5E3")
    form.get_by_label("bill length").fill("41.5")

    def read_values():
        wait_until_idle(page)
        return form.locator("input, select").evaluate_all("(fields) => fields.map(({ value }) => value && +value)")

    described = read_values()
    assert {5000, 41.5} <= set(described)
    page.locator("#axis-y").select_option(label="body mass (g)")
    assert read_values() == described
    page.get_by_label("Train on").select_option("axes")
    assert read_values() == [41.5, 5000]
    form.get_by_label("body mass").fill("4321")
    page.get_by_label("Train on").select_option("all")
    edited = [4321 if value == 5000 else value for value in described]
    assert read_values() == edited
    page.goto(f"{page.url}&useless=1")
    assert read_values()[: len(edited)] == edited
