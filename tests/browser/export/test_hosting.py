"""Publishing the exported site: in frames, in MkDocs, and with its license notices."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle
from tests.support.static_site import CAN_FETCH, CORS_HEADERS, serve_directory


@pytest.mark.parametrize("sandbox", ["allow-scripts", "allow-scripts allow-same-origin"])
def test_page_and_worker_cannot_fetch_from_another_origin(browser, site_directory, sandbox):
    (site_directory / "frame.html").write_text(f'<iframe sandbox="{sandbox}" src="./?embed=1"></iframe>')
    with (
        serve_directory(site_directory, headers=CORS_HEADERS) as own_url,
        serve_directory(site_directory, headers=CORS_HEADERS) as other_url,
        browser.new_page() as page,  # not `new_page`, which fails a test on a policy violation
    ):
        page.route("**/pyodide.js", lambda route: None)
        page.goto(f"{own_url}frame.html")
        assert page.frames[1].evaluate(CAN_FETCH, own_url) == {"page": True, "worker": True}
        assert page.frames[1].evaluate(CAN_FETCH, other_url) == {"page": False, "worker": False}


def test_sandboxed_frame_requires_cors_header(page, site_directory, site_url):
    (site_directory / "frame.html").write_text('<iframe sandbox="allow-scripts" src="./?embed=1" width=700 height=400>')
    page.goto(f"{site_url}frame.html")
    expect(page.frames[1].get_by_role("alert")).to_contain_text("Access-Control-Allow-Origin")
    with serve_directory(site_directory, headers=CORS_HEADERS) as url:
        page.goto(f"{url}frame.html")
        assert wait_until_idle(page.frames[1])["oob_accuracy"] == fetch_json("forest")["oob_accuracy"]


def test_frame_in_mkdocs_page_retrains_on_input(page, site_directory, tmp_path):
    shutil.copytree(site_directory, tmp_path / "docs/playground")
    (tmp_path / "mkdocs.yml").write_text(
        json.dumps({"site_name": "Course", "theme": {"name": "mkdocs", "highlightjs": False}})
    )
    frame = '<iframe src="../playground/?embed=1&trees=1" title="Forest" width="100%" height="420"></iframe>'
    (tmp_path / "docs/forests.md").write_text(f"# Forests\n\n{frame}\n")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet"], cwd=tmp_path, check=True)
    with serve_directory(tmp_path) as url:
        page.goto(f"{url}site/forests/")
        playground = page.frames[1]
        assert wait_until_idle(playground)["oob_accuracy"] == fetch_json("forest", trees=1)["oob_accuracy"]
        for trees in (2, 3):
            playground.get_by_role("slider", name="Number of trees").press("ArrowRight")
            assert wait_until_idle(playground)["oob_accuracy"] == fetch_json("forest", trees=trees)["oob_accuracy"]


def test_license_notices_cover_bundled_components(site_directory):
    notices = (site_directory / "licences.txt").read_text("utf-8")
    for owner in ("Mozilla Public License", "NumPy Developers", "Plotly", "msgspec", "calamine", "penguins"):
        assert owner in notices
