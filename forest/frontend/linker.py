"""Joins the page's ES modules into one script, so that a first visit needs few round trips and no build step.

It handles only the forms that the page uses: named and namespace imports, and exported declarations.
"""

import posixpath
import re
from collections.abc import Container
from functools import cache
from graphlib import TopologicalSorter

from forest.paths import STATIC_DIRECTORY

_IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[^}]*\})) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def list_modules(entry_point: str) -> list[str]:
    """The paths in `static/` that `entry_point` needs, each after its own imports, and then `entry_point`."""
    imports: dict[str, list[str]] = {}
    pending = [entry_point]
    while pending:
        if (path := pending.pop()) not in imports:
            imports[path] = [_resolve_import(path, match) for match in _IMPORT.finditer(_read_module(path))]
            pending += imports[path]
    return list(TopologicalSorter(imports).static_order())


def link_script(entry_point: str, loaded_modules: Container[str] = ()) -> str:
    """Each module becomes a function, whose exports later modules and scripts find in `forestModules`."""
    *paths, _ = (path for path in list_modules(entry_point) if path not in loaded_modules)
    definitions = (
        f'forestModules["{path}"] = (() => {{\n{_convert_module(path)}'
        f"return {{ {', '.join(_EXPORT.findall(_read_module(path)))} }};\n}})();\n"
        for path in paths
    )
    header = '"use strict";\nglobalThis.forestModules ??= {};\n'
    return "\n".join([header, *definitions, f"{{\n{_convert_module(entry_point)}}}\n"])


@cache
def _read_module(path: str) -> str:
    return (STATIC_DIRECTORY / path).read_text("utf-8")


def _resolve_import(path: str, match: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), match[3]))


def _convert_module(path: str) -> str:
    def convert_import(match: re.Match[str]) -> str:
        binding = match[1] or match[2].replace(" as ", ": ")
        return f'const {binding} = forestModules["{_resolve_import(path, match)}"];'

    source = _EXPORT.sub("", _IMPORT.sub(convert_import, _read_module(path)))
    if other := _OTHER_FORM.search(source):
        raise SyntaxError(f"static/{path} has a statement that cannot be linked: {other[0]}")
    return source
