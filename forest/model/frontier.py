"""The nodes waiting to be split, and their samples sorted by node and feature value."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forest.model.arrays import FASTEST_SORT, BoolArray, IntArray, WordArray, find_true


@dataclass(eq=False)
class SampleGroups:
    """Samples with the same label and weight are interchangeable, so they share a group."""

    group: IntArray  # of each sample
    label_sums: WordArray  # (n_groups, n_words): what one sample of each group contributes
    label_shift: int  # two group indices that agree after this right shift have the same label
    exponent: IntArray | None = None  # per group of a regression: its target was scaled by 2 ** exponent


@dataclass(eq=False)
class Frontier:
    """The nodes of one level, and one entry for each distinct sample in each of them, node after node."""

    label_sums: WordArray  # (n_nodes, n_words)
    n_node_samples: IntArray  # (n_nodes,)
    sample: IntArray  # (n_entries,)
    group: NDArray[np.uint32]  # (n_entries,)

    @property
    def node(self) -> IntArray:
        """Of each entry."""
        return self.broadcast(np.arange(len(self.n_node_samples)))

    @cached_property
    def node_bounds(self) -> IntArray:
        """Each node's first entry, and then the number of entries."""
        return compute_prefix_sums(self.n_node_samples)

    def broadcast(self, values: np.ndarray) -> np.ndarray:
        """From one value per node to one per entry."""
        return values.repeat(self.n_node_samples)

    def select_nodes(self, mask: BoolArray) -> "Frontier":
        """The selected nodes, renumbered from 0, with their samples."""
        nodes = find_true(mask)
        if len(nodes) == len(mask):
            return self
        is_kept = self.broadcast(mask)
        label_sums, n_node_samples = self.label_sums.take(nodes, axis=0), self.n_node_samples.take(nodes)
        return Frontier(label_sums, n_node_samples, self.sample[is_kept], self.group[is_kept])

    def split_nodes(self, goes_right: BoolArray, left_sums: WordArray, n_left: IntArray) -> "Frontier":
        """The next level: all the left children, then all the right ones. That keeps each node's entries adjacent."""
        entries = np.concatenate([find_true(~goes_right), find_true(goes_right)])
        label_sums = np.concatenate([left_sums, self.label_sums - left_sums])
        n_node_samples = np.concatenate([n_left, self.n_node_samples - n_left])
        return Frontier(label_sums, n_node_samples, self.sample.take(entries), self.group.take(entries))


class SortedSamples:
    """Each entry is packed into one integer key with the bits node | rank | group, so one sort orders them all.

    A *position* is an index into the sorted keys.
    """

    def __init__(self, frontier: Frontier, rank: NDArray[np.uint32], max_rank: int, groups: SampleGroups) -> None:
        self._groups = groups
        self._group_bits, self._rank_bits = (len(groups.label_sums) - 1).bit_length(), max_rank.bit_length()
        n_possible_keys = len(frontier.n_node_samples) << self._rank_bits << self._group_bits
        # Narrow keys sort faster.
        key_dtype: Any = np.uint32 if n_possible_keys < 2**32 else np.uint64
        keys = frontier.broadcast(np.arange(len(frontier.n_node_samples), dtype=key_dtype) << self._rank_bits)
        keys |= rank
        keys <<= self._group_bits
        keys |= frontier.group

        node_bounds, group_mask = frontier.node_bounds, 2**self._group_bits - 1
        self._label_mask = group_mask >> groups.label_shift << groups.label_shift
        self.samples_before: IntArray | None = None  # at each position; None if each holds one sample
        if n_possible_keys > 2 * len(keys):
            keys.sort(kind=FASTEST_SORT)
            label_sums = groups.label_sums.take((keys & group_mask).astype(np.intp), axis=0)
        else:  # few possible keys, as with categories: a counting sort that keeps each distinct key once
            counts = np.bincount(keys)
            distinct = find_true(counts > 0)
            keys, counts = distinct.astype(keys.dtype), counts.take(distinct)
            label_sums = groups.label_sums.take(distinct & group_mask, axis=0)
            label_sums *= counts.astype(label_sums.dtype)[:, None]
            self.samples_before = compute_prefix_sums(counts)
            node_bounds = self.samples_before.searchsorted(node_bounds)
        self._keys: NDArray[np.unsignedinteger] = keys
        self.label_sums = label_sums  # at each position
        self.sums_before = compute_prefix_sums(label_sums)
        self.node_bounds, self.node_start, self.node_stop = node_bounds, node_bounds[:-1], node_bounds[1:]

    def sort_by_label(self) -> tuple[IntArray, BoolArray]:
        """The positions in a stable order by label, and which of them start another label or node."""
        label_shift, node_shift = self._groups.label_shift, self._group_bits + self._rank_bits
        label = (self._keys & self._label_mask) >> label_shift
        # A stable sort of integers of up to 16 bits is a radix sort.
        position = label.astype(np.min_scalar_type(self._label_mask >> label_shift)).argsort(kind="stable")
        keys, starts_cell = self._keys.take(position), np.ones(len(position), bool)
        cell_mask = np.iinfo(keys.dtype).max >> node_shift << node_shift | self._label_mask
        starts_cell[1:] = (keys[1:] ^ keys[:-1]) & cell_mask != 0
        return position, starts_cell

    def get_node(self, position: IntArray) -> IntArray:
        return (self._keys.take(position) >> self._group_bits + self._rank_bits).astype(np.intp)

    def get_rank(self, position: IntArray) -> NDArray[Any]:
        rank: NDArray[Any] = self._keys.take(position, mode="clip") >> self._group_bits & 2**self._rank_bits - 1
        return rank

    def count_samples(self, start: IntArray, stop: IntArray) -> IntArray:
        """In each range [start, stop) of positions."""
        if self.samples_before is None:
            return stop - start
        return self.samples_before.take(stop) - self.samples_before.take(start)

    def find_rank(self, rank: int) -> IntArray:
        """For each node, the first position whose rank is at least `rank`."""
        node = np.arange(len(self.node_start), dtype=self._keys.dtype)
        return self._keys.searchsorted((node << self._rank_bits | rank) << self._group_bits)

    def find_run_stops(self, exhaustive: bool) -> IntArray:
        """The position after each run of equal values, or only after runs at whose end the label may change.

        Each node's stop is always included.
        """
        changed_bits = self._keys[:-1] ^ self._keys[1:]
        is_stop = np.zeros(len(self._keys) + 1, bool)
        is_inner_stop = np.greater_equal(changed_bits, 2**self._group_bits, out=is_stop[1:-1])
        if not exhaustive:
            changed_bits &= self._label_mask
            label_may_change, is_tied = changed_bits.astype(bool), ~is_inner_stop
            label_may_change[:-1] |= is_tied[1:]
            label_may_change[1:] |= is_tied[:-1]
            is_inner_stop &= label_may_change
        is_stop[self.node_stop] = True
        return find_true(is_stop)


@dataclass(eq=False)
class LeftChildren:
    """The left children of candidate splits, each a range [start, stop) of its node's positions."""

    samples: SortedSamples
    node_bounds: IntArray  # each node's first candidate, and then the number of candidates
    start: IntArray | None  # None if every range starts with its node
    stop: IntArray
    # If each child also holds its node's missing values: the position of the first, for every node.
    missing_start: IntArray | None = None

    def __post_init__(self) -> None:
        self._n_node_candidates = self.node_bounds[1:] - self.node_bounds[:-1]

    def broadcast(self, values: np.ndarray) -> np.ndarray:
        """From one value per node to one per candidate."""
        return values.repeat(self._n_node_candidates, axis=0)

    def sum_ranges(self, prefix_sums: np.ndarray, node_offset: np.ndarray | None = None) -> np.ndarray:
        """The sum of some values over each range, plus its node's element of `node_offset`."""
        sums: np.ndarray = prefix_sums.take(self.stop, axis=0)
        if self.start is None:
            origin = prefix_sums.take(self.samples.node_start, axis=0)
            sums -= self.broadcast(origin if node_offset is None else origin - node_offset)
            return sums
        sums -= prefix_sums.take(self.start, axis=0)
        return sums if node_offset is None else sums + self.broadcast(node_offset)

    def sum_children(self, prefix_sums: np.ndarray) -> np.ndarray:
        """The sum of some values over each child, with any missing values."""
        if self.missing_start is None:
            return self.sum_ranges(prefix_sums)
        missing_sums = prefix_sums.take(self.samples.node_stop, axis=0) - prefix_sums.take(self.missing_start, axis=0)
        return self.sum_ranges(prefix_sums, missing_sums)

    def count_samples(self) -> IntArray:
        samples = self.samples
        start = self.broadcast(samples.node_start) if self.start is None else self.start
        counts = samples.count_samples(start, self.stop)
        if self.missing_start is not None:
            counts += self.broadcast(samples.count_samples(self.missing_start, samples.node_stop))
        return counts

    def add_missing(self, indices: IntArray, missing_start: IntArray) -> "LeftChildren":
        """The children at the ascending `indices`, each with its node's missing values."""
        start = None if self.start is None else self.start.take(indices)
        node_bounds = indices.searchsorted(self.node_bounds)
        return LeftChildren(self.samples, node_bounds, start, self.stop.take(indices), missing_start)


def compute_prefix_sums(values: np.ndarray) -> np.ndarray:
    """The sum of the first 0, 1, 2, ... values."""
    sums = np.empty((len(values) + 1, *values.shape[1:]), values.dtype)
    sums[0] = 0
    np.add.accumulate(values, axis=0, dtype=values.dtype, out=sums[1:])
    return sums
