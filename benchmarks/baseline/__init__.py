import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import urlopen

from tests.support import ROOT


@contextmanager
def run_baseline_server():
    """Run the baseline app under gunicorn with two workers, like the playground, and yield its port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = ["--workers=2", "--threads=2", "--keep-alive=30", "--no-control-socket", "--log-level=warning"]
        command = [sys.executable, "-m", "gunicorn", f"--bind=fd://{listener.fileno()}", *options]
        process = subprocess.Popen([*command, "benchmarks.baseline.app:app"], cwd=ROOT, pass_fds=[listener.fileno()])
        port = listener.getsockname()[1]
        try:
            urlopen(f"http://127.0.0.1:{port}/api/forest").close()
            yield port
        finally:
            process.terminate()
            process.wait()
