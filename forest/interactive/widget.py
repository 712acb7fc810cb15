"""The playground as a notebook widget. Its requests travel over the notebook's own channel, so it needs no port."""

import gzip
from typing import Any
from wsgiref.types import WSGIApplication

import anywidget
import traitlets
from werkzeug.test import Client
from werkzeug.wrappers import Response

from forest.interactive.inlining import inline_assets
from forest.paths import STATIC_DIRECTORY


class PlaygroundWidget(anywidget.AnyWidget):
    """The page and the data travel as messages. Unlike a widget's state, those are never saved with the notebook."""

    _esm = (STATIC_DIRECTORY / "notebook" / "widget.js").read_text("utf-8")
    height = traitlets.Int().tag(sync=True)

    def __init__(self, app: WSGIApplication, query: str, height: int) -> None:
        super().__init__(height=height)
        self._client, self._query = Client(app, use_cookies=False), query
        self._chunks: dict[str, list[memoryview]] = {}
        self.on_msg(self._handle_message)

    def _handle_message(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        request_id = message["id"]
        self._chunks.setdefault(request_id, []).extend(buffers)
        if not message["isLast"]:
            return
        response = Response(status=500)
        try:
            response = self._handle_request(message["url"], message.get("key"), b"".join(self._chunks.pop(request_id)))
        finally:  # the page gets a response even if the kernel is interrupted
            duration_text = response.headers.get("Server-Timing", "").partition("dur=")[2]
            metadata = {
                "id": request_id,
                "status": response.status_code,
                "isGzipped": response.content_encoding == "gzip",
                "retryAfter": int(response.headers.get("Retry-After", 0)),
                "serverMs": float(duration_text) if duration_text else None,
            }
            self.send(metadata, [response.get_data()])

    def _handle_request(self, url: str, key: str | None, content: bytes) -> Response:
        if not url:
            page = inline_assets(self._client.get("/").text, self._query)
            return Response(gzip.compress(page.encode(), 6), headers={"Content-Encoding": "gzip"})
        headers = {"Accept-Encoding": "gzip", "X-Data-Key": key or ""}
        return self._client.open(f"/{url}", method="POST" if key else "GET", headers=headers, data=content)
