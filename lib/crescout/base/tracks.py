"""Signal along sequences, such as ChIP-seq coverage: steps of one value each, with gaps between.

A track goes wherever its sequence does: into examples, and into tiles. It is read only when a
scorer first asks for it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from threading import Lock
from types import MappingProxyType

import numpy as np

from crescout.base.arrays import Floats, Ints, expand_ranges, offsets_of
from crescout.base.intervals import MAX_POSITION, Intervals
from crescout.base.records import stored

Tracks = Mapping[str, "Track"]
NO_TRACKS: Tracks = MappingProxyType({})


@stored("track-level")
@dataclass(frozen=True)
class TrackLevel:
    """Enough to tell one file's signal from another's, and whether they share a scale."""

    #: "signal", "peaks" or "reads".
    content: str
    #: The covered bases, or the mapped reads.
    amount: int
    #: The root mean square of the covered bases; for reads, 1.
    size: float

    def is_same(self, other: TrackLevel) -> bool:
        """Return whether both are of one track, perhaps in two formats."""
        return self.amount == other.amount and bool(np.isclose(self.size, other.size, rtol=1e-3))


class Track(ABC):
    """A value at some of the bases of numbered sequences."""

    #: Known of a whole file only.
    level: TrackLevel | None = None

    @abstractmethod
    def near(self, intervals: Intervals) -> Steps:
        """Return at least the steps that overlap the intervals."""

    def close(self) -> None:  # noqa: B027 - only tracks on disk have something to release
        """Release the file, if there is one."""

    def laid(self, intervals: Intervals, origins: Ints) -> Steps:
        """Return the steps inside the intervals, each interval moved to start at its origin."""
        order = np.argsort(origins, kind="stable")
        steps = self.near(intervals)
        intervals = intervals[order]
        origins = origins[order]
        first = np.searchsorted(steps.hi, intervals.lo, "right")
        counts = (np.searchsorted(steps.lo, intervals.hi) - first) * (intervals.lengths > 0)
        owner, step = expand_ranges(first, counts)
        shift = (origins - intervals.lo)[owner]
        return Steps(
            np.maximum(steps.lo[step], intervals.lo[owner]) + shift,
            np.minimum(steps.hi[step], intervals.hi[owner]) + shift,
            steps.values[step],
        )

    def cut(self, intervals: Intervals) -> Track:
        """Return the track of sequences that are cut out at the intervals."""
        return _Deferred(partial(self.laid, intervals, _origins(len(intervals))))

    def mirrored(self, length: int) -> Track:
        """Return the track of a flat array that is read backwards."""

        def steps() -> Steps:
            forward = self.near(Intervals.of([0], 0, length))
            return Steps(
                lo=length - forward.hi[::-1],
                hi=length - forward.lo[::-1],
                values=forward.values[::-1],
            )

        return _Deferred(steps)

    def means(self, windows: Intervals, *, skip_uncovered: bool = False) -> Floats:
        """Return each window's exact mean. An uncovered base counts as 0, or is skipped."""
        if not len(windows):
            return np.empty(0)
        steps = self.near(windows)
        bases = steps.covered_bases(windows) if skip_uncovered else windows.lengths
        means = steps.total(windows) / np.maximum(bases, 1)
        return means.astype(np.float32).astype(np.float64)  # without the sums' rounding errors


@dataclass(frozen=True, eq=False)
class Steps(Track):
    """Sorted, disjoint stretches from `lo` up to `hi`, in memory."""

    lo: Ints
    hi: Ints
    values: Floats
    level: TrackLevel | None = None

    @classmethod
    def concatenate(cls, parts: Sequence[Steps]) -> Steps:
        """Join parts that follow each other."""
        none = np.empty(0, np.int64)
        return cls(
            np.concatenate([none, *(part.lo for part in parts)]),
            np.concatenate([none, *(part.hi for part in parts)]),
            np.concatenate([np.empty(0), *(part.values for part in parts)]),
        )

    @classmethod
    def of_bases(cls, origin: int, values: np.ndarray) -> Steps:
        """Return the runs of a value per base. One that is not finite is uncovered."""
        bits = values.view(f"i{values.itemsize}")  # so that NaN equals NaN
        edges = np.concatenate([[0], np.flatnonzero(bits[1:] != bits[:-1]) + 1, [len(values)]])
        kept = np.flatnonzero(np.isfinite(values[edges[:-1]]))
        return cls(
            origin + edges[kept], origin + edges[kept + 1], values[edges[kept]].astype(float)
        )

    def near(self, intervals: Intervals) -> Steps:
        return self

    def total(self, windows: Intervals) -> Floats:
        """Return the sum of the values of each window's bases."""
        return self._sum_over(windows, self.values, self._total_before)

    def covered_bases(self, windows: Intervals) -> Floats:
        """Return how many bases of each window have a value."""
        return self._sum_over(windows, np.broadcast_to(1.0, len(self.lo)), self._bases_before)

    @cached_property
    def _total_before(self) -> Floats:
        return np.append(0, np.cumsum(self.values * (self.hi - self.lo)))

    @cached_property
    def _bases_before(self) -> Floats:
        return offsets_of(self.hi - self.lo).astype(float)

    def _sum_over(self, windows: Intervals, per_base: Floats, before: Floats) -> Floats:
        """Sum each step's `per_base` over each window, given the running sum `before` each step."""
        if not len(self.lo):
            return np.zeros(len(windows))
        first = np.minimum(np.searchsorted(self.hi, windows.lo, "right"), len(self.lo) - 1)
        last = np.maximum(np.searchsorted(self.lo, windows.hi) - 1, first)

        def part_of(step: Ints) -> Floats:
            bases = np.minimum(self.hi[step], windows.hi) - np.maximum(self.lo[step], windows.lo)
            return np.maximum(bases, 0) * per_base[step]

        # Only whole steps come from the running sum, so that no signal gives exactly 0.
        after_first = part_of(last) + (before[last] - before[first + 1])
        has_several_steps = last > first
        return part_of(first) + after_first * has_several_steps


@dataclass(frozen=True, eq=False)
class RowValues(Track):
    """One value for the whole of each sequence, as a column of a table gives."""

    values: Floats

    def near(self, intervals: Intervals) -> Steps:
        origins = _origins(len(self.values))
        return Steps(origins, origins + MAX_POSITION, self.values)

    def cut(self, intervals: Intervals) -> Track:
        return RowValues(self.values[intervals.chrom])


class _Deferred(Track):
    """A track whose steps are read once, when they are first asked for."""

    def __init__(self, read: Callable[[], Steps]) -> None:
        self._content: Steps | Callable[[], Steps] = read
        self._lock = Lock()

    def near(self, intervals: Intervals) -> Steps:
        with self._lock:
            if not isinstance(self._content, Steps):
                self._content = self._content()
            return self._content


def laid_out(tracks: Tracks, intervals: Intervals, places: Ints) -> Tracks:
    """Return the tracks of a flat array that has each interval at its place."""
    return {
        name: _Deferred(partial(track.laid, intervals, places)) for name, track in tracks.items()
    }


def joined(parts: Sequence[Tracks], counts: Sequence[int]) -> Tracks:
    """Concatenate the tracks that all the parts have. The parts have `counts` sequences."""

    def steps(tracks: list[Track]) -> Steps:
        origins = np.split(_origins(sum(counts)), np.cumsum(counts)[:-1])
        wholes = (Intervals.of(np.arange(count), 0, MAX_POSITION) for count in counts)
        return Steps.concatenate(list(map(Track.laid, tracks, wholes, origins, strict=True)))

    def join(tracks: list[Track]) -> Track:
        rows = [track.values for track in tracks if isinstance(track, RowValues)]
        is_of_rows = len(rows) == len(tracks)
        return RowValues(np.concatenate(rows)) if is_of_rows else _Deferred(partial(steps, tracks))

    shared = (name for name in parts[0] if all(name in part for part in parts))
    return {name: join([part[name] for part in parts]) for name in shared}


def _origins(count: int) -> Ints:
    """Return the locus of the first base of each of `count` sequences."""
    return Intervals.of(np.arange(count), 0, 0).lo
