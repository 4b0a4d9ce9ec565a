"""Calls: runs of overlapping windows that reach a threshold, merged into regions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.errors import CrescoutError
from crescout.base.intervals import Intervals
from crescout.base.jit import kernel
from crescout.model.scan import UNSCORED, ScoredTile

#: Sorted intervals, and the score of each.
Scored = tuple[Intervals, Floats]

#: The columns of `CallCounter`'s counts, in the order of the fields of `CallCounts`.
_NEW, _KNOWN, _ELEMENTS, _BASES, _NEW_BASES = range(5)
#: The columns of its open calls: the start and the end so far, how many known elements end before
#: the start, and how many have been counted.
_OPENED, _REACH, _PASSED, _COUNTED = range(4)
#: `TopCalls` prunes its windows only when it holds more than this.
_MIN_BUFFER = 1 << 18


def concatenated(parts: Iterable[Scored]) -> Scored:
    """Join scored intervals that follow each other along the genome."""
    parts = list(parts)
    scores = np.concatenate([np.empty(0), *(scores for _, scores in parts)])
    return Intervals.concatenate(intervals for intervals, _ in parts), scores


def merged(windows: Scored, threshold: float = UNSCORED) -> Scored:
    """Return the calls that the windows make at a threshold, each with its best score."""
    intervals, scores = windows
    passing = scores >= threshold
    return intervals[passing].merged_with_best(scores[passing])


def _without_plateaus(windows: Scored) -> Scored:
    """Join neighbours of one score, which make the same calls. A flat track gives millions."""
    intervals, scores = windows
    is_break = np.ones(len(scores) + 1, np.bool_)
    is_break[1:-1] = (scores[1:] != scores[:-1]) | (intervals.lo[1:] > intervals.hi[:-1])
    return Intervals(intervals.lo[is_break[:-1]], intervals.hi[is_break[1:]]), scores[is_break[1:]]


class CallsAtThreshold(NamedTuple):
    """A threshold, and the calls that it gives."""

    threshold: float
    calls: Scored


class TopCalls:
    """Finds the highest threshold that gives a number of calls, keeping only the best windows."""

    def __init__(self, count: int) -> None:
        self.count = count
        #: No window under this can matter: more sequence only adds calls.
        self.floor = UNSCORED
        self._parts: list[Scored] = []
        self._held = 0
        self._limit = _MIN_BUFFER

    def candidates(self, scored: ScoredTile) -> Scored:
        """Return a tile's windows that may matter. Any thread may call this."""
        return _without_plateaus(scored.at_least(self.floor))

    def add(self, windows: Scored) -> None:
        """Take the next windows along the genome."""
        self._parts.append(windows)
        _, scores = windows
        self._held += len(scores)
        if self._held > self._limit:
            self._prune()

    def _prune(self) -> Scored:
        intervals, scores = concatenated(self._parts)
        levels, counts = calls_per_threshold((intervals, scores))
        if len(enough := np.flatnonzero(counts >= self.count)):
            self.floor = max(self.floor, float(levels[enough[-1]]))
        is_kept = scores >= self.floor
        kept = intervals[is_kept], scores[is_kept]
        self._parts = [kept]
        self._held = int(np.count_nonzero(is_kept))
        self._limit = max(2 * self._held, _MIN_BUFFER)
        return kept

    def finish(self) -> CallsAtThreshold:
        """Return the threshold and its calls. If there are never enough, it gives the most."""
        windows = self._prune()
        if not self._held:
            raise CrescoutError("every window touches an assembly gap; give a genome with sequence")
        if self.floor == UNSCORED:
            levels, counts = calls_per_threshold(windows)
            self.floor = float(levels[np.flatnonzero(counts == counts.max())[-1]])
        return CallsAtThreshold(self.floor, merged(windows, self.floor))


def calls_per_threshold(windows: Scored) -> tuple[Floats, Ints]:
    """Return each distinct score, ascending, and the number of calls with it as the threshold.

    A window starts a call at the thresholds between its own score and the best that it touches on
    its left.
    """
    intervals, scores = windows
    left = np.empty(len(scores))
    _best_on_left(
        intervals.lo, intervals.hi, scores, queue=np.empty(len(scores), np.int64), best=left
    )
    starts_call = scores > left
    levels = np.unique(scores)
    start_up_to = np.sort(scores[starts_call])
    merge_up_to = np.sort(left[starts_call])
    return levels, np.searchsorted(merge_up_to, levels) - np.searchsorted(start_up_to, levels)


@kernel
def _best_on_left(lo: Ints, hi: Ints, scores: Floats, queue: Ints, best: Floats) -> None:
    """Fill `best` with the best score among the earlier windows that each window touches."""
    head = tail = 0
    for i in range(len(lo)):
        while head < tail and hi[queue[head]] < lo[i]:
            head += 1
        best[i] = scores[queue[head]] if head < tail else UNSCORED
        while head < tail and scores[queue[tail - 1]] <= scores[i]:
            tail -= 1
        queue[tail] = i
        tail += 1


@dataclass(frozen=True)
class CallCounts:
    """Per threshold: calls without and with a known element, elements found, and bases called."""

    new: Ints
    known: Ints
    elements: Ints
    bases: Ints
    new_bases: Ints

    def lowest(self, count: int) -> CallCounts:
        """Return the counts at the lowest thresholds."""
        return CallCounts(*(column[:count] for column in vars(self).values()))


class CallCounter:
    """Counts the calls at many thresholds in one pass, in memory that does not grow."""

    def __init__(self, thresholds: Floats, known: Intervals) -> None:
        self._thresholds = thresholds
        self._known = known.merged()
        # Row n is about the n-th threshold; the open calls are nested, so rows 1 to `top` are open.
        self._open = np.zeros((len(thresholds) + 1, 4), np.int64)
        self._counts = np.zeros((len(thresholds) + 1, 5), np.int64)
        self._top = 0

    def levels(self, scored: ScoredTile) -> tuple[Intervals, Ints]:
        """Return a tile's windows and how many thresholds each reaches. Safe in any thread."""
        windows, scores = scored.at_least(self._thresholds[0])
        return windows, np.searchsorted(self._thresholds, scores, "right")

    def add(self, windows: Intervals, levels: Ints) -> None:
        """Take the next windows along the genome."""
        self._top = _count_calls(
            lo=windows.lo,
            hi=windows.hi,
            levels=levels,
            known_lo=self._known.lo,
            known_hi=self._known.hi,
            top=self._top,
            open_calls=self._open,
            counts=self._counts,
        )

    def finish(self) -> CallCounts:
        """Close the open calls and return the counts."""
        end = np.array([np.iinfo(np.int64).max])
        self.add(Intervals(end, end), np.zeros(1, np.int64))
        return CallCounts(*self._counts[1:].T)


@kernel
def _count_calls(
    lo: Ints,
    hi: Ints,
    levels: Ints,
    known_lo: Ints,
    known_hi: Ints,
    top: int,
    open_calls: Ints,
    counts: Ints,
) -> int:
    """Open and close the calls of some windows, add to `counts`, and return the new `top`."""
    # Row 0 belongs to no threshold, and carries the two cursors into the known elements.
    begun = open_calls[0, _OPENED]
    passed = open_calls[0, _PASSED]
    for i in range(len(lo)):
        while top > 0 and open_calls[top, _REACH] < lo[i]:
            end = open_calls[top, _REACH]
            while begun < len(known_lo) and known_lo[begun] < end:
                begun += 1
            length = end - open_calls[top, _OPENED]
            first = open_calls[top, _PASSED]
            if begun > first:
                counts[top, _KNOWN] += 1
                # A wide element may lie under several calls, and counts once.
                counts[top, _ELEMENTS] += begun - max(first, open_calls[top, _COUNTED])
                open_calls[top, _COUNTED] = begun
            else:
                counts[top, _NEW] += 1
                counts[top, _NEW_BASES] += length
            counts[top, _BASES] += length
            top -= 1
            open_calls[top, _REACH] = max(open_calls[top, _REACH], end)
        while passed < len(known_hi) and known_hi[passed] <= lo[i]:
            passed += 1
        while top < levels[i]:
            top += 1
            open_calls[top, _OPENED] = lo[i]
            open_calls[top, _PASSED] = passed
        open_calls[levels[i], _REACH] = hi[i]
    open_calls[0, _OPENED] = begun
    open_calls[0, _PASSED] = passed
    return top
