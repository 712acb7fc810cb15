"""The real server, in a subprocess."""

import re
import subprocess
import sys

from tests.support import ROOT


class Server:
    """`forest serve` on a free loopback port. A restart reuses the port."""

    def __init__(self, *options):
        self.options, self.port = options, 0

    def start(self):
        command = [sys.executable, "-m", "forest", "serve", "--port", str(self.port), *self.options]
        self.process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
        self.url, port = re.search(r"(http://\S+:(\d+)/)", self.process.stdout.readline()).groups()
        self.port = int(port)
        return self

    def stop(self, *_):
        self.process.terminate()
        self.process.communicate()

    __enter__, __exit__ = start, stop
