import subprocess
import sys

from tests.support import ROOT


def test_collection_without_browser_marker_does_not_import_playwright():
    # A None entry in sys.modules makes the import raise.
    code = "import sys, pytest; sys.modules['playwright'] = None; sys.exit(pytest.main())"
    command = [sys.executable, "-c", code, "--collect-only", "--quiet", "-m", "not browser"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
