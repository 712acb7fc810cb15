"""Simulated visitors for the load tests, which send the requests that the page sends."""

import asyncio
import itertools
import math
import random
import time
from dataclasses import dataclass, field
from urllib.parse import urlencode

from forest.frontend.assets import compute_site_hash

# The plot's query and the headers are Chromium's, in a window of 1366 x 768.
PLOT_QUERY = "keep_aspect=1&grid=669&grid_height=617&omit=values"
RELEASE_QUERY = f"release={compute_site_hash({})}"
HEADERS = (
    "Host: test\r\nConnection: keep-alive\r\nAccept: */*\r\nAccept-Encoding: gzip, deflate, br, zstd\r\n"
    "Accept-Language: en-US,en;q=0.9\r\nReferer: http://test/?depth=9&trees=50\r\n"
    "Sec-Fetch-Dest: empty\r\nSec-Fetch-Mode: cors\r\nSec-Fetch-Site: same-origin\r\n"
    'sec-ch-ua: "Not:A-Brand";v="8", "Chromium";v="156"\r\nsec-ch-ua-mobile: ?0\r\nsec-ch-ua-platform: "Linux"\r\n'
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36"
)
DEBOUNCE_SECONDS = 0.07  # between the plot and the curve, as in static/api/subscriptions.js
unique_seeds = itertools.count(1000)  # so that no response comes from a cache


class Client:
    """One keep-alive connection. It is minimal because the load generator shares the CPU with the server."""

    def __init__(self, port):
        self.port, self.writer = port, None

    async def fetch(self, path, content=b""):
        """Return the status (0 for a connection error) and the latency in milliseconds."""
        start = time.perf_counter()
        method = "POST" if content else "GET"
        try:
            if self.writer is None or self.reader.at_eof():  # the server closes idle connections
                self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)
            headers = f"{HEADERS}\r\nContent-Length: {len(content)}"
            self.writer.write(f"{method} /api/{path} HTTP/1.1\r\n{headers}\r\n\r\n".encode() + content)
            head = (await self.reader.readuntil(b"\r\n\r\n")).lower()
            await self.reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
            status = int(head.split()[1])
            assert status != 503 or b"retry-after" in head
        except (OSError, asyncio.IncompleteReadError):
            self.writer, status = None, 0
        return status, 1000 * (time.perf_counter() - start)


async def run_closed_loop(port, client_count, seconds, path, content=b""):
    """Each client sends its next request immediately after a success, or about a second after an error."""
    deadline, responses = time.monotonic() + seconds, []

    async def fetch_until_deadline(client):
        while time.monotonic() < deadline:
            # Trailing blank lines make each upload a new file, so that it is parsed again.
            body = content and content + b"\n" * (next(unique_seeds) % 9973)
            responses.append(await client.fetch(path.format(next(unique_seeds)), body))
            if responses[-1][0] != 200:
                await asyncio.sleep(0.5 + random.random())

    await asyncio.gather(*(fetch_until_deadline(Client(port)) for _ in range(client_count)))
    return responses, seconds + time.monotonic() - deadline


def change_trees(rng):
    return {"trees": rng.randint(40, 80)}


def change_slider(rng):
    return rng.choice([change_trees(rng), {"depth": rng.randint(8, 16)}, {"noise": rng.randint(20, 40) / 100}])


def change_forest_seed(rng):
    return {"trees": rng.randint(40, 80), "depth": rng.randint(8, 16), "forest_seed": next(unique_seeds)}


@dataclass
class Responses:
    """Each is a status and a latency in milliseconds."""

    plots: list = field(default_factory=list)
    curves: list = field(default_factory=list)


class Visitor:
    """One page with its own forest. It has no HTTP cache, so it repeats requests that a browser would not."""

    def __init__(self, port):
        self.settings = {"forest_seed": next(unique_seeds), "trees": 60}
        self.idle_clients = [Client(port), Client(port)]
        self.data_key, self.curve_key, self.curve_trees, self.curve_task = (), None, 0, None

    async def apply_changes(self, changes, responses):
        self.settings |= changes
        data_key = self.settings.get("noise")
        plot_query = PLOT_QUERY + (",data" if data_key == self.data_key else "")
        if await self.fetch(f"forest?{urlencode(self.settings)}&{plot_query}", responses.plots):
            self.data_key = data_key
        if self.curve_task is None or self.curve_task.done():
            self.curve_task = asyncio.create_task(self.load_curve(responses))

    async def load_curve(self, responses):
        """As loadCurve in static/panels/curve.js."""
        await asyncio.sleep(DEBOUNCE_SECONDS)
        key, trees = self.settings | {"trees": None}, self.settings["trees"]
        if key == self.curve_key:
            if trees <= self.curve_trees:
                return
            trees = math.ceil(1.25 * trees)
        if await self.fetch(f"curve?{urlencode(key | {'trees': trees})}", responses.curves):
            self.curve_key, self.curve_trees = key, trees

    async def fetch(self, path, responses):
        client = self.idle_clients.pop()
        responses.append(await client.fetch(f"{path}&{RELEASE_QUERY}"))
        self.idle_clients.append(client)
        return responses[-1][0] == 200


async def run_concurrent_clients(port, client_count, seconds, change=change_slider, ramp_seconds=0):
    """Each client opens the page within `ramp_seconds`, and then changes its settings once a second.

    Returns the `Responses` of the ramp, and those of the `seconds` after it, in which all the clients are active.
    """
    ramp, measured, start = Responses(), Responses(), time.monotonic()

    async def run_client(client_index):
        rng, visitor = random.Random(client_index), Visitor(port)
        first_second = client_index * ramp_seconds // client_count
        for second in range(first_second, ramp_seconds + seconds):
            await asyncio.sleep(start + second + rng.random() - time.monotonic())
            changes = change(rng) if second > first_second else {}
            await visitor.apply_changes(changes, ramp if second < ramp_seconds else measured)
        await visitor.curve_task

    await asyncio.gather(*map(run_client, range(client_count)))
    return ramp, measured
