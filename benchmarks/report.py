"""Interleaved timing, and Markdown table output."""

import statistics
import time
from pathlib import Path


def measure_medians(jobs, rounds):
    """Return each job's median in milliseconds. Jobs are interleaved, so that machine noise affects all equally."""
    durations = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            durations[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(samples[1:]) for name, samples in durations.items()}  # the first round warms up


def get_percentile(values, percent):
    return sorted(values)[min(len(values) * percent // 100, len(values) - 1)]


def read_memory_mb(field, pid="self"):
    """Read a memory `field` of /proc/PID/status, such as VmRSS."""
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def print_header(*columns):
    print()
    print_row(*columns)
    print("|" + "---|" * len(columns))


def print_row(*cells):
    texts = (f"{cell:,.{int(cell < 100)}f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def format_ratio(numerator, denominator):
    return f"{numerator / denominator:.1f}x"
