import numpy as np

from forest.training.cache import Cache


def test_cache_is_bounded_by_bytes():
    cache = Cache(max_megabytes=1)
    for key in range(5):
        cache.put(key, np.zeros(400_000, np.uint8))
    cache.put("too large", np.zeros(2_000_000, np.uint8))
    assert [key for key in (*range(5), "too large") if cache.get(key) is not None] == [3, 4]
