"""Detecting that the client of a running request has gone. WSGI has no standard way."""

import socket
import time
from typing import Any

from forest.server.scheduler import CancellationCheck

_MIN_CHECK_INTERVAL_SECONDS = 0.02


def make_cancellation_check(environ: dict[str, Any]) -> CancellationCheck:
    """A throttled `is_client_disconnected`: it is a system call that yields the GIL, which a short request skips."""
    last_check_time, is_disconnected = time.monotonic(), False

    def is_cancelled() -> bool:
        nonlocal last_check_time, is_disconnected
        if time.monotonic() - last_check_time >= _MIN_CHECK_INTERVAL_SECONDS:
            last_check_time, is_disconnected = time.monotonic(), is_client_disconnected(environ)
        return is_disconnected

    return is_cancelled


def is_client_disconnected(environ: dict[str, Any]) -> bool:
    """Call it after the request's body has been read. It is False under servers other than gunicorn and waitress."""
    if check_waitress := environ.get("waitress.client_disconnected"):
        return bool(check_waitress())
    connection = environ.get("gunicorn.socket")
    if type(connection) is not socket.socket:  # a TLS socket cannot peek
        return False
    try:
        return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except BlockingIOError:
        return False
    except OSError:
        return True
