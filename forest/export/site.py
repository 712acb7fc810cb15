"""Assembles the files of an exported site."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import parse_qsl

import msgspec

from forest.api.dispatcher import Dispatcher
from forest.data.published import PublishedTables
from forest.errors import InputError
from forest.export.downloads import (
    PLOTLY_ARCHIVE,
    ProgressCallback,
    download_packages,
    find_node_executable,
    parse_name_and_version,
    read_npm_file,
)
from forest.export.licenses import render_licenses
from forest.export.runtime import build_runtime_files
from forest.export.writer import read_manifest, write_site
from forest.frontend.assets import build_assets, get_build_hash, get_static_url
from forest.frontend.config import PrerenderedResponse, PyodideConfig
from forest.frontend.page import render_page
from forest.frontend.policy import make_security_policy
from forest.grading.grader import Grader
from forest.lessons import encode_course
from forest.settings import SETTING_SCHEMAS, parse_settings

# The host is unknown here, so the guard script adds a second policy that narrows these schemes to it.
# A worker that starts from a blob: or data: URL is bound by the page's policy too.
_SCHEMES = "http: https:"
_POLICY = make_security_policy(_SCHEMES, f" 'wasm-unsafe-eval'; worker-src {_SCHEMES} blob: data:")
_CHARSET = '<meta charset="utf-8">'
_PRERENDER_GRID_SIZE = 720
_PLOTLY_URL = f"plotly/{parse_name_and_version(PLOTLY_ARCHIVE)[1]}/plotly-basic.min.js"


def export_site(
    output_directory: Path,
    lessons_directory: Path | None = None,
    links: Sequence[str] = (),
    on_progress: ProgressCallback = print,
    tables: PublishedTables | None = None,
) -> int:
    """Write the site, with plots prerendered for the default settings and `links`. Returns its size in bytes."""
    tables = tables or {}
    # Validate all inputs before the slow steps.
    read_manifest(output_directory)
    course = encode_course(lessons_directory, tables, Grader(tables).validate_checks)
    plot_files, prerendered = _prerender_plots(["", *links], tables)
    find_node_executable("node")

    pyodide, plotly, *wheels = download_packages(on_progress)
    on_progress("Compiling for the browser")
    runtime_url = f"python/{get_build_hash()}/"
    files = {runtime_url + name: content for name, content in build_runtime_files(pyodide, wheels).items()}
    files |= build_assets() | {_PLOTLY_URL: read_npm_file(plotly, "plotly-basic.min.js")}
    files |= plot_files | {"licences.txt": render_licenses(plotly, wheels), "lessons.json": course}
    files |= {table.path: table.content for table in tables.values()}
    # Last, so that a site which is being served never references a missing file.
    files["index.html"] = _render_index_page(PyodideConfig(runtime_url, prerendered), tables)
    write_site(output_directory, files)
    return sum(map(len, files.values()))


def _prerender_plots(
    links: Sequence[str], tables: PublishedTables
) -> tuple[dict[str, bytes], list[PrerenderedResponse]]:
    """Render each link's plot in both themes. Returns the files, and the settings and URL of each."""
    files, prerendered, dispatcher = {}, [], Dispatcher(tables=tables)
    for link in links:
        for dark in "01":
            query = dict(parse_qsl(link.partition("#")[0].rpartition("?")[2])) | {"dark": dark, "keep_aspect": "1"}
            status, body = dispatcher.dispatch("forest", query | {"grid": str(_PRERENDER_GRID_SIZE), "omit": "values"})
            if status != 200:
                reason = "It needs a visitor's own data." if status == 409 else msgspec.json.decode(body)["error"]
                raise InputError(f"Cannot prerender a plot for {link}. {reason}")
            relative_path = f"prepared/{hashlib.sha256(body).hexdigest()[:12]}.json"
            files[relative_path] = body
            settings = msgspec.structs.asdict(parse_settings(query, tables))
            changed = {name: value for name, value in settings.items() if value != SETTING_SCHEMAS[name]["default"]}
            prerendered.append(PrerenderedResponse(changed, relative_path))
    return files, prerendered


def _render_index_page(pyodide: PyodideConfig, tables: PublishedTables) -> bytes:
    before, after = render_page(pyodide, tables=tables, plotly_url=_PLOTLY_URL).split(_CHARSET)
    policy = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    guard = f'<script src="{get_static_url()}/pyodide/guard.js"></script>'
    return f"{before}{_CHARSET}\n  {policy}\n  {guard}{after}".encode()
