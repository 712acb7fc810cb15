"""`forest serve --share`, with mock network adapters and a loopback port in place of the real ones."""

import json
import re
import socket

import ifaddr
import pytest
import segno

from forest.cli import main
from forest.errors import InputError
from forest.server import lan, wsgi

LOOPBACK = ("lo", "127.0.0.1")
WIFI = ("wlan0", "192.168.1.23")


@pytest.fixture
def set_adapters(monkeypatch):
    def patch_adapters(*pairs):
        adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in pairs]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    return patch_adapters


@pytest.fixture
def run_serve(monkeypatch, capsys):
    """Runs the command, and returns the requested host, its port, what it printed and the page's configuration."""

    def execute(*options):
        hosts, apps = [], []
        with socket.create_server(("127.0.0.1", 0)) as listener:
            monkeypatch.setattr(wsgi, "open_listener", lambda host, port: hosts.append(host) or listener)
            monkeypatch.setattr(wsgi, "run_server", lambda app, *_: apps.append(app))
            main(["serve", *options])
            config = re.search(r'id="config">(.*?)</script>', apps[0].test_client().get("/").text)[1]
            return hosts[0], listener.getsockname()[1], capsys.readouterr().out, json.loads(config)

    return execute


def test_physical_adapters_come_before_virtual_ones(set_adapters):
    ipv6 = ("wlan0", ("fe80::1", 0, 2))
    set_adapters(LOOPBACK, ("eth0", "169.254.3.3"), ("docker0", "172.17.0.1"), ("utun3", "10.8.0.2"), ipv6, WIFI)
    assert lan.list_lan_addresses("0.0.0.0") == ["192.168.1.23", "172.17.0.1", "10.8.0.2", "169.254.3.3"]
    assert lan.list_lan_addresses("10.8.0.2") == ["10.8.0.2"]


@pytest.mark.parametrize(
    ("host", "reason"),
    [("0.0.0.0", "on no network"), ("127.0.0.1", "Nobody else"), ("localhost", "Nobody else"), ("::", "one IPv6")],
)
def test_unreachable_host_is_rejected(set_adapters, host, reason):
    set_adapters(LOOPBACK)
    with pytest.raises(InputError, match=reason):
        lan.list_lan_addresses(host)


def test_default_host_is_loopback(run_serve):
    host, _, printed, config = run_serve()
    assert host == "127.0.0.1"
    assert len(printed.splitlines()) == 1
    assert config["lanShare"] is None


def test_share_shows_url_and_qr_code_in_terminal_and_page(set_adapters, run_serve):
    set_adapters(LOOPBACK, WIFI, ("docker0", "172.17.0.1"))
    host, port, printed, config = run_serve("--share")
    url = f"http://192.168.1.23:{port}/"
    assert host == "0.0.0.0"
    assert f"can open {url}" in printed
    assert "172.17.0.1" in printed
    assert config["lanShare"]["url"] == url

    rows = [re.findall(r"\[(\d+)m  ", line) for line in printed.splitlines() if "\033" in line]
    modules = [[color == "40" for color in row[2:-2]] for row in rows[2:-2]]
    assert modules == [list(map(bool, row)) for row in segno.make_qr(url).matrix]
