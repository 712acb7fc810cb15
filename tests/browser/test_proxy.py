"""docs/nginx.conf, with only its ports changed, in front of two real instances."""

import http.client
import json
import os
import re
import select
import shutil
import socket
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from forest.data.limits import MAX_BYTES
from tests.support import ROOT
from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle
from tests.support.server import Server

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
pytestmark = pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed")

CONFIG = (ROOT / "docs/nginx.conf").read_text()
# Like Debian's nginx.conf, with default logs that quote whole requests.
OUTER_CONFIG = """
pid nginx.pid;
error_log site-error.log;
events {}
http {
    access_log site-access.log;
    gzip on;
    %s
}"""
SECRET = "confidential"
TABLE = "\n".join(["a,b,kind", *(f"{n % 17},{n % 5},{SECRET}{n % 17 > 8}" for n in range(200))]).encode()


class Proxy:
    def __init__(self, directory, config, upstream_ports):
        self.directory = directory
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/forest"
        config = config.replace("listen 8080;", f"listen 127.0.0.1:{self.port};")
        for default_port, port in zip((8001, 8002), upstream_ports, strict=True):
            config = config.replace(f":{default_port};", f":{port};")
        (directory / "nginx.conf").write_text(config)

    def start(self):
        self.process = subprocess.Popen([NGINX, "-p", self.directory, "-c", "nginx.conf", "-g", "daemon off;"])
        while not (self.directory / "nginx.pid").exists():
            assert self.process.poll() is None
            time.sleep(0.05)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def connect(self):
        return closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60))

    def fetch(self, path, body=None, key=None):
        with self.connect() as connection:
            connection.request("POST" if key else "GET", f"/forest{path}", body, {"X-Data-Key": key} if key else {})
            response = connection.getresponse()
            return response.status, response.headers, response.read()

    def get_build_hash(self):
        return re.search(rb'"buildHash": "(\w+)"', self.fetch("/")[2])[1].decode()

    def fetch_upload_accuracy(self, query, key):
        """Send the key alone, as the page does, and retry with the body on status 409."""
        path = f"/api/forest?dataset=file&grid=4&{query}"
        status, _, body = self.fetch(path, key=key)
        if status == 409:
            status, _, body = self.fetch(path, TABLE, key)
        assert status == 200, body
        return json.loads(body)["oob_accuracy"]

    def read_all_files(self):
        return b"".join(file.read_bytes() for file in self.directory.rglob("*") if file.is_file())

    def get_temporary_mtimes(self):
        """Return each temporary directory's mtime, since nginx unlinks a temporary file right after creating it."""
        return {directory.name: directory.stat().st_mtime_ns for directory in self.directory.glob("temp-*")}


@contextmanager
def run_nginx(config, upstream_ports):
    # Not tmp_path: when root starts nginx, its workers run as a user without access to that directory.
    with tempfile.TemporaryDirectory() as directory:
        Path(directory).chmod(0o755)
        proxy = Proxy(Path(directory), config, upstream_ports)
        proxy.start()
        try:
            yield proxy
        finally:
            proxy.stop()


@pytest.fixture(scope="module")
def instances():
    with Server("--workers", "1") as first, Server("--workers", "1") as second:
        yield first, second


@pytest.fixture(scope="module")
def proxy(instances):
    with run_nginx(CONFIG, [instance.port for instance in instances]) as proxy:
        yield proxy


def test_page_and_sandboxed_embed_work_under_path_prefix(proxy, new_page):
    page, requested_urls = new_page(), []
    page.on("request", lambda request: requested_urls.append(request.url))
    page.goto(f"{proxy.url}?trees=7")
    assert wait_until_idle(page)["oob_accuracy"] == fetch_json("forest", trees=7)["oob_accuracy"]
    assert page.url == f"{proxy.url}/?trees=7"
    assert all(url.startswith((proxy.url, "data:")) for url in requested_urls)

    page.get_by_role("button", name="Share").click()
    snippet = page.get_by_label("Code for your page").input_value()
    assert f"{proxy.url}/?embed=1&amp;trees=7" in snippet
    host = new_page()
    host.set_content(snippet.replace("<iframe", '<iframe sandbox="allow-scripts"').replace("lazy", "eager"))
    assert wait_until_idle(host.frames[1])["settings"]["trees"] == 7


def test_repeated_request_hits_cache(proxy):
    path = f"/api/forest?trees=3&grid=8&release={proxy.get_build_hash()}"
    first, second = proxy.fetch(path), proxy.fetch(path)
    assert [response[1]["X-Cache"] for response in (first, second)] == ["MISS", "HIT"]
    assert first[2] == second[2]


def test_largest_upload_is_not_written_to_disk_or_log(proxy):
    row = f"1,{SECRET * 80},yes\n2,{SECRET * 80},no\n".encode()
    content = (b"a,note,kind\n" + row * (MAX_BYTES // len(row) - 1)).ljust(MAX_BYTES, b"\n")
    before = proxy.get_temporary_mtimes()
    path = f"/api/forest?dataset=file&label=3&trees=2&grid=1024&spot=4242.42,1&release={proxy.get_build_hash()}"
    status, _, body = proxy.fetch(path, content, "k" * 40)
    assert status == 200, body
    assert json.loads(body)["rows"] > 20_000
    assert proxy.fetch(path, iter([content]), "c" * 40)[0] == 200  # in chunks, with no length given
    assert proxy.fetch(path, key="k" * 40)[0] == 200
    assert proxy.fetch(path, key="another visitor".ljust(40, "x"))[0] == 409
    assert proxy.fetch(path)[0] == 409

    assert {"temp-body", "temp-proxy"} <= set(before)
    assert proxy.get_temporary_mtimes() == before
    written = proxy.read_all_files()
    assert b"POST /forest/api/forest 200" in written
    assert not any(private in written for private in (SECRET.encode(), b"k" * 40, b"4242.42"))


def start_upload(connection, size, query="dataset=file"):
    connection.request("POST", f"/forest/api/forest?{query}", headers={"Content-Length": str(size)})
    return connection


@pytest.mark.parametrize(("is_upstream_up", "expected_status"), [(True, 200), (False, 502)])
def test_http_block_in_existing_site_logs_no_query(instances, is_upstream_up, expected_status):
    config = OUTER_CONFIG % re.search(r"^http {(.*)^}", CONFIG, re.S | re.M)[1]
    case = "4242.42,17.5"
    query = f"trees=2&case={case}"
    with socket.socket() as refusing_socket:
        refusing_socket.bind(("127.0.0.1", 0))  # bound but not listening
        ports = [instance.port if is_upstream_up else refusing_socket.getsockname()[1] for instance in instances]
        with run_nginx(config, ports) as proxy:
            assert proxy.fetch(f"?{query}")[0] == 308
            assert proxy.fetch(f"/?{query}")[0] == expected_status
            assert proxy.fetch(f"/api/forest?{query}")[0] == expected_status
            with proxy.connect() as connection:
                assert start_upload(connection, MAX_BYTES + 1, query).getresponse().status == 413
            proxy.stop()  # nginx logs a request after it has responded
            logs = {file.name: file.read_text() for file in proxy.directory.glob("*.log")}
    assert {"site-access.log", "site-error.log"} <= set(logs)
    assert [name for name, text in logs.items() if case in text] == []
    assert len(logs["access.log"].splitlines()) == 4


def test_oversized_upload_returns_413_with_message(proxy):
    with proxy.connect() as connection:
        response = start_upload(connection, MAX_BYTES + 1).getresponse()
        assert response.status == 413
        assert "20 MB" in json.load(response)["error"]


def test_excess_concurrent_uploads_get_503_while_small_requests_succeed(proxy):
    with ExitStack() as stack:
        uploads = [start_upload(stack.enter_context(proxy.connect()), 2**21) for _ in range(25)]
        (rejected_socket,), _, _ = select.select([upload.sock for upload in uploads], [], [], 20)
        response = next(upload for upload in uploads if upload.sock is rejected_socket).getresponse()
        assert (response.status, response.headers["Retry-After"]) == (503, "2")
        assert "busy" in json.load(response)["error"]
        assert proxy.fetch_upload_accuracy("trees=2", "s" * 40) > 0.5


def test_clients_fail_over_when_instance_is_killed(proxy, instances, new_page):
    expected = {
        trees: fetch_json("forest", TABLE, dataset="file", trees=trees)["oob_accuracy"] for trees in range(1, 13)
    }
    page = new_page()
    page.goto(f"{proxy.url}/?dataset=spiral&depth=4")
    wait_until_idle(page)
    killed_instance, surviving_instance = instances
    log = proxy.directory / "access.log"

    def run_client(client_index, tree_counts):
        for trees in tree_counts:
            assert proxy.fetch_upload_accuracy(f"trees={trees}", f"{client_index:040}") == expected[trees]
            assert proxy.fetch(f"/api/forest?trees={trees}&seed={client_index}&grid=4")[0] == 200

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(run_client, range(16), [range(1, 3)] * 16))
        posts = "".join(line for line in log.read_text().splitlines() if " POST " in line)
        assert all(f":{instance.port} " in posts for instance in (killed_instance, surviving_instance))
        in_flight = pool.map(run_client, range(16), [range(3, 10)] * 16)
        killed_instance.process.kill()
        killed_instance.process.stdout.read()  # returns once the worker has exited too
        list(in_flight)
        list(pool.map(run_client, range(16), [range(10, 13)] * 16))
    assert f":{killed_instance.port}, 127.0.0.1:{surviving_instance.port} " in log.read_text()

    page.get_by_label("Number of trees").fill("9")
    assert (
        wait_until_idle(page)["oob_accuracy"]
        == fetch_json("forest", dataset="spiral", depth=4, trees=9)["oob_accuracy"]
    )
