"""A request whose client has gone stops, and releases its queue."""

import json
import socket
import subprocess
import sys
from itertools import count
from urllib.request import urlopen

import pytest

from forest.api.dispatcher import Dispatcher
from forest.server.disconnect import is_client_disconnected
from forest.server.offloading import Router
from forest.server.scheduler import Scheduler
from tests.support import ROOT
from tests.support.server import Server

# Both are in the queue for the largest requests. The first would take seconds.
LONG_QUERY = "points=10000&trees=1900&useless=1&features=5&grid=8"
NEXT_QUERY = "points=10000&trees=1500&depth=6&sample=10&grid=8&omit=data"


def test_cancelled_fit_stops_and_releases_its_queue():
    scheduler, checks = Scheduler(Dispatcher()), count(1)
    assert scheduler.dispatch("forest", {}, b"", "", lambda: next(checks) > 5).status == 499
    assert next(checks) == 7
    assert scheduler.dispatch("forest", {}, b"", "") == Dispatcher().dispatch("forest", {})


def test_cancellation_reaches_background_process():
    router, query = Router(), dict(pair.split("=") for pair in LONG_QUERY.split("&"))
    background = router.start_background()
    assert background.dispatch("forest", query, b"", "", lambda: True).status == 499
    assert background.dispatch("forest", {"grid": "8"}, b"", "").status == 200


def test_disconnect_check_leaves_pipelined_request_unread():
    connection, client = socket.socketpair()
    with connection, client:
        environ = {"gunicorn.socket": connection}
        assert not is_client_disconnected(environ)
        client.send(b"GET")
        assert not is_client_disconnected(environ)
        assert connection.recv(3) == b"GET"
        client.close()
        assert is_client_disconnected(environ)


class WaitressServer(Server):
    def start(self):
        code = """if True:
            from forest.server import app, wsgi
            listener = wsgi.open_listener("127.0.0.1", 0)
            print(listener.getsockname()[1], flush=True)
            wsgi.run_waitress(app.create_app(), listener)"""
        self.process = subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE, text=True)
        self.port = int(self.process.stdout.readline())
        self.url = f"http://127.0.0.1:{self.port}/"
        return self

    __enter__ = start


@pytest.mark.parametrize("server_type", [Server, WaitressServer])
def test_abandoned_request_does_not_make_the_next_a_503(server_type):
    with server_type("--workers", "1") as server:
        urlopen(f"{server.url}api/forest?points=10000&grid=8").close()  # the background process is ready
        with socket.create_connection(("127.0.0.1", server.port), timeout=0.5) as client:
            client.sendall(f"GET /api/forest?{LONG_QUERY} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
            with pytest.raises(TimeoutError):
                client.recv(1)
        with urlopen(f"{server.url}api/forest?{NEXT_QUERY}") as response:
            assert json.load(response)["rows"] == 10_000
