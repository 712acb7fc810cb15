"""A released link gives the same forest in every later release.

forests.json was recorded from release 0.1.0. Add cases to it; never change a recorded value.
"""

import base64
import hashlib
import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from forest.server.app import create_app

CASES = json.loads(Path(__file__).with_name("forests.json").read_text(encoding="utf-8"))


def summarize_forest(client, query, content=""):
    """The scores, and a hash of the predictions on a grid."""
    url = f"/api/forest?{query}&grid=48&grid_height=40&omit=data"
    response = (client.post(url, data=content) if content else client.get(url)).json
    grid = response["grid"]
    values = np.frombuffer(zlib.decompress(base64.b64decode(grid["values"])), grid["dtype"])
    if response["classes"] is None:
        # A regression's last digits depend on the order of summation. The offset avoids rounding at exact halves.
        values = np.floor(values * 1e6 + 1 / np.pi).astype("<i8")
    scores = {name: value for name, value in response.items() if name.startswith(("training_", "oob_"))}
    return scores | {"slice_row": response["slice_row"], "grid": hashlib.sha256(values.tobytes()).hexdigest()[:16]}


@pytest.fixture(scope="module")
def client():
    return create_app().test_client()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["query"])
def test_link_gives_released_forest(client, case):
    summary = summarize_forest(client, case["query"], case.get("content", ""))
    assert summary == pytest.approx(case["expected"], abs=1e-12)
