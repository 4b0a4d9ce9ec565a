"""Sets of intervals: 0-based, half-open, on numbered chromosomes.

Chromosome and position pack into one integer, a *locus*. Loci of different chromosomes lie far
apart on one line, so no operation loops over chromosomes and a scaffold has no fixed cost.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from crescout.base.arrays import Bools, Floats, Ints, expand_ranges
from crescout.base.records import require, stored

_POSITION_BITS = 38
_POSITION_MASK = (1 << _POSITION_BITS) - 1
#: Half of what the bits hold, so that extending an interval never reaches the next chromosome.
MAX_POSITION = 1 << (_POSITION_BITS - 1)


def chromosome_of(loci: Ints) -> Ints:
    """Return the chromosome number of each locus."""
    return loci >> _POSITION_BITS


@stored("intervals")
@dataclass(frozen=True, eq=False)
class Intervals:
    """Intervals in any order, as the loci of their first base (`lo`) and past their last (`hi`)."""

    lo: Ints
    hi: Ints

    def __post_init__(self) -> None:
        require(self.lo.ndim == 1 and self.lo.shape == self.hi.shape, "intervals need two ends")

    @classmethod
    def of(cls, chrom: ArrayLike, start: ArrayLike, end: ArrayLike) -> Intervals:
        """Build intervals from chromosome numbers and positions."""
        origin = np.asarray(chrom, np.int64) << _POSITION_BITS
        return cls(origin + np.asarray(start, np.int64), origin + np.asarray(end, np.int64))

    @classmethod
    def none(cls) -> Intervals:
        """Return the empty set."""
        return cls.of([], [], [])

    @classmethod
    def concatenate(cls, parts: Iterable[Intervals]) -> Intervals:
        """Return the intervals of all the parts, in order."""
        parts = [cls.none(), *parts]
        return cls(
            lo=np.concatenate([part.lo for part in parts]),
            hi=np.concatenate([part.hi for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.lo)

    def __getitem__(self, which: Ints | Bools | slice) -> Intervals:
        return Intervals(self.lo[which], self.hi[which])

    @property
    def chrom(self) -> Ints:
        return chromosome_of(self.lo)

    @property
    def start(self) -> Ints:
        return self.lo & _POSITION_MASK

    @property
    def end(self) -> Ints:
        return self.hi & _POSITION_MASK

    @property
    def lengths(self) -> Ints:
        return self.hi - self.lo

    def on_chromosomes(self, numbers: slice) -> Ints:
        """Return the indices of the intervals on a range of chromosomes."""
        low = numbers.start << _POSITION_BITS
        high = numbers.stop << _POSITION_BITS
        return np.flatnonzero((self.lo >= low) & (self.lo < high))

    def extended(self, before: int | Ints, after: int | Ints) -> Intervals:
        """Return the intervals grown at each end, but not past a chromosome's start."""
        return Intervals(self.lo - np.minimum(before, self.start), self.hi + after)

    def clipped(self, chromosome_lengths: Ints) -> Intervals:
        """Return the intervals cut off at their chromosome's end."""
        limit = chromosome_lengths[self.chrom]
        return Intervals.of(self.chrom, np.minimum(self.start, limit), np.minimum(self.end, limit))

    def resized(self, length: int | Ints, chromosome_lengths: Ints) -> Intervals:
        """Return intervals of one length about the same centres, shifted to fit the chromosome."""
        limit = chromosome_lengths[self.chrom]
        start = np.maximum(np.minimum((self.start + self.end - length) // 2, limit - length), 0)
        return Intervals.of(self.chrom, start, np.minimum(start + length, limit))

    def widened_points(self) -> Intervals:
        """Return the intervals with each empty one covering the bases beside it, as in bedtools."""
        is_point = self.lo == self.hi
        if not is_point.any():
            return self
        margin = is_point.astype(np.int64)
        return self.extended(margin, margin)

    def merged(self) -> Intervals:
        """Return the sorted union. Intervals that touch become one."""
        lo, hi = np.sort(self.lo), np.sort(self.hi)
        breaks = np.flatnonzero(lo[1:] > hi[:-1])
        return Intervals(np.append(lo[:1], lo[breaks + 1]), np.append(hi[breaks], hi[-1:]))

    def merged_with_best(self, scores: Floats) -> tuple[Intervals, Floats]:
        """Merge intervals whose starts and ends are both sorted, keeping the best score of each."""
        if not len(self):
            return self, scores
        first = np.append(0, np.flatnonzero(self.lo[1:] > self.hi[:-1]) + 1)
        last = np.append(first[1:], len(self)) - 1
        return Intervals(self.lo[first], self.hi[last]), np.maximum.reduceat(scores, first)

    def without(self, other: Intervals) -> tuple[Intervals, Ints]:
        """Return the parts of each interval outside `other`, and each part's interval index."""
        holes = other[other.lengths > 0].merged()
        free = Intervals(np.append(0, holes.hi), np.append(holes.lo, np.iinfo(np.int64).max))
        owner, stretch = self.overlap_pairs(free)
        parts = Intervals(
            lo=np.maximum(self.lo[owner], free.lo[stretch]),
            hi=np.minimum(self.hi[owner], free.hi[stretch]),
        )
        return parts[parts.lengths > 0], owner[parts.lengths > 0]

    def overlaps(self, other: Intervals) -> Bools:
        """Return which intervals share a base with `other`. Touching is not overlapping."""
        order = np.argsort(self.lo)  # sorted queries stay in the CPU cache
        started = np.searchsorted(np.sort(other.lo), self.hi[order], "left")
        ended = np.searchsorted(np.sort(other.hi), self.lo[order], "right")
        result = np.empty(len(self), np.bool_)
        result[order] = started > ended
        return result

    def overlap_pairs(self, other: Intervals) -> tuple[Ints, Ints]:
        """Return the indices of every overlapping pair, sorted by this set and then the other."""
        left_order = np.argsort(self.lo)
        right_order = np.argsort(other.lo)
        left = self[left_order]
        right = other[right_order]
        # In an overlapping pair, one interval starts first and holds the start of the second.
        left_first, right_second = left._holding(right.lo, lowest=left.lo)
        right_first, left_second = right._holding(left.lo, lowest=right.lo + 1)
        left_index = left_order[np.concatenate([left_first, left_second])]
        right_index = right_order[np.concatenate([right_second, right_first])]
        width = max(len(other), 1)
        return np.divmod(np.sort(left_index * width + right_index), width)

    def _holding(self, sorted_loci: Ints, lowest: Ints) -> tuple[Ints, Ints]:
        """Pair each interval's index with that of every locus from `lowest` up to its end."""
        first = np.searchsorted(sorted_loci, lowest)
        return expand_ranges(first, np.maximum(np.searchsorted(sorted_loci, self.hi) - first, 0))
