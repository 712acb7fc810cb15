"""The docs match the code. Run as a module, this rewrites the tables of settings."""

import re

import pytest

from forest.api.dispatcher import HANDLERS
from forest.settings import CONTROL_NAMES, PANEL_NAMES, SETTING_SCHEMAS
from tests.support import ROOT

SETTINGS = ROOT / "docs" / "settings.md"
HEADINGS = {"data": "Data", "forest": "Forest", "view": "Choices", "page": "Page", "request": "API only"}
HEADER = "| Setting | Default | Allowed | Meaning |\n|---|---|---|---|\n"


def render_settings_page():
    page = SETTINGS.read_text(encoding="utf-8")
    for part, heading in HEADINGS.items():
        rows = "".join(
            f"| `{name}` | {format_default(schema['default'])} | {schema['allowed']} "
            f"| {schema['title']}. {schema['description']}{format_sklearn_name(schema)} |\n"
            for name, schema in SETTING_SCHEMAS.items()
            if schema["part"] == part
        )
        page, match_count = re.subn(rf"(## {heading}\n\n)(\|.*\n)*", rf"\1{HEADER}{rows}", page)
        assert match_count == 1
    return page


def format_sklearn_name(schema):
    return f" In scikit-learn, `{schema['sklearn']}`." if "sklearn" in schema else ""


def format_default(value):
    return "" if value is None else int(value) if isinstance(value, bool) else value


def test_every_setting_is_documented():
    assert SETTINGS.read_text(encoding="utf-8") == render_settings_page(), "Run: python -m tests.test_docs"


def test_every_endpoint_control_and_panel_is_documented():
    api = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in HANDLERS if not re.search(f"`(/api/)?{name}`", api)] == []
    names = (*CONTROL_NAMES, *PANEL_NAMES)
    assert [name for name in names if f"`{name}`" not in SETTINGS.read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_relative_links_exist(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_python_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), re.DOTALL)[1])
    assert capsys.readouterr().out.startswith("['edible']")


if __name__ == "__main__":
    SETTINGS.write_text(render_settings_page(), encoding="utf-8")
