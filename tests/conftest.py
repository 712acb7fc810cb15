"""Marks everything in tests/browser with `browser`."""

import os
from pathlib import Path

import pytest

# scikit-learn's idle OpenMP threads spin, which makes boosting many times slower on a busy machine.
os.environ.setdefault("OMP_NUM_THREADS", "1")

BROWSER_DIRECTORY = Path(__file__).with_name("browser")


def pytest_ignore_collect(collection_path, config):
    # `-m` deselects tests only after importing their modules, and these modules import Playwright.
    if collection_path == BROWSER_DIRECTORY and "not browser" in config.option.markexpr.split(" and "):
        return True
    return None


def pytest_itemcollected(item):
    if item.path.is_relative_to(BROWSER_DIRECTORY):
        item.add_marker(pytest.mark.browser)
