"""The page as one document, for a frame that has no URL from which to load its scripts and styles."""

import base64
import html

from forest.frontend.assets import build_assets, get_static_url

# No source names a host, so the frame can load nothing from the network.
_SECURITY_POLICY = (
    "default-src 'none'; script-src data: blob:; connect-src data: blob:; "
    "style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"
)


def inline_assets(page: str, query: str) -> str:
    """`query` takes the place of the query string of the page's URL."""
    style_url, script_url = (f"{get_static_url()}/{name}" for name in ("style.css", "main.js"))
    style, script = build_assets()[style_url].decode(), base64.b64encode(build_assets()[script_url]).decode()
    page = page.replace(f'<link rel="stylesheet" href="{style_url}">', f"<style>{style}</style>")
    page = page.replace(script_url, f"data:text/javascript;charset=utf-8;base64,{script}")
    page = page.replace("<head>", f'<head><meta http-equiv="Content-Security-Policy" content="{_SECURITY_POLICY}">', 1)
    return page.replace("<html ", f'<html data-widget-query="{html.escape(query)}" ', 1)
