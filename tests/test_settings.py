"""tests/js/query.test.js runs the same cases on the page's parser."""

import json
from pathlib import Path

import pytest

from forest.errors import InputError
from forest.settings import parse_settings

CASES = json.loads(Path(__file__).with_name("setting_cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("name", "text", "expected"), CASES["valid"])
def test_valid_text_is_parsed(name, text, expected):
    assert getattr(parse_settings({name: text}), name) == expected


@pytest.mark.parametrize(("name", "text"), CASES["invalid"])
def test_invalid_text_raises_error_naming_setting(name, text):
    with pytest.raises(InputError, match=f"^{name} must be"):
        parse_settings({name: text})
