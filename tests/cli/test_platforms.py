"""The commands' choices for Windows and macOS, with those platforms simulated."""

import subprocess
import sys

import colorama
import pytest

from forest.cli import export, main
from forest.export import site
from forest.server import lan, wsgi
from tests.support import ROOT


@pytest.mark.parametrize(("platform", "expected"), [("win32", '"my site"'), ("linux", "'my site'")])
def test_export_prints_command_quoted_for_the_shell(monkeypatch, capsys, platform, expected):
    monkeypatch.setattr(site, "export_site", lambda *_: 0)
    monkeypatch.setattr(export.sys, "platform", platform)
    main(["export", "my site"])
    assert capsys.readouterr().out.endswith(f"--directory {expected}\n")


def test_share_enables_ansi_escapes_before_printing_qr_code(monkeypatch, capsys):
    monkeypatch.setattr(colorama, "just_fix_windows_console", lambda: print("ANSI enabled"))
    monkeypatch.setattr(lan, "list_lan_addresses", lambda _: ["127.0.0.1"])
    monkeypatch.setattr(wsgi, "run_server", lambda _app, listener, _worker_count: listener.close())
    main(["serve", "--share", "--host", "127.0.0.1", "--port", "0"])
    output = capsys.readouterr().out
    assert output.index("ANSI enabled") < output.index("\033[")


def test_macos_serves_without_forking():
    code = """if True:
        import sys, flask, numpy, threadpoolctl, forest.server.app
        sys.platform = "darwin"
        from forest.server import wsgi
        wsgi.tune_process, wsgi.run_waitress = lambda: None, lambda *_: print("waitress")
        wsgi.run_server(None, None, 4)"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "waitress\n"
