"""The directories of the files that ship with the code."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parent
# A wheel holds these directories inside the package; a checkout holds them beside it.
_ROOT = PACKAGE_DIRECTORY if (PACKAGE_DIRECTORY / "static").is_dir() else PACKAGE_DIRECTORY.parent

DATASETS_DIRECTORY = _ROOT / "datasets"
STATIC_DIRECTORY = _ROOT / "static"
TEMPLATES_DIRECTORY = _ROOT / "templates"
