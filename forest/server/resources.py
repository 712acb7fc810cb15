"""The CPU and memory that this process may use, which in a container is less than the machine has."""

import math
import os
from contextlib import suppress
from pathlib import Path

CGROUP_DIRECTORY = Path("/sys/fs/cgroup")
_MEGABYTE = 2**20
_FULL_CACHE_MEGABYTES = 1290  # of a worker and its background process
_IDLE_WORKER_MEGABYTES = 200
_MIN_WORKER_MEGABYTES = 500


def count_default_workers() -> int:
    """One per available core, from 2 to 8; fewer if the memory limit requires it."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    by_cpu = min(max(math.ceil(min(cores, _read_cpu_limit())), 2), 8)
    return max(int(min(by_cpu, _read_memory_limit() / _MIN_WORKER_MEGABYTES)), 1)


def compute_cache_scale(worker_count: int) -> float:
    """The factor for the cache sizes, at most 1, that leaves half of the free memory for running requests."""
    free_megabytes = _read_memory_limit() / worker_count - _IDLE_WORKER_MEGABYTES
    return min(max(free_megabytes / 2 / _FULL_CACHE_MEGABYTES, 0.05), 1)


def _read_cpu_limit() -> float:
    """In cores, from cgroup v2 or v1."""
    values = _read_integers("cpu.max") or _read_integers("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    return values[0] / values[1] if values and values[0] > 0 else math.inf


def _read_memory_limit() -> float:
    """In megabytes, from cgroup v2 or v1."""
    values = _read_integers("memory.max") or _read_integers("memory/memory.limit_in_bytes")
    return values[0] / _MEGABYTE if values else math.inf


def _read_integers(*names: str) -> list[int]:
    """Empty if a file is absent, or says "max" for no limit."""
    with suppress(OSError, ValueError):
        return [int(word) for name in names for word in (CGROUP_DIRECTORY / name).read_text().split()]
    return []
