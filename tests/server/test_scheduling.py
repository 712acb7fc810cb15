import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from forest.api.dispatcher import Dispatcher
from forest.errors import InputError
from forest.model.ensemble import fit_forest
from forest.server.offloading import Router
from forest.server.queue import BusyError, RequestQueue
from forest.server.scheduler import Scheduler
from forest.training import forest_cache

EXPENSIVE = {"points": "5000", "trees": "100", "grid": "8"}
EXPENSIVE_FILE = {"dataset": "file", "trees": "2000", "grid": "8"}
KEY = "k" * 32


def make_table(classes):
    return ("x,y,kind\n" + "".join(f"{row % 17}.5,{row % 23}.5,{classes[row % 2]}\n" for row in range(300))).encode()


def test_queue_serves_high_priority_first_and_rejects_when_full():
    queue, served = RequestQueue(max_waiters=2, timeout_seconds=60), []

    def run_job(name, high_priority):
        queue.acquire(high_priority)
        served.append(name)
        queue.release()

    queue.acquire(high_priority=False)
    with ThreadPoolExecutor(4) as pool:
        for waiter_count, job in enumerate([("panel", False), ("first", True), ("second", True)], 1):
            future = pool.submit(run_job, *job)
            while len(queue._waiters) < waiter_count and not future.done():
                threading.Event().wait(0.001)
        with pytest.raises(BusyError):
            queue.acquire(high_priority=True)
        queue.release()
    assert served == ["first", "second", "panel"]


def test_acquire_timeout_removes_waiter():
    queue = RequestQueue(max_waiters=5, timeout_seconds=0)
    queue.acquire(high_priority=True)
    with pytest.raises(BusyError):
        queue.acquire(high_priority=True)
    queue.release()
    queue.acquire(high_priority=True)


def test_second_large_request_gets_503_while_small_ones_succeed(monkeypatch):
    scheduler, started, finish = Scheduler(Dispatcher()), threading.Event(), threading.Event()
    large = {"points": "10000", "trees": "1500", "depth": "9"}

    def block_large_fit(X, task, params, on_progress):
        if params.n_trees > 1000:
            started.set()
            finish.wait()
            raise InputError("Aborted.")
        return fit_forest(X, task, params, on_progress)

    monkeypatch.setattr(forest_cache, "fit_forest", block_large_fit)
    with ThreadPoolExecutor(3) as pool:
        try:
            pool.submit(scheduler.dispatch, "forest", large, b"", "")
            assert started.wait(30)
            replies = [pool.submit(scheduler.dispatch, "forest", query, b"", "").result(30) for query in (large, {})]
        finally:
            finish.set()
    assert [reply.status for reply in replies] == [503, 200]


def test_expensive_request_is_fitted_in_background_process_with_same_result(monkeypatch):
    expected = Dispatcher().dispatch("forest", EXPENSIVE)
    monkeypatch.delattr(forest_cache, "fit_forest")
    assert Router().dispatch("forest", EXPENSIVE) == expected
    assert expected.status == 200


def test_background_process_is_restarted_after_it_dies():
    router = Router()
    background = router.start_background()
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(background.dispatch, "forest", {"points": "10000", "trees": "2000"}, b"", "")
        background.stop()
        assert future.result(30).status == 503
    assert router.dispatch("forest", EXPENSIVE).status == 200


def test_background_process_gets_latest_upload_of_key():
    router = Router()
    assert router.dispatch("forest", EXPENSIVE_FILE, make_table("ab"), KEY).status == 200
    assert router.dispatch("forest", {"dataset": "file", "trees": "1"}, make_table("cd"), KEY).status == 200
    assert json.loads(router.dispatch("forest", EXPENSIVE_FILE, b"", KEY).body)["classes"] == ["c", "d"]
