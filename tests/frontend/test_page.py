import re

from forest.frontend.page import render_page
from forest.settings import CONTROL_NAMES, PANEL_NAMES, SETTING_SCHEMAS, TAB_PANELS
from scripts.generate_types import OUTPUT_PATH, generate_types


def test_page_has_exactly_the_declared_controls_and_panels():
    controls, panels = (set(re.findall(rf'data-{kind}="(\w+)"', render_page())) for kind in ("control", "panel"))
    assert controls == set(CONTROL_NAMES)
    assert panels == set(PANEL_NAMES) - set(TAB_PANELS)
    assert tuple(TAB_PANELS) == SETTING_SCHEMAS["tab"]["enum"]


def test_generated_types_are_up_to_date():
    assert OUTPUT_PATH.read_text(encoding="utf-8") == generate_types(), "Run: python -m scripts.generate_types"
