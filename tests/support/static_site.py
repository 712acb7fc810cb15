"""An exported site behind a plain file server."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support import ROOT

CAN_EXPORT = bool(shutil.which("npm") or os.environ.get("CI"))
STARTUP_TIMEOUT_MS = 90_000  # Python starts slowly on a busy machine
CORS_HEADERS = {"Access-Control-Allow-Origin": "*"}
# Whether a page, and a worker that it starts, can fetch a URL.
CAN_FETCH = """async (url) => {
  const canFetch = (url) => fetch(url).then(({ ok }) => ok, () => false);
  const code = `(${canFetch})(${JSON.stringify(url)}).then((ok) => postMessage(ok))`;
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`);
  const { data } = await new Promise((resolve) => worker.addEventListener("message", resolve));
  return { page: await canFetch(url), worker: data };
}"""


def export_site(output_directory, *options):
    """Run `forest export`. Only the first run on a machine downloads anything."""
    command = [sys.executable, "-m", "forest", "export", str(output_directory), *map(str, options)]
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return output_directory


@contextmanager
def serve_directory(directory, headers=(), mime_types=()):
    """Serve `directory` on a free loopback port, and yield its URL."""

    class Handler(SimpleHTTPRequestHandler):
        extensions_map = SimpleHTTPRequestHandler.extensions_map | dict(mime_types)

        def __init__(self, *arguments):
            super().__init__(*arguments, directory=directory)

        def end_headers(self):
            for header in dict(headers).items():
                self.send_header(*header)
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
