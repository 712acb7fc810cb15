"""Counter-based random numbers: each is a hash (SplitMix64) of a key and an index.

So a tree's random numbers do not depend on how many trees there are, and a seed gives the same numbers on every
machine and in every release of numpy.
"""

import zlib

import numpy as np

from forest.model.arrays import FASTEST_SORT, FloatArray, IntArray, UInt64Array

# Stream names are hashed into the keys. Changing one changes the forest of every shared link.
FOREST_STREAM = "forest"
BOOTSTRAP_STREAM = "sample"
PERMUTATION_STREAM = "shuffle"
SUBSAMPLE_STREAM = "some"
FOLD_STREAM = "folds"
TEST_STREAM = "test"
DATA_STREAM = "data"
RESAMPLE_STREAM = "fresh {}"  # 0 is the test set; 1, 2, ... are further training sets
THUMBNAIL_STREAM = "thumbnail"

# Arrays, because numpy converts a scalar operand again at every call.
_INCREMENT = np.array(0x9E3779B97F4A7C15, np.uint64)
_MULTIPLIERS = [np.array(multiplier, np.uint64) for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)]
_SHIFTS = [np.array(shift, np.uint64) for shift in (30, 27, 31)]


def make_key(seed: int, stream: str) -> UInt64Array:
    """The root key of one stream: (1,)."""
    return _mix_bits(np.array([(seed + (zlib.crc32(stream.encode()) << 32)) % 2**64], dtype=np.uint64))


def split_keys(keys: UInt64Array, count: int) -> UInt64Array:
    """`count` random words from each key: (..., count). Each word can serve as a key."""
    return _mix_bits(keys[..., None] + np.arange(1, count + 1, dtype=np.uint64) * _INCREMENT)


def draw_integers(keys: UInt64Array, count: int, high: int) -> IntArray:
    """Integers in [0, high): (..., count)."""
    words = split_keys(keys, count)
    words >>= 32
    words *= np.uint64(high)
    words >>= 32
    return words.astype(np.intp)


def draw_uniform(keys: UInt64Array, count: int) -> FloatArray:
    """Floats in (0, 1): (..., count)."""
    return ((split_keys(keys, count) >> 12) + 0.5) / 2.0**52


def draw_permutation(keys: UInt64Array, count: int) -> IntArray:
    """A permutation of range(count) for each key: (..., count)."""
    # Each index occupies the low bits of a random word, so the sort meets no ties.
    index_bits = count.bit_length()
    words = split_keys(keys, count)
    words <<= index_bits
    words |= np.arange(count, dtype=np.uint64)
    words.sort(axis=-1, kind=FASTEST_SORT)
    words &= np.uint64(2**index_bits - 1)
    return words.astype(np.intp)


def subsample_indices(count: int, max_count: int) -> IntArray:
    """range(count), or a fixed random subset of `max_count` of its elements, in ascending order."""
    if count <= max_count:
        return np.arange(count)
    return np.sort(draw_permutation(make_key(0, SUBSAMPLE_STREAM), count)[0, :max_count])


def _mix_bits(words: UInt64Array) -> UInt64Array:
    words ^= words >> _SHIFTS[0]
    words *= _MULTIPLIERS[0]
    words ^= words >> _SHIFTS[1]
    words *= _MULTIPLIERS[1]
    words ^= words >> _SHIFTS[2]
    return words
