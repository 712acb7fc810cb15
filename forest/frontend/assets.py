"""The files that the page loads, under URLs that change whenever the files do."""

import hashlib
from contextlib import suppress
from functools import cache
from importlib import metadata, resources

from forest.data.published import PublishedTables, hash_tables
from forest.frontend.linker import link_script, list_modules
from forest.paths import DATASETS_DIRECTORY, PACKAGE_DIRECTORY, STATIC_DIRECTORY, TEMPLATES_DIRECTORY

# Installing or upgrading one of these can change a cacheable response.
_RESULT_DEPENDENCIES = ("msgspec", "numpy", "scikit-learn", "scipy")
_STANDALONE_SCRIPTS = ("pyodide/guard.js", "pyodide/worker.js")


@cache
def get_build_hash() -> str:
    """A hash of every file and library that the page or a response depends on."""
    directories = (DATASETS_DIRECTORY, STATIC_DIRECTORY, TEMPLATES_DIRECTORY)
    paths = [*PACKAGE_DIRECTORY.rglob("*.py"), *(path for directory in directories for path in directory.rglob("*.*"))]
    digest = hashlib.sha256()
    for path in sorted(paths):
        digest.update(path.read_bytes())
    for name in _RESULT_DEPENDENCIES:
        with suppress(metadata.PackageNotFoundError):
            digest.update(f"{name} {metadata.version(name)}".encode())
    return digest.hexdigest()[:12]


def compute_site_hash(tables: PublishedTables) -> str:
    """Changes whenever an API response can."""
    return get_build_hash() + hash_tables(tables)


def get_static_url() -> str:
    return f"static/{get_build_hash()}"


@cache
def get_plotly_url() -> str:
    return f"plotly/{metadata.version('plotly')}/plotly.min.js"


@cache
def build_assets() -> dict[str, bytes]:
    """Each file's content by its URL, which is relative to the page."""
    texts = {
        "main.js": link_script("main.js"),
        "deferred.js": link_script("deferred.js", list_modules("main.js")),
        "style.css": "".join(path.read_text("utf-8") for path in sorted(STATIC_DIRECTORY.rglob("*.css"))),
        **{path: (STATIC_DIRECTORY / path).read_text("utf-8") for path in _STANDALONE_SCRIPTS},
    }
    return {f"{get_static_url()}/{path}": text.encode() for path, text in texts.items()}


@cache
def read_plotly() -> bytes:
    return (resources.files("plotly") / "package_data" / "plotly.min.js").read_bytes()
