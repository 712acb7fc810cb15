"""Load tests of one server, on loopback. Every run stops by itself. Needs Linux."""

import argparse
import asyncio
import itertools
import os
import random
import signal
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.baseline import run_baseline_server
from benchmarks.clients import (
    PLOT_QUERY,
    RELEASE_QUERY,
    Client,
    change_forest_seed,
    change_slider,
    change_trees,
    run_closed_loop,
    run_concurrent_clients,
    unique_seeds,
)
from benchmarks.report import format_ratio, get_percentile, print_header, print_row, read_memory_mb
from benchmarks.synthetic_csv import make_csv
from tests.support.server import Server

RAMP_SECONDS = 10  # over which a row's clients open the page
# Requests just inside the limits: the path, and the shape of the uploaded file, if any.
HEAVIEST_REQUESTS = {
    "forest": ("forest?points=10000&trees=1900&useless=1&features=5&grid=2048&seed={}", None),
    "file": ("preview?dataset=file", (100_000, 32)),
    "baseline model": ("rival?dataset=spiral&points=10000&rival=net&seed={}", None),
}


def get_latencies(responses, status=200):
    return [latency for actual_status, latency in responses if actual_status == status] or [float("nan")]


def count_statuses(responses):
    return dict(Counter(status for status, _ in responses))


def count_errors(responses):
    return count_statuses(response for response in responses if response[0] != 200) or 0


def get_child_pids(pid):
    return [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]


def read_workers_cpu_seconds(server):
    """User and system time, without that of the background processes."""
    stats = (Path(f"/proc/{pid}/stat").read_text().split() for pid in get_child_pids(server.process.pid))
    return sum(int(fields[13]) + int(fields[14]) for fields in stats) / os.sysconf("SC_CLK_TCK")


async def measure_throughput(server):
    rates = defaultdict(list)
    with run_baseline_server() as port:
        for _ in range(5):  # interleaved, so that machine noise affects all equally
            for title, target_port, extra_query in [
                ("baseline app", port, ""),
                ("ours, with the page's query", server.port, PLOT_QUERY),
                ("ours, with a 256 x 256 grid of numbers", server.port, "grid=256"),
            ]:
                responses, seconds = await run_closed_loop(target_port, 16, 5, f"forest?seed={{}}&{extra_query}")
                rates[title].append(len(get_latencies(responses)) / seconds)
    print_header("16 clients, uncached default forests", "Per second", "Against the baseline")
    for title, rounds in rates.items():
        print_row(title, median(rounds), format_ratio(median(rounds), median(rates["baseline app"])))


async def measure_clients(server, seconds, change, rows):
    """`rows` holds a client count and a key of HEAVIEST_REQUESTS or None. Errors include those of the ramp."""
    print_header(
        f"Concurrent clients, {change.__name__}",
        *("Plot errors", "Curve errors", "Median, ms", "95th", "Against one client's median"),
        *("Curves, 95th", "Plots of the ramp, 95th", "Server CPU per move, ms"),
    )
    single_client_ms = None
    for client_count, heavy_name in [(1, None), *rows]:
        title = f"{client_count} clients" if client_count > 1 else "one client"
        row_seconds, ramp_seconds = (seconds, RAMP_SECONDS) if client_count > 1 else (seconds // 2, 1)
        jobs = [run_concurrent_clients(server.port, client_count, row_seconds, change, ramp_seconds)]
        if heavy_name:
            path, shape = HEAVIEST_REQUESTS[heavy_name]
            content = make_csv(*shape) if shape else b""
            jobs.append(run_closed_loop(server.port, 1, ramp_seconds + row_seconds, path, content))
        start_cpu_seconds = read_workers_cpu_seconds(server)
        (ramp, measured), *heavy_results = await asyncio.gather(*jobs)
        cpu_ms = 1000 * (read_workers_cpu_seconds(server) - start_cpu_seconds) / len(ramp.plots + measured.plots)
        for responses, _ in heavy_results:
            heavy_seconds = median(get_latencies(responses)) / 1000
            title += f", beside the heaviest {heavy_name} ({count_statuses(responses)}, {heavy_seconds:.1f} s each)"
        median_ms, p95_ms = median(get_latencies(measured.plots)), get_percentile(get_latencies(measured.plots), 95)
        single_client_ms = single_client_ms or median_ms
        print_row(
            title,
            *(count_errors(ramp.plots + measured.plots), count_errors(ramp.curves + measured.curves)),
            *(median_ms, p95_ms, format_ratio(p95_ms, single_client_ms)),
            *(get_percentile(get_latencies(responses), 95) for responses in (measured.curves, ramp.plots)),
            cpu_ms,
        )


async def measure_targets(server, seconds):
    await measure_clients(server, seconds, change_trees, [(300, None)])
    await measure_clients(server, seconds, change_slider, itertools.product((100, 150), (None, "file")))


async def measure_concurrent_clients(server, seconds):
    await measure_clients(server, seconds, change_slider, itertools.product([50], (None, *HEAVIEST_REQUESTS)))
    await measure_clients(server, seconds, change_forest_seed, [(50, None), (100, None)])


async def measure_tree_moves(server):
    """One client drags the trees slider up from 60 to 120, over new values, and then down to 20."""
    queries = {"Moons": "dataset=moons", "Mushrooms": "dataset=mushrooms", "10,000 points": "points=10000"}
    client, latencies = Client(server.port), defaultdict(list)
    for trees in (*range(60, 121, 2), *range(119, 19, -2)):
        for title, query in queries.items():  # interleaved
            status, latency = await client.fetch(f"forest?{query}&trees={trees}&{PLOT_QUERY},data&{RELEASE_QUERY}")
            assert status == 200
            latencies[title].append(latency)
    print_header("A move of the trees slider", "Median, ms", "95th", "Against Moons")
    for title, values in latencies.items():
        ratio = format_ratio(median(values), median(latencies["Moons"]))
        print_row(title, median(values), get_percentile(values, 95), ratio)


async def measure_overload(server):
    responses, seconds = await run_closed_loop(server.port, 400, 15, f"forest?seed={{}}&{PLOT_QUERY}")
    print_header("400 clients, closed loop", "Per second", "Median, ms", "95th percentile")
    for status in sorted(count_statuses(responses)):
        latencies = get_latencies(responses, status)
        print_row(f"status {status}", len(latencies) / seconds, median(latencies), get_percentile(latencies, 95))


async def measure_killed_worker(server):
    asyncio.get_running_loop().call_later(3, os.kill, get_child_pids(server.process.pid)[0], signal.SIGKILL)
    _, responses = await run_concurrent_clients(server.port, 50, 10)
    all_statuses, final_statuses = count_statuses(responses.plots), count_statuses(responses.plots[-200:])
    print(f"\nA worker killed at 3 s: statuses {all_statuses}; in the last 4 s {final_statuses}")


async def measure_memory(server):
    endpoints = [
        "forest",
        "forest",
        "curve",
        "spot",
        "gallery",
        "tree",
        "flowchart",
        "cut",
        "votes",
        "importance",
        "fold",
    ]
    datasets = ["moons", "spiral", "blobs", "quadrants", "xsinx", "hills", "penguins", "iris"]
    rng, clients = random.Random(0), [Client(server.port) for _ in range(8)]

    async def fetch_mixed(client):
        for _ in range(250):
            query = f"dataset={rng.choice(datasets)}&seed={next(unique_seeds)}&trees={rng.choice([5, 30, 60, 200])}"
            status, _ = await client.fetch(f"{rng.choice(endpoints)}?{query}&point=5&grid=200&omit=values")
            assert status == 200

    print_header("Mixed requests", "Workers and their background processes, MB")
    for request_count in range(2000, 16_000, 2000):
        await asyncio.gather(*map(fetch_mixed, clients))
        pids = [pid for worker in get_child_pids(server.process.pid) for pid in (worker, *get_child_pids(worker))]
        print_row(f"{request_count:,}", sum(read_memory_mb("VmRSS", pid) for pid in pids))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="the parts to run (default: all)")
    parser.add_argument("--seconds", type=int, default=20, help="duration of each row of clients (default: 20)")
    arguments = parser.parse_args()
    parts = {
        "targets": partial(measure_targets, seconds=arguments.seconds),
        "tree_moves": measure_tree_moves,
        "throughput": measure_throughput,
        "concurrent_clients": partial(measure_concurrent_clients, seconds=arguments.seconds),
        "overload": measure_overload,
        "killed_worker": measure_killed_worker,
        "memory": measure_memory,
    }
    if arguments.seconds < 2:
        parser.error(f"--seconds must be at least 2, got {arguments.seconds}")
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"parts must be among {list(parts)}, got {sorted(unknown)}")
    for name in arguments.parts or parts:
        with Server("--workers", "2") as server:
            asyncio.run(run_closed_loop(server.port, 4, 1, "forest?seed={}"))  # warm up
            asyncio.run(parts[name](server))


if __name__ == "__main__":
    main()
