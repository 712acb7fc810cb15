"""Builds the Pyodide runtime files of an exported site."""

import shutil
import tempfile
from pathlib import Path

import arff

from forest.export.downloads import find_node_executable, read_npm_file, run_command
from forest.paths import DATASETS_DIRECTORY

_EXPORT_DIRECTORY = Path(__file__).parent
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")


def build_runtime_files(pyodide: Path, wheels: list[Path]) -> dict[str, bytes]:
    """Return a mapping from file name to content."""
    files = {name: read_npm_file(pyodide, name) for name in _PYODIDE_FILES}
    files |= _build_bundles(files, wheels)
    # Many file servers do not know that .mjs is JavaScript, and browsers then refuse to run it.
    return {name.replace(".mjs", ".js"): content for name, content in files.items()}


def _build_bundles(pyodide_files: dict[str, bytes], wheels: list[Path]) -> dict[str, bytes]:
    """Run bundler.py. Bytecode is specific to the interpreter version, so it runs in Pyodide, under Node.js."""
    with tempfile.TemporaryDirectory() as temp_directory:
        build_directory = Path(temp_directory)
        for name, content in pyodide_files.items():
            (build_directory / name).write_bytes(content)
        for file in (*wheels, _EXPORT_DIRECTORY / "bundler.py", _EXPORT_DIRECTORY / "bundler.mjs"):
            shutil.copyfile(file, build_directory / file.name)
        package = _EXPORT_DIRECTORY.parent
        sources = {Path("forest", file.relative_to(package)): file for file in package.rglob("*.py")}
        sources |= {Path("datasets", file.name): file for file in DATASETS_DIRECTORY.glob("*.csv")}
        # liac-arff has no wheel, but it is one module of pure Python.
        sources[Path("arff.py")] = Path(arff.__file__)
        for relative_path, file in sources.items():
            (build_directory / "project" / relative_path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, build_directory / "project" / relative_path)
        error_message = "Node.js could not run Pyodide to compile the code. It must be version 20 or later."
        run_command([find_node_executable("node"), "bundler.mjs"], build_directory, error_message)
        return {file.name: file.read_bytes() for file in sorted((build_directory / "bundles").iterdir())}
