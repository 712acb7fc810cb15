"""Parses the “key: value” lines at the top of a step, and the settings in scene:, controls:, panels: and then:."""

import difflib
import re
from collections.abc import Collection
from urllib.parse import parse_qsl

import msgspec

from forest.checks import SettingValues
from forest.errors import InputError
from forest.settings import DEFAULT_CONTROLS, DEFAULT_PANELS, SETTING_SCHEMAS, parse_settings

_FORMAT_1_KEYS = ("scene", "controls", "panels", "then")
_KEYS = {1: _FORMAT_1_KEYS, 2: (*_FORMAT_1_KEYS, "goal", "unlock", "answer")}
_DEFAULTS = {"controls": ",".join(DEFAULT_CONTROLS), "panels": ",".join(DEFAULT_PANELS)}
# A pasted URL may contain these, but they are the visitor's navigation and display state.
_IGNORED_SETTINGS = ("lesson", "step", "scene", "theme", "embed")
# A key, and then a colon, a query or a list of names.
_SETTINGS_LINE = re.compile(r"(\w+)(?: *[:=]| +(?:\w+=|\?|https?:)|(?<=s) +[a-z_]+(?:, *[a-z_]+)* *$)", re.MULTILINE)


class StepSettings(msgspec.Struct, frozen=True):
    scene: SettingValues
    then: SettingValues  # the change that the learner is asked to make
    fragment: str  # drawn points, encoded as in a URL fragment


def is_settings_paragraph(paragraph: str, version: int) -> bool:
    """Also true for a misspelled key or a missing colon, so that it is reported. "Note: ..." is text."""
    key = _SETTINGS_LINE.match(paragraph)
    return bool(key and difflib.get_close_matches(key[1].lower(), _KEYS[version], cutoff=0.75))


def parse_fields(lines: list[str], version: int) -> dict[str, str]:
    fields: dict[str, str] = {}
    for line in lines:
        key, _, value = (part.strip() for part in line.partition(":"))
        if key.lower() not in _KEYS[version]:
            if key.lower() in _KEYS[2]:
                raise InputError(f"{key}: needs “format: 2” on the file's first line.")
            raise InputError(
                f"“{line[:40]}” does not start with one of {':, '.join(_KEYS[version])}:. "
                "Check its spelling and its colon, and leave a blank line before the step's text."
            )
        if key.lower() in fields:
            raise InputError(f"There are two {key}: lines. Keep one.")
        fields[key.lower()] = value
    return fields


def split_names(text: str) -> list[str]:
    return re.findall(r"[^,\s]+", text.lower())


def parse_step_settings(fields: dict[str, str], table_names: Collection[str]) -> StepSettings:
    url, _, fragment = fields.get("scene", "").partition("#")
    lists = {key: ",".join(split_names(fields[key])) or "none" for key in _DEFAULTS if key in fields}
    scene = _parse_values(_DEFAULTS | _parse_query(url) | lists, table_names)
    if scene.get("dataset") == "file":
        raise InputError(
            "A scene cannot use dataset=file, because a link does not contain the file. Publish it with --data."
        )
    return StepSettings(scene, _parse_values(_parse_query(fields.get("then", "")), table_names), fragment)


def _parse_query(text: str) -> dict[str, str]:
    """Accepts a URL or a query string; whitespace also separates parameters."""
    query = re.sub(r"^https?://[^?]*", "", text).removeprefix("?")
    pairs = parse_qsl("&".join(re.sub(r"\s*=\s*", "=", query).split()), keep_blank_values=True)
    return {name: value for name, value in pairs if name not in _IGNORED_SETTINGS}


def _parse_values(query: dict[str, str], table_names: Collection[str]) -> SettingValues:
    settings = parse_settings(query, table_names)
    for name in query:
        if name not in SETTING_SCHEMAS or SETTING_SCHEMAS[name]["part"] == "request":
            raise InputError(f"There is no setting {name[:40]}. Write settings as in a link: dataset=moons&trees=1.")
    return {name: getattr(settings, name) for name in query}
