"""How a request's time and memory grow with its input, up to the limits."""

import json
import resource
import subprocess
import sys
import time
from functools import partial

from benchmarks.report import format_ratio, print_header, print_row, read_memory_mb
from benchmarks.synthetic_csv import make_csv
from forest.api.dispatcher import Dispatcher
from forest.server.tuning import tune_process

MEMORY_LIMIT_BYTES, TIMEOUT_SECONDS = 3 * 2**30, 120


def measure_in_subprocess(endpoint, query, shape=None):
    """Run one request in a new process with time and memory limits. Return status, milliseconds and added MB."""
    command = [sys.executable, "-m", "benchmarks.scaling", "child", endpoint, query]
    limit_memory = partial(resource.setrlimit, resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    content = make_csv(*shape) if shape else b""
    return json.loads(subprocess.check_output(command, input=content, preexec_fn=limit_memory, timeout=TIMEOUT_SECONDS))


def run_child_request(endpoint, query):
    tune_process()
    content, settings = sys.stdin.buffer.read(), dict(pair.split("=") for pair in query.split("&"))
    before, start = read_memory_mb("VmHWM"), time.perf_counter()
    status, _ = Dispatcher().dispatch(endpoint, {"omit": "values"} | settings, content)
    print(json.dumps([status, 1000 * (time.perf_counter() - start), read_memory_mb("VmHWM") - before]))


def measure_scaling():
    print_header("Scaled 10x", "ms", "ms at 10x", "Time ratio", "MB", "MB at 10x")
    for title, *pair in [
        ("points (1,000)", ("points=1000",), ("points=10000",)),
        ("trees (200)", ("trees=200",), ("trees=2000",)),
        ("cells (640 x 640)", ("grid=640",), ("grid=2024",)),
        ("rows (10,000 x 10)", ("dataset=file", (10_000, 10)), ("dataset=file", (100_000, 10))),
        ("columns (5,000 x 19)", ("dataset=file", (5000, 19)), ("dataset=file", (5000, 190))),
        ("classes (5,000 x 10, 3)", ("dataset=file", (5000, 10)), ("dataset=file", (5000, 10, 30))),
    ]:
        (_, small_ms, small_mb), (_, large_ms, large_mb) = (
            measure_in_subprocess("forest", *arguments) for arguments in pair
        )
        print_row(title, small_ms, large_ms, format_ratio(large_ms, small_ms), small_mb, large_mb)


def measure_limits():
    largest = "points=10000&trees=2000&noise=1"
    file = "dataset=file&point=1"
    print_header("At the limits", "Status", "ms", "Added MB")
    for endpoint, query, *shape in [
        ("forest", f"{largest}&grid=2048"),
        ("forest", f"{largest}&depth=64"),
        ("forest", "points=10000&trees=400&noise=1&depth=64&dataset=hills"),
        ("forest", "points=10000&trees=1900&useless=1&features=5&grid=2048"),
        ("forest", f"{largest}&useless=1&random_feature=0"),
        *((endpoint, f"{largest}&point=1") for endpoint in ("curve", "spot", "votes", "importance", "gallery")),
        ("curve", f"{largest}&curve=depth"),
        *(("sweep", f"{largest}&sweep={name}&page=2") for name in ("trees", "depth", "ccp_alpha", "min_leaf")),
        ("sweep", "dataset=friedman&points=10000&measure=bias"),
        ("sweep", f"{file}&sweep=depth&trees=10&page=2", (100_000, 10, 30)),
        *(("bayes", f"dataset={name}&noise=0.02") for name in ("spiral", "diagonal")),
        ("gallery", "trees=2000&grid=2048"),
        ("forest", "dataset=mushrooms&trees=2000&grid=2048"),
        ("forest", file, (100_000, 30)),
        ("forest", f"{file}&depth=64", (100_000, 30, 0)),
        ("forest", f"{file}&grid=2048&trees=15", (100_000, 30, 30)),
        ("curve", f"{file}&trees=10", (100_000, 10, 30)),
        *((endpoint, f"{largest}&useless=1&trees=1000&background=dependence") for endpoint in ("dependence", "forest")),
        ("dependence", file, (17_000, 199)),
        ("confusion", f"{file}&trees=15&test_size=50&cell=1,2", (100_000, 30, 30)),
        ("rounds", f"{file}&rival=boosting&trees=2000", (20_000, 100, 30)),
        ("importance", file, (17_000, 199)),
        ("cut", file, (17_000, 199)),
        *(("rival", f"{file}&rival={name}", (20_000, 100, 30)) for name in ("knn", "svm", "boosting", "net")),
    ]:
        size = " on {:,} x {}".format(*shape[0]) + "".join(f", {n} classes" for n in shape[0][2:]) if shape else ""
        print_row(f"`{endpoint}?{query}`{size}", *measure_in_subprocess(endpoint, query, *shape))


PARTS = {
    "tenfold": measure_scaling,
    "limits": measure_limits,
}

if __name__ == "__main__":
    if sys.argv[1:2] == ["child"]:
        run_child_request(*sys.argv[2:])
    else:
        for name in sys.argv[1:] or PARTS:
            PARTS[name]()
