"""Array types, and helpers for ragged data kept in flat arrays."""

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
Hashes = NDArray[np.uint64]
Ints = NDArray[np.int64]
Singles = NDArray[np.float32]


def offsets_of(lengths: Ints) -> Ints:
    """Return where each run starts when runs are laid end to end, and last the total."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def expand_ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Expand the ranges `start .. start + count`. Return each value's range, and the values."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - offsets_of(counts)[:-1])[owner]


def equal_pairs(left: Hashes, right: Hashes) -> tuple[Ints, Ints]:
    """Return the indices of every pair of equal values, one from each array."""
    order = np.argsort(right, kind="stable")
    ascending = right[order]
    first = np.searchsorted(ascending, left, "left")
    after = np.searchsorted(ascending, left, "right")
    left_index, match = expand_ranges(first, after - first)
    return left_index, order[match]


def run_starts(values: Ints | Bools | Singles) -> Ints:
    """Return the index at which each run of equal values starts."""
    is_first = np.ones(len(values), np.bool_)
    is_first[1:] = values[1:] != values[:-1]
    return is_first.nonzero()[0]


def run_slices(values: Ints | Bools) -> list[slice]:
    """Return a slice for each run of equal values."""
    starts = run_starts(values).tolist()
    return list(map(slice, starts, [*starts[1:], len(values)], strict=False))


def stable_order(indices: Ints) -> Ints:
    """Return `argsort(indices, kind="stable")` for values under 2**31, several times faster."""
    return np.sort(indices << 32 | np.arange(len(indices))) & 0xFFFFFFFF


def ranks_within(groups: Ints) -> Ints:
    """Return, for each element, how many earlier elements are in its group."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def evenly_spaced(total: int, count: int) -> Ints:
    """Return at most `count` distinct indices, spread evenly over `total` items."""
    count = min(count, total)
    return np.arange(count) * total // max(count, 1)


def count_windows(length: int, window: int, step: int) -> int:
    """Return how many whole windows, at 0, `step`, ..., fit in a length."""
    return max((length - window) // step + 1, 0)


def batch_sizes(total: int, most: int) -> list[int]:
    """Return the sizes of batches that are all full but the last."""
    return [min(most, total - first) for first in range(0, total, most)]
