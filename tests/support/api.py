"""In-process calls to the API."""

import base64
import io
import json
import zlib

import numpy as np
from PIL import Image

from forest.api.dispatcher import Dispatcher

dispatcher = Dispatcher()


def fetch_json(endpoint, content=b"", **settings):
    """Return the endpoint's decoded response, which must have status 200."""
    status, body = dispatcher.dispatch(endpoint, _make_query(settings), content)
    assert status == 200, body
    return json.loads(body)


def create_context(**settings):
    return dispatcher.create_context(_make_query(settings))


def decode_grid(grid):
    """(height, width, n_outputs)"""
    values = np.frombuffer(zlib.decompress(base64.b64decode(grid["values"])), grid["dtype"])
    return values.reshape(grid["height"], grid["width"], -1)


def decode_image(data_url):
    """(height, width, 4)"""
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(data_url.split(",")[1]))).convert("RGBA"))


def _make_query(settings):
    return {name: str(value) for name, value in settings.items()}
