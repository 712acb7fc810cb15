import os

import pytest

from forest.server import resources

GIGABYTE = 2**30


@pytest.mark.parametrize(
    ("files", "worker_count", "cache_megabytes"),
    [
        ({}, 8, 1290),
        ({"cpu.max": "max 100000", "memory.max": "max"}, 8, 1290),
        ({"cpu.max": "250000 100000"}, 3, 1290),
        ({"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4, 1290),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8, 1290),
        ({"memory.max": GIGABYTE // 2}, 1, 156),
        ({"memory/memory.limit_in_bytes": 2 * GIGABYTE}, 4, 156),
    ],
)
def test_workers_and_caches_fit_container_limits(tmp_path, monkeypatch, files, worker_count, cache_megabytes):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(resources, "CGROUP_DIRECTORY", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert resources.count_default_workers() == worker_count
    assert 1290 * resources.compute_cache_scale(worker_count) == pytest.approx(cache_megabytes)
