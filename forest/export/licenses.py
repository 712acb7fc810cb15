"""License notices for the third-party works in an exported site."""

import inspect
import zipfile
from pathlib import Path

import arff

from forest.export.downloads import PYODIDE_ARCHIVE, parse_name_and_version, read_npm_file
from forest.paths import DATASETS_DIRECTORY

_PYODIDE_NOTICE = """\
Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Source: https://github.com/pyodide/pyodide/tree/{version}

Pyodide contains Python, copyright (c) 2001 Python Software Foundation, all rights reserved, under the
PSF License Agreement. That licence, and those of the libraries in Python: https://docs.python.org/3/license.html
It is built with Emscripten, under the MIT licence: https://github.com/emscripten-core/emscripten/blob/main/LICENSE

Changes: two files are renamed from .mjs to .js, and some of Python's modules are stored as bytecode.
"""


def render_licenses(plotly: Path, wheels: list[Path]) -> bytes:
    version = parse_name_and_version(PYODIDE_ARCHIVE)[1]
    notices = {f"Pyodide {version}": _PYODIDE_NOTICE.format(version=version)}
    notices["Plotly"] = read_npm_file(plotly, "LICENSE").decode()
    notices["liac-arff"] = inspect.getcomments(arff) or "MIT licence."
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            texts = [archive.read(name).decode() for name in archive.namelist() if ".dist-info/licenses/" in name]
        notices[" ".join(parse_name_and_version(wheel.name))] = "\n\n".join(filter(None, texts))
    notices["Data sets"] = (DATASETS_DIRECTORY / "README.md").read_text("utf-8")
    header = "Forest Playground is under the MIT licence. This site also holds the following works.\n"
    # The byte-order mark tells a browser the encoding, which a plain file server does not.
    sections = (f"\n{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}\n" for title, text in notices.items())
    return "".join([header, *sections]).encode("utf-8-sig")
