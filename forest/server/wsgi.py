"""Running the app under a production WSGI server: gunicorn, or waitress where forking is unsafe."""

import errno
import signal
import socket
import sys

from flask import Flask

from forest.data.limits import MAX_BYTES
from forest.errors import InputError
from forest.server.app import get_router
from forest.server.tuning import tune_process

# Nearly all of them only wait in a RequestQueue, which is what detects overload.
_THREAD_COUNT = 220
# Windows cannot fork, and on macOS a fork can crash once numpy has loaded the system's Accelerate framework.
CAN_FORK = sys.platform not in ("win32", "darwin")


def open_listener(host: str, port: int) -> socket.socket:
    """Open the port before any server starts, so that a failure gets a clear message."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            advice = f"Stop the program that has it, or choose another: forest serve --port {port + 1}"
            raise InputError(f"Port {port} is already in use. {advice}") from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from None
    # A connection inherits this. One that arrived before the server set it would wait 40 ms for most responses.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_server(app: Flask, listener: socket.socket, worker_count: int) -> None:
    tune_process()
    if CAN_FORK:
        _run_gunicorn(app, listener, worker_count)
    else:
        run_waitress(app, listener)


def run_waitress(app: Flask, listener: socket.socket) -> None:
    import waitress

    get_router(app).start_background()
    waitress.serve(
        app,
        sockets=[listener],
        threads=_THREAD_COUNT,
        connection_limit=500,
        channel_request_lookahead=1,  # or it would not notice a client that has gone
        max_request_body_size=2 * MAX_BYTES,
        # Above these sizes waitress would buffer on disk, where a user's table must never be.
        inbuf_overflow=4 * MAX_BYTES,
        outbuf_overflow=4 * MAX_BYTES,
    )


def _run_gunicorn(app: Flask, listener: socket.socket, worker_count: int) -> None:
    from gunicorn.app.base import BaseApplication
    from gunicorn.arbiter import Arbiter

    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": worker_count,
        "threads": _THREAD_COUNT,
        "keepalive": 30,
        "graceful_timeout": 3,
        "limit_request_line": 8190,
        "loglevel": "warning",
        "control_socket_disable": True,
        "post_worker_init": lambda _worker: get_router(app).start_background(use_fork=True),
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():  # older versions have no control socket
                self.cfg.set(name, options[name])

        def load(self) -> Flask:
            return app

    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    class TerminalArbiter(Arbiter):  # type: ignore[misc]
        def handle_hup(self) -> None:
            """The terminal has closed. By default gunicorn would reload, and keep the port."""
            if not is_under_nohup:
                self.handle_term()

    TerminalArbiter(Server()).run()
