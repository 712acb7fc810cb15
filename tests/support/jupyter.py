"""A real Jupyter server, and a browser that can reach nothing else."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urljoin

import nbformat

from tests.support import ROOT
from tests.support.browser import RECORD_DRAWN_EVENTS

KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


@contextmanager
def run_jupyter(directory):
    """Yield the URL and the token of a server with an isolated configuration."""
    directory_variables = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    token = secrets.token_hex()
    environment = os.environ | dict.fromkeys(directory_variables, str(directory))
    environment |= {"PYTHONPATH": str(ROOT), "JUPYTER_TOKEN": token}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    command = [sys.executable, "-m", "notebook", *options]
    with subprocess.Popen(command, cwd=directory, env=environment, stderr=subprocess.DEVNULL) as jupyter:
        try:
            while not any(directory.glob("jpserver-*-open.html")):
                assert jupyter.poll() is None, "Jupyter did not start"
                time.sleep(0.1)
            yield json.loads(next(directory.glob("jpserver-*.json")).read_text())["url"], token
        finally:
            jupyter.terminate()


class Notebook:
    """An open notebook. Requests to any other host or port are aborted, and listed in `blocked_urls`."""

    def __init__(self, context, path, url, token, cells):
        self.path, self.blocked_urls, self.errors = path, [], []
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)], metadata=metadata), path
        )
        context.add_init_script(RECORD_DRAWN_EVENTS)
        context.set_default_timeout(90_000)
        context.route(lambda requested: not requested.startswith((url, "blob:", "data:")), self._block_request)
        self.page = context.new_page()
        # Jupyter's own scripts, which have its URL, throw on startup.
        self.page.on(
            "pageerror", lambda error: f"{url}static/notebook/" in error.stack or self.errors.append(error.stack)
        )
        self.page.on(
            "console", lambda message: "Content Security Policy" in message.text and self.errors.append(message.text)
        )
        self.page.goto(urljoin(url, f"notebooks/{path.name}?token={token}"))
        self.wait_for_kernel("idle")

    def wait_for_kernel(self, status):
        self.page.wait_for_function(f"() => {KERNEL}?.status === '{status}'")

    def run_command(self, command):
        self.page.evaluate("(command) => jupyterapp.commands.execute(command).then(() => {})", command)

    def get_frame(self, index):
        """The frame of a playground, once it has drawn its plot."""
        frame = self.page.locator("iframe[title='Forest Playground']").nth(index).element_handle().content_frame()
        frame.wait_for_function("() => window.drawn?.length > 0")
        return frame

    def _block_request(self, route):
        self.blocked_urls.append(route.request.url)
        route.abort()
