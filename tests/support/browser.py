"""Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

# Init scripts, which run in every frame. The first appends each `forest:drawn` detail to `window.drawn`.
RECORD_DRAWN_EVENTS = (
    "window.drawn = []; document.addEventListener('forest:drawn', (event) => drawn.push(event.detail))"
)
FORCE_WIDE_FONT = Path(__file__).with_name("wide_font.js").read_text("utf-8")

FIND_LAYOUT_DEFECTS = Path(__file__).with_name("layout_defects.js").read_text("utf-8")
IS_IDLE = "() => drawn.length > 0 && !document.querySelector('[aria-busy=true]:not(.endless)')"


@contextmanager
def launch_chromium():
    """Launch the Chromium on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        executable_path = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=executable_path)
        yield browser
        browser.close()


def wait_until_idle(page):
    """Wait until the plot and every open panel show the current settings. Return the last `forest:drawn` detail."""
    # Check twice: a panel may start its request only after another has finished, or after it has been measured.
    for _ in range(2):
        page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
        page.wait_for_function(IS_IDLE)
    return page.evaluate("drawn.at(-1)")


def get_screen_position(page, bounds, x, y):
    """Convert data coordinates to viewport pixels, given the plot's `bounds`."""
    area = page.locator("#markers").bounding_box()
    left, right, bottom, top = bounds
    return (
        area["x"] + area["width"] * (x - left) / (right - left),
        area["y"] + area["height"] * (top - y) / (top - bottom),
    )
