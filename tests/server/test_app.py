import gzip
import io
import re
import signal
import socket
import subprocess
import sys
from urllib.request import urlopen

import pytest

from forest.data.limits import MAX_BYTES
from forest.frontend.assets import get_build_hash
from forest.server import app as app_module
from forest.server import wsgi
from tests.support import ROOT
from tests.support.server import Server

client = app_module.create_app().test_client()


def test_forest_response_has_documented_fields():
    response = client.get("/api/forest?dataset=spiral&trees=5&depth=4&bootstrap=0&random_feature=1&grid=16").json
    assert response["classes"] == ["blue", "orange"]
    assert (response["oob_accuracy"], response["oob_scored"], response["grid"]["width"]) == (None, 0, 16)
    assert 0.5 < response["training_accuracy"] < 1
    assert {"training_r2", "oob_r2"} < client.get("/api/forest?dataset=abs").json.keys()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("trees=9999999", "trees must be a whole number from 1 to 2,000"),
        ("trees=0", "trees must be"),
        ("trees=1.5", "trees must be"),
        ("depth=abc", "depth must be a whole number from 1 to 64, not “abc”"),
        ("points=null", "points must be"),
        ("noise=nan", "noise must be a number from 0 to 1"),
        ("bootstrap=maybe", "bootstrap must be 0 or 1"),
        ("dataset=../secret", "dataset must be one of moons, spiral"),
        ("grid=100000", "grid must be"),
        ("zoom=1,0,0,1", "zoom must be"),
        ("zoom=%0A", "zoom must be"),
        ("dataset=iris&columns=%0A", "columns must be"),
        ("tress=5", "Did you mean trees?"),
        ("dataset=iris&label=9", "There is no column 9"),
        ("points=10000&trees=2000&depth=64&useless=1&random_feature=0", "Lower trees"),
    ],
)
def test_invalid_setting_gets_400_with_its_name(query, message):
    response = client.get(f"/api/forest?{query}")
    assert response.status_code == 400
    assert message in response.json["error"]
    assert response.headers["Cache-Control"] == "no-store"


def test_numbers_are_parsed_leniently_and_unknown_names_ignored():
    loose = client.get("/api/forest?noise=.5&trees=007&depth=+3&utm_source=mail&grid=4").json
    assert loose == client.get("/api/forest?noise=0.5&trees=7&depth=3&grid=4").json


@pytest.mark.parametrize("url", ["/api/nothing", "/nothing", f"/static/{get_build_hash()}/../../app.py"])
def test_unknown_url_gets_json_404(url):
    response = client.get(url)
    assert response.status_code == 404
    assert response.json["error"]


def test_responses_are_cached_per_build():
    first = client.get("/api/forest?grid=4")
    assert first.headers["Cache-Control"] == "public, no-cache"
    assert get_build_hash() in first.headers["ETag"]
    assert client.get("/api/forest?grid=4", headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
    assert client.get("/api/forest?grid=5", headers={"If-None-Match": first.headers["ETag"]}).status_code == 200
    assert "immutable" in client.get(f"/api/forest?grid=4&release={get_build_hash()}").headers["Cache-Control"]
    assert "immutable" not in client.get("/api/forest?grid=4&release=older").headers["Cache-Control"]


def test_upload_requires_its_key_and_is_never_cached():
    url, own_key, other_key = "/api/forest?dataset=file&grid=4", {"X-Data-Key": "a" * 32}, {"X-Data-Key": "b" * 32}
    sent = client.post(url, data="x,y,kind\n1.5,7,a\n3.5,2,b\n4.5,9,b\n", headers=own_key)
    assert (sent.json["classes"], sent.headers["Cache-Control"]) == (["a", "b"], "no-store")
    assert client.post(url, headers=own_key).json == sent.json
    rejected = [client.post(url, headers=other_key), client.post(url), client.get(url, headers=own_key)]
    assert [response.status_code for response in rejected] == [409] * 3
    assert client.post(url, headers={"X-Data-Key": "short"}).status_code == 400


def test_too_many_large_uploads_get_503(monkeypatch):
    monkeypatch.setattr(app_module, "_MAX_LARGE_UPLOADS", 0)
    client = app_module.create_app().test_client()
    table = "x,y,kind\n1.5,7,a\n3.5,2,b\n4.5,9,b\n"
    small, large = (client.post("/api/forest?dataset=file", data=table + "\n" * blanks) for blanks in (0, 600_000))
    assert (small.status_code, large.status_code, large.headers["Retry-After"]) == (200, 503, "1")


def test_oversized_upload_gets_413_unread():
    response = client.post("/api/forest?dataset=file", environ_overrides={"CONTENT_LENGTH": "99000000"})
    assert response.status_code == 413
    assert "20 MB" in response.json["error"]


@pytest.mark.parametrize(("size", "status"), [(MAX_BYTES, 400), (MAX_BYTES + 1, 413), (MAX_BYTES + 10**7, 413)])
def test_chunked_upload_over_limit_gets_413(size, status):
    chunked = {"wsgi.input": io.BytesIO(bytes(size)), "wsgi.input_terminated": True}
    response = client.post("/api/forest", headers={"Transfer-Encoding": "chunked"}, environ_overrides=chunked)
    assert response.status_code == status


def test_body_without_dataset_file_gets_400():
    response = client.post("/api/forest", data="x,y\n1,a\n2,b\n")
    assert (response.status_code, "dataset=file" in response.json["error"]) == (400, True)


@pytest.mark.parametrize(("host", "sources"), [("a.test:81", "'self' http://a.test:81;"), ("[::1]:81", "'self';")])
def test_security_policy_names_request_host(host, sources):
    assert f"script-src {sources}" in client.get("/", headers={"Host": host}).headers["Content-Security-Policy"]


def test_hangup_stops_server():
    with Server() as server:
        urlopen(f"{server.url}healthz").close()
        server.process.send_signal(signal.SIGHUP)
        assert server.process.wait(30) == 0


def test_assets_are_served_compressed_and_immutable():
    page = client.get("/")
    assert "frame-ancestors" not in page.headers["Content-Security-Policy"]
    urls = re.findall(r'<(?:link|script|img)[^>]*(?:src|href)="(?!data:)([^"]+)"', page.text)
    for url in [*urls, re.search(r'"plotlyUrl": "([^"]+)"', page.text).group(1)]:
        compressed = client.get(f"/{url}", headers={"Accept-Encoding": "gzip"})
        assert gzip.decompress(compressed.data) == client.get(f"/{url}").data
        assert "immutable" in compressed.headers["Cache-Control"]


def test_server_listens_on_loopback_and_is_healthy():
    with Server() as server, urlopen(f"{server.url}healthz") as response:
        assert server.url.startswith("http://127.0.0.1:")
        assert response.status == 200


def test_port_in_use_exits_with_message():
    with socket.create_server(("127.0.0.1", 0)) as occupied:
        port = str(occupied.getsockname()[1])
        command = [sys.executable, "app.py", "serve", "--port", port]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert result.stderr.startswith(f"forest: Port {port} is already in use.")


def test_connection_made_before_the_server_starts_sends_without_delay():
    listener = wsgi.open_listener("127.0.0.1", 0)
    with listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as connection:
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_waitress_serves_api():
    code = """if True:
        from forest.server import app, wsgi
        listener = wsgi.open_listener("127.0.0.1", 0)
        print(listener.getsockname()[1], flush=True)
        wsgi.run_waitress(app.create_app(), listener)"""
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            with urlopen(f"http://127.0.0.1:{int(process.stdout.readline())}/api/forest?grid=1") as response:
                assert b'"oob_accuracy":0.875' in response.read()
        finally:
            process.terminate()
