"""The low-priority child process that handles expensive requests, so that they never hold the server's GIL.

The published tables, then requests, cancellations and replies, are pickled over two pipes.
It exits when its input closes.
"""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from itertools import count
from multiprocessing.process import BaseProcess
from typing import IO, Any

from forest.api.context import Caches
from forest.api.dispatcher import Dispatcher, Reply, make_error_reply
from forest.data.published import PublishedTables
from forest.paths import PACKAGE_DIRECTORY
from forest.server.scheduler import CancellationCheck, Scheduler, is_never_cancelled
from forest.server.tuning import tune_process

_NICENESS = 10
_CANCELLATION_POLL_SECONDS = 0.05


class BackgroundProcess:
    """The parent's end of the connection. It is thread-safe.

    `use_fork` saves the child half a second of imports. It is safe only before the parent has started any thread.
    """

    def __init__(self, cache_scale: float, tables: PublishedTables, use_fork: bool = False) -> None:
        (child_input, self._requests), (self._replies, child_output) = _open_pipe(), _open_pipe()
        self._process: BaseProcess | subprocess.Popen[bytes]
        with child_input, child_output:
            if use_fork:
                self._process = multiprocessing.get_context("fork").Process(
                    target=self._serve_after_fork, args=(cache_scale, child_input, child_output), daemon=True
                )
                self._process.start()
            else:
                self._process = subprocess.Popen(
                    [sys.executable, "-m", __name__, str(cache_scale)],
                    stdin=child_input,
                    stdout=child_output,
                    cwd=PACKAGE_DIRECTORY.parent,
                    creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
                )
        # Not their directory: a file that was edited since the start would no longer match the page.
        self._send_message(tables)
        self._pending: dict[int, Future[Reply]] = {}
        self._request_ids = count()
        self._lock = threading.Lock()
        self.is_running = True
        threading.Thread(target=self._receive_replies, daemon=True).start()

    def dispatch(
        self,
        endpoint: str,
        query: Mapping[str, str],
        content: bytes,
        key: str,
        is_cancelled: CancellationCheck = is_never_cancelled,
    ) -> Reply:
        future = Future[Reply]()
        with self._lock:
            if not self.is_running:
                return _make_exit_reply()
            request_id = next(self._request_ids)
            self._pending[request_id] = future
            self._send_message(request_id, endpoint, query, content, key)
        while not wait([future], _CANCELLATION_POLL_SECONDS).done:
            if is_cancelled():
                with self._lock:
                    self._send_message(request_id)
                break
        return future.result()

    def stop(self) -> None:
        self._process.kill()

    def _send_message(self, *message: object) -> None:
        with suppress(OSError, ValueError):  # the process has exited, which `_receive_replies` reports
            _write_message(self._requests, message)

    def _receive_replies(self) -> None:
        for request_id, *reply in _read_messages(self._replies):
            self._pending.pop(request_id).set_result(Reply(*reply))
        with self._lock, suppress(OSError), self._requests, self._replies:
            self.is_running = False
            for future in self._pending.values():
                future.set_result(_make_exit_reply())
        if isinstance(self._process, BaseProcess):
            self._process.join()
        else:
            self._process.wait()

    def _serve_after_fork(self, cache_scale: float, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests.close()  # or the child would keep its own input open
        self._replies.close()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # instead of the WSGI server's handler
        serve_requests(cache_scale, requests, replies)


def serve_requests(cache_scale: float, requests: IO[bytes], replies: IO[bytes]) -> None:
    """The child's end: one thread per request. A message with only a request's ID cancels that request."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if sys.platform != "win32":
        os.nice(_NICENESS)
    tune_process()
    sys.stdout = sys.stderr  # standard output may be `replies`
    messages = _read_messages(requests)
    (tables,) = next(messages, ({},))
    scheduler, reply_lock = Scheduler(Dispatcher(Caches(cache_scale), tables=tables)), threading.Lock()
    active_ids: set[int] = set()

    def handle_request(request_id: int, endpoint: str, query: Mapping[str, str], content: bytes, key: str) -> None:
        try:
            reply = scheduler.dispatch(endpoint, query, content, key, lambda: request_id not in active_ids)
        except Exception:
            traceback.print_exc()
            reply = make_error_reply(500, "The server failed to handle the request.")
        active_ids.discard(request_id)
        with reply_lock:
            _write_message(replies, (request_id, *reply))

    for request_id, *request in messages:
        if request:
            active_ids.add(request_id)
            threading.Thread(target=handle_request, args=(request_id, *request)).start()
        else:
            active_ids.discard(request_id)
    os._exit(0)  # without waiting for requests that nobody will read


def _make_exit_reply() -> Reply:
    return make_error_reply(503, "The server's background process has exited, and will be restarted.")


def _open_pipe() -> tuple[IO[bytes], IO[bytes]]:
    read_descriptor, write_descriptor = os.pipe()
    return os.fdopen(read_descriptor, "rb"), os.fdopen(write_descriptor, "wb")


def _write_message(stream: IO[bytes], message: tuple[Any, ...]) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _read_messages(stream: IO[bytes]) -> Iterator[tuple[Any, ...]]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)


if __name__ == "__main__":
    serve_requests(float(sys.argv[1]), sys.stdin.buffer, sys.stdout.buffer)
