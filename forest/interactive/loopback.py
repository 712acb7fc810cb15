"""The server behind `Playground.address`: a thread of this process, on a loopback port."""

import secrets
import threading
from collections.abc import Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug.exceptions import NotFound
from werkzeug.serving import WSGIRequestHandler, make_server


@cache
def publish_app(app: WSGIApplication) -> str:
    """The URL of `app`, which is served from now on. The first call starts the server."""
    return _get_server().publish(app)


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """A line per request would appear in whichever cell ran last, including the secret."""


class _LoopbackServer:
    """Each app is under a secret path, and nothing else is served."""

    def __init__(self) -> None:
        self._apps: dict[str, WSGIApplication] = {}
        self._server = make_server("127.0.0.1", 0, self, threaded=True, request_handler=_QuietHandler)
        threading.Thread(target=self._server.serve_forever, name="forest.show", daemon=True).start()

    def publish(self, app: WSGIApplication) -> str:
        secret = secrets.token_hex(16)
        self._apps[secret] = app
        return f"http://127.0.0.1:{self._server.port}/{secret}/"

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._apps.get(shift_path_info(environ) or "", NotFound())(environ, start_response)


_get_server = cache(_LoopbackServer)
