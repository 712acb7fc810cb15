import pytest

from forest.frontend import linker
from forest.frontend.assets import build_assets
from forest.paths import STATIC_DIRECTORY


def test_every_module_is_served_exactly_once():
    standalone = {"main.js", "deferred.js", "pyodide/guard.js", "pyodide/worker.js", "notebook/widget.js"}
    paths = {path.relative_to(STATIC_DIRECTORY).as_posix() for path in STATIC_DIRECTORY.rglob("*.js")} - standalone
    scripts = b"".join(build_assets().values()).decode()
    assert {path: scripts.count(f'forestModules["{path}"] = ') for path in paths} == dict.fromkeys(paths, 1)


def test_unsupported_statement_is_named(monkeypatch):
    monkeypatch.setattr(linker, "_read_module", {"entry.js": "export default 1;\n"}.get)
    with pytest.raises(SyntaxError, match=r"static/entry\.js .* export default 1;"):
        linker.link_script("entry.js")
