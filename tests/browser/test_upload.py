import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from forest.data.limits import MAX_BYTES
from tests.support.browser import wait_until_idle
from tests.support.server import Server


def make_csv(row_count, classes=("small", "<b>big</b>")):
    lines = [f"{row + 1},{row % 9}.5,{row * 7 % 11}.25,{row % 4},{classes[row % 9 > 4]}" for row in range(row_count)]
    return "\n".join(["id,width,height,shelf,size", *lines])


def choose_file(page, text, name="boxes.csv"):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def confirm_preview(page):
    page.get_by_role("button", name="Show the forest").click()
    return wait_until_idle(page)


def upload_file(page, text):
    choose_file(page, text)
    return confirm_preview(page)


@pytest.mark.parametrize(
    "dispatch_script",
    [
        """(text) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "boxes.csv"));
          scores.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        """(text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text.replaceAll(",", "\\t"));
          document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
    ],
    ids=["drop", "paste"],
)
def test_dropped_or_pasted_table_opens_in_one_click(visit, dispatch_script):
    page = visit()
    page.evaluate(dispatch_script, make_csv(40))
    expect(page.locator("#preview")).to_contain_text("40 rows. The forest will predict size from 3 columns")
    expect(page.get_by_role("row", name="id Left out: row numbers")).to_be_visible()
    assert confirm_preview(page)["oob_scored"] == 40
    expect(page.locator("#legend")).to_contain_text("<b>big</b>")


def test_preview_changes_label_task_axes_and_columns(visit):
    page = visit()
    choose_file(page, make_csv(40))
    dialog = page.locator("#preview")
    dialog.get_by_label("Task").select_option("regression")
    expect(dialog.get_by_role("alert")).to_contain_text("Regression needs numbers")
    expect(dialog.get_by_role("button", name="Show the forest")).to_be_disabled()
    assert [violation["id"] for violation in Axe().run(page, "#preview").response["violations"]] == []

    page.locator("#preview-label").select_option(label="shelf")
    expect(dialog).to_contain_text("predict shelf from 3 columns")
    dialog.get_by_label("Task").select_option("regression")
    dialog.get_by_role("checkbox", name="height").uncheck()
    expect(dialog).to_contain_text("from 2 columns")
    page.locator("#preview-x").select_option(label="size")
    result = confirm_preview(page)
    expected_settings = {"label": 4, "task": "regression", "columns": "2,5", "x": 5, "y": 2}
    assert expected_settings.items() <= result["settings"].items()
    assert "oob_r2" in result

    page.get_by_role("button", name="Columns…").click()
    expect(dialog.get_by_role("checkbox", name="height")).not_to_be_checked()


def test_builtin_table_shows_credit_and_axis_controls(visit):
    page = visit()
    page.get_by_label("Table", exact=True).select_option(label="Penguins")
    assert wait_until_idle(page)["oob_scored"] == 344
    expect(page.get_by_text("Palmer Station LTER")).to_be_visible()
    page.locator("#axis-x").select_option(label="flipper length (mm)")
    wait_until_idle(page)
    expect(page.locator("#plotly .xtitle")).to_have_text("flipper length (mm)")
    expect(page.locator("#plotly .ytitle")).to_have_text("bill length (mm)")
    page.get_by_label("Train on").select_option("axes")
    expect(page.locator("#caption")).not_to_contain_text("slice")


def test_invalid_file_keeps_current_state(visit, tmp_path):
    page = visit()
    before, url = upload_file(page, make_csv(40)), page.url
    for text, message in [
        ("%PDF-1.7", "does not look like a table"),
        ("", "empty"),
    ]:
        choose_file(page, text)
        expect(page.locator("#notices")).to_contain_text(message)
    (tmp_path / "huge.csv").write_bytes(bytes(MAX_BYTES + 1))
    page.locator("#file-input").set_input_files(tmp_path / "huge.csv")
    expect(page.locator("#notices")).to_contain_text("20 MB")
    choose_file(page, make_csv(30) + "\n1,2,3,4,5,6,7")
    expect(page.locator("#preview-error")).to_contain_text("Row 32 has 7 values")
    page.get_by_role("button", name="Cancel").click()
    assert (wait_until_idle(page), page.url) == (before, url)
    page.get_by_role("slider", name="Max depth").fill("3")
    assert wait_until_idle(page)["oob_scored"] == 40


def test_file_survives_server_restart_and_reload(new_page):
    with Server("--workers", "2") as server:
        page = new_page()
        page.goto(server.url)
        upload_file(page, make_csv(40))
        server.stop()
        server.start()
        page.get_by_role("slider", name="Max depth").fill("3")
        after = wait_until_idle(page)
        assert (after["settings"]["depth"], after["oob_scored"]) == (3, 40)
        page.reload()
        assert wait_until_idle(page) == after


def test_tabs_and_history_entries_keep_separate_files(visit, server):
    first = visit()
    second = first.context.new_page()
    second.goto(server.url)
    upload_file(first, make_csv(40))
    upload_file(second, make_csv(25))
    for page, row_count in [(first, 40), (second, 25)]:
        page.reload()
        assert wait_until_idle(page)["oob_scored"] == row_count
    upload_file(first, make_csv(30))
    first.go_back()
    expect(first.locator("#oob-note")).to_contain_text("40 of 40")

    # A link that names no file must not fall back on the last one.
    first.evaluate("location.hash = 'file=unknown'")
    expect(first.locator("#file-absent")).to_be_visible()
    expect(first.locator("#oob-note")).not_to_contain_text("scored")


def test_second_visitor_cannot_access_upload(visit, new_page, server):
    owner = visit("depth=2")
    upload_file(owner, make_csv(40, ("secret", "private")))
    owner.locator("#axis-x").select_option(label="shelf")
    original = wait_until_idle(owner)

    other_visitor = new_page()
    other_visitor.goto(owner.url)
    expect(other_visitor.locator("#file-absent")).to_contain_text("the file is not in it")
    preview_url, fingerprint = f"{server.url}api/preview?dataset=file", owner.url.partition("#file=")[2]
    responses = [other_visitor.request.get(preview_url), other_visitor.request.post(preview_url)]
    responses += [
        other_visitor.request.post(preview_url, headers={"X-Data-Key": key}) for key in ("0" * 40, fingerprint * 2)
    ]
    assert [(response.status, "secret" in response.text()) for response in responses] == [(409, False)] * 4

    choose_file(other_visitor, make_csv(40, ("secret", "private")), "renamed.csv")
    assert wait_until_idle(other_visitor) == original


def test_deleted_file_is_removed_from_browser_store(visit):
    page = visit()
    upload_file(page, make_csv(40))
    page.get_by_role("button", name="Columns…").click()
    page.get_by_role("button", name="Forget file").click()
    expect(page.get_by_role("radio", name="Moons")).to_be_checked()
    page.go_back()
    expect(page.locator("#file-absent")).to_be_visible()


def test_file_opens_in_sandboxed_frame(new_page, server):
    page = new_page()
    page.goto(f"{server.url}healthz")
    page.set_content('<iframe sandbox="allow-scripts" src="/" width="1300" height="740"></iframe>')
    frame = page.frame_locator("iframe")
    expect(frame.locator("#oob-note")).to_contain_text("200 of 200")
    frame.locator("#file-input").set_input_files({"name": "a.csv", "mimeType": "", "buffer": make_csv(40).encode()})
    frame.get_by_role("button", name="Show the forest").click()
    expect(frame.locator("#oob-note")).to_contain_text("40 of 40")
    expect(frame.locator("#notices")).to_contain_text("cannot keep the file")


def test_preview_marks_raw_rows_and_corrects_header_and_decimal_mark(visit):
    page = visit()
    rows = [f"{row % 9 + 1}.{row * 37 % 900 + 100};{row % 5};{'ab'[row % 2]}" for row in range(30)]
    choose_file(page, "\n".join(["Survey;of;2020", "", "rent;rooms;kind", *rows]))
    dialog = page.locator("#preview")
    expect(dialog.locator("#preview-cells th")).to_contain_text(["1 Skipped", "3 Header", "4 Data"])
    expect(dialog).to_contain_text("That label is a guess")
    assert [violation["id"] for violation in Axe().run(page, "#preview").response["violations"]] == []
    for mark, expected in [("comma", "1100 · 2137"), ("point", "1.1 · 2.137")]:
        dialog.get_by_label("Decimal mark").select_option(mark)
        expect(dialog.locator("#preview-columns")).to_contain_text(expected)
    dialog.get_by_label("Header row").fill("4")
    page.keyboard.press("Tab")
    expect(dialog).to_contain_text("29 rows")
    assert confirm_preview(page)["oob_scored"] == 29


def test_preview_of_unreadable_file_offers_encoding(visit):
    page = visit()
    content = make_csv(40, ("小型包装", "大型包装")).encode("gbk")
    page.locator("#file-input").set_input_files({"name": "a.csv", "mimeType": "", "buffer": content})
    expect(page.locator("#preview-error")).to_contain_text("encoding")
    page.get_by_label("Encoding").select_option(label="Chinese (GBK)")
    confirm_preview(page)
    page.reload()
    expect(page.locator("#legend")).to_contain_text("大型包装")


def test_preview_keeps_regression_task_while_label_is_text(visit):
    page = visit()
    choose_file(page, make_csv(40))
    page.get_by_label("Task").select_option("regression")
    expect(page.locator("#preview-error")).to_contain_text("Regression needs numbers")
    expect(page.get_by_label("Task")).to_have_value("regression")
    page.get_by_label("Task").select_option("classification")
    assert confirm_preview(page)["oob_scored"] == 40


def test_table_pasted_into_number_input_opens_preview(visit):
    page = visit(permissions=["clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", make_csv(40))
    page.locator("input[type=number][name=depth]").press("Control+V")
    expect(page.locator("#preview")).to_contain_text("40 rows")
    assert "depth" not in page.url


def test_selected_row_has_its_spreadsheet_number(visit):
    page = visit()
    lines = make_csv(40).splitlines()
    lines[2] = lines[2].removesuffix("small")  # row 3 has no label, so the second training row is row 4
    upload_file(page, "\n".join(lines))
    page.goto(page.url.replace("#", "&point=2#"))
    expect(page.get_by_role("heading", name="Row 4: small")).to_be_visible()
