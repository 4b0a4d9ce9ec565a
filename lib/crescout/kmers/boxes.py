"""Sums over nested boxes about the centre of each window: the window, its half, its quarter...

A weight per box makes a *taper*, which says how much a k-mer counts at each distance from the
centre. Sums are of integers, so they cannot depend on where a chunk began.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints, count_windows
from crescout.base.jit import kernel
from crescout.base.lanes import filled, load, store
from crescout.kmers.reading import KMER_LENGTH, NO_KMER, REPEATED, KmerIds, canonical_kmers

MAX_BOXES = 4
#: Counts are kept in 16 bits.
MAX_BOXED_WINDOW = 60_000
N_DINUCLEOTIDES = 10
#: The columns of `Boxes.composition` after the dinucleotides.
IN_REPEATS = N_DINUCLEOTIDES
UNREAD = N_DINUCLEOTIDES + 1
_MIN_BOX = 24
#: The number 1 in fixed point.
_UNIT = 2.0**20
#: The 16-bit counts in one vector of the processor.
_LANES = 16
_ONES = np.eye(_LANES, dtype=np.uint16)


@dataclass(frozen=True)
class Boxes:
    """The boxes of each window at 0, `step`, ... A box holds the k-mers that lie wholly in it."""

    window: int
    step: int

    @property
    def edges(self) -> Ints:
        """Per box, the offsets in a window of its first k-mer and past its last."""
        return _edges(self.window)

    def places(self, taper: Floats) -> float:
        """Return the tapered number of k-mers in a window."""
        return taper.dot(self.edges[:, 1] - self.edges[:, 0])

    def __len__(self) -> int:
        return len(self.edges)

    def count(self, length: int) -> int:
        """Return how many whole windows fit in a length."""
        return count_windows(length, self.window, self.step)

    def profile(self, taper: Floats) -> Floats:
        """Return the weight of the k-mer at each offset in a window."""
        offsets = np.arange(self.window)
        return taper @ ((offsets >= self.edges[:, :1]) & (offsets < self.edges[:, 1:]))

    def sum_at(self, length: int, positions: Ints, amounts: Floats, taper: Floats) -> Floats:
        """Return each window's tapered sum of amounts, which lie at k-mer positions."""
        sums = np.zeros(self.count(length))
        _sum_at(
            positions=positions,
            amounts=amounts,
            edges=self.edges,
            step=self.step,
            taper=taper,
            sums=sums,
        )
        return sums

    def sum_kmers(self, kmers: KmerIds, weights: Floats, taper: Floats) -> Floats:
        """Return each window's tapered sum of its k-mers' weights. The `MARKS` must weigh 0."""
        totals = np.zeros(len(kmers) + 1, np.int64)
        _running_total(kmers, weights, totals)
        sums = np.zeros(self.count(len(kmers)))
        _sum_boxes(totals, self.edges, self.step, taper, sums)
        return sums

    def composition(self, kmers: KmerIds, taper: Floats) -> Floats:
        """Return by column the tapered share of each dinucleotide, of repeats and of unknowns."""
        shares = np.zeros((self.count(len(kmers)), _LANES))
        recent = np.zeros((1 << self.window.bit_length(), _LANES), np.uint16)
        weights = taper / self.places(taper)
        _compose(
            kmers=kmers,
            column_of_kmer=_column_of_kmer(),
            ones=_ONES,
            edges=self.edges,
            step=self.step,
            weights=weights,
            recent=recent,
            shares=shares,
        )
        return shares[:, : UNREAD + 1]


@cache
def _edges(window: int) -> Ints:
    sizes = window >> np.arange(MAX_BOXES)
    insets = (window - sizes[: max(np.count_nonzero(sizes >= _MIN_BOX), 1)]) // 2
    return np.stack([insets, window - insets - KMER_LENGTH + 1], axis=1)


@cache
def _column_of_kmer() -> Bytes:
    """Return each k-mer's column of `Boxes.composition`: that of its central dinucleotide."""
    central = canonical_kmers(KMER_LENGTH).kmers >> (KMER_LENGTH - 2) & 15
    columns = np.empty(NO_KMER + 1, np.uint8)
    columns[:REPEATED] = canonical_kmers(2).ids[central]
    columns[REPEATED] = IN_REPEATS
    columns[NO_KMER] = UNREAD
    return columns


@kernel
def _running_total(kmers: KmerIds, weights: Floats, totals: Ints) -> None:
    total = np.int64(0)
    for i in range(len(kmers)):
        total += np.int64(weights[kmers[i]] * _UNIT)
        totals[i + 1] = total


@kernel
def _sum_boxes(totals: Ints, edges: Ints, step: int, taper: Floats, sums: Floats) -> None:
    for box in range(len(edges)):
        before, through = totals[edges[box, 0] :], totals[edges[box, 1] :]
        weight = taper[box] / _UNIT
        for window in range(len(sums)):
            start = np.uint64(window * step)
            sums[window] += weight * (through[start] - before[start])


@kernel
def _sum_at(
    positions: Ints, amounts: Floats, edges: Ints, step: int, taper: Floats, sums: Floats
) -> None:
    """Note the windows at which each amount enters a box and leaves it, then add up the changes."""
    changes = np.zeros(len(sums) + 1, np.int64)
    for box in range(len(edges)):
        for i in range(len(positions)):
            enters = (positions[i] - edges[box, 1]) // step + 1
            leaves = (positions[i] - edges[box, 0]) // step + 1
            amount = np.int64(np.rint(amounts[i] * _UNIT))
            changes[min(max(enters, 0), len(sums))] += amount
            changes[min(max(leaves, 0), len(sums))] -= amount
        total = 0
        weight = taper[box] / _UNIT
        for window in range(len(sums)):
            total += changes[window]
            changes[window] = 0
            sums[window] += weight * total


@kernel
def _compose(
    kmers: KmerIds,
    column_of_kmer: Bytes,
    ones: KmerIds,
    edges: Ints,
    step: int,
    weights: Floats,
    recent: KmerIds,
    shares: Floats,
) -> None:
    """`recent` is a ring of running counts. They overflow, but their differences are exact."""
    counts = filled(np.uint16(0))
    done = 0
    ring_mask = len(recent) - 1
    for window in range(len(shares)):
        start = window * step
        for i in range(done, start + edges[0, 1]):
            counts += load(ones, column_of_kmer[kmers[np.uint64(i)]])
            store(recent, (i + 1) & ring_mask, counts)
        done = start + edges[0, 1]
        for box in range(len(edges)):
            first, after = (start + edges[box, 0]) & ring_mask, (start + edges[box, 1]) & ring_mask
            for lane in range(_LANES):
                inside = np.uint16(recent[np.uint64(after), lane] - recent[np.uint64(first), lane])
                shares[window, lane] += weights[box] * inside
