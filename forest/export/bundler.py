"""Runs under Pyodide at export time, to bundle the libraries and our code into archives that start quickly.

Compiling source is most of a cold start. So this renders a plot, and stores every imported module as bytecode.
"""

import marshal
import re
import shutil
import site
import sys
import zipfile
from importlib import import_module, invalidate_caches
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# Each has its own archive, which the page fetches on the first ModuleNotFoundError.
_LAZY_PACKAGES = ("charset_normalizer", "python_calamine")
_EXCLUDED_PATHS = re.compile(
    r"\.dist-info/|/tests/|\.(pyi|pxd|h|a)$|^numpy/(f2py|fft|random|testing|_pyinstaller|_core/(include|lib))/"
)


def main() -> None:
    build_directory, packages = Path("/build"), Path(site.getsitepackages()[0])
    for wheel in build_directory.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(packages, [name for name in archive.namelist() if not _EXCLUDED_PATHS.search(name)])
    shutil.copytree(build_directory / "project", packages, dirs_exist_ok=True)
    invalidate_caches()
    sys.dont_write_bytecode = True
    for query in ("", "dataset=iris"):
        status, body = import_module("forest.export.bridge").Bridge().handle_request("forest", query)
        assert status == 200, body

    with zipfile.ZipFile(build_directory / "python_stdlib.zip") as archive:
        stdlib_files = {name: archive.read(name) for name in archive.namelist()}
    archives: dict[str, dict[str, bytes]] = {}
    for file in sorted(filter(Path.is_file, packages.rglob("*"))):
        relative_path = file.relative_to(packages)
        group = relative_path.parts[0] if relative_path.parts[0] in _LAZY_PACKAGES else "packages"
        archives.setdefault(group, {})[str(relative_path)] = file.read_bytes()

    (build_directory / "bundles").mkdir()
    _write_archive(
        build_directory / "bundles/python_stdlib.zip",
        stdlib_files,
        Path("/lib/python{}{}.zip".format(*sys.version_info)),
    )
    for group, files in archives.items():
        _write_archive(build_directory / f"bundles/{group}.zip", files, packages)


def _write_archive(path: Path, files: dict[str, bytes], import_root: Path) -> None:
    loaded_paths = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            if name.endswith(".py") and str(import_root / name) in loaded_paths:
                name, content = f"{name}c", _compile_bytecode(content, name)
            # A bare ZipInfo has a fixed date, so equal code gives an equal archive.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _compile_bytecode(source: bytes, name: str) -> bytes:
    """A .pyc file. Its header's flags, date and size stay zero, as there is no source to check it against."""
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec", dont_inherit=True))


if __name__ == "__main__":
    main()
