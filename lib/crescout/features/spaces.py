"""The contract of a feature space: numbers for every window of a stretch of DNA."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crescout.base.arrays import Bools, Bytes, Floats, Ints, count_windows, expand_ranges
from crescout.base.dna import UNKNOWN
from crescout.base.tracks import Tracks
from crescout.features.window_sums import WindowSums
from crescout.motifs.matching import Occurrences

#: Values of a windows-by-features array that are held at a time.
_BLOCK_VALUES = 1 << 19

#: A feature's name, and its partner's if it is about a pair; else "".
Name = tuple[str, str]


@dataclass(frozen=True)
class Stretch:
    """DNA, its motif occurrences, and the windows at 0, `step`, ..."""

    codes: Bytes
    occurrences: Occurrences
    window: int
    step: int
    tracks: Tracks = field(default_factory=dict)
    #: Where `codes` begin on the tracks.
    origin: int = 0

    def __len__(self) -> int:
        return count_windows(len(self.codes), self.window, self.step)

    def count(self, flags: Bools) -> Ints:
        """Return how many bases of each window are flagged."""
        before = np.zeros(len(flags) + 1, np.int32)
        np.cumsum(flags, out=before[1:])
        return (before[self.window :: self.step] - before[:: self.step][: len(self)]).astype(int)

    @cached_property
    def known(self) -> Ints:
        """The number of known bases in each window."""
        return self.count(self.codes < UNKNOWN)

    @cached_property
    def per_base(self) -> Floats:
        return 1 / np.maximum(self.known, 1)

    def blocks(self, n_features: int) -> Iterator[Stretch]:
        """Yield the same windows in parts whose features take little memory."""
        size = max(_BLOCK_VALUES // n_features, 8)
        for begin in range(0, len(self) * self.step, size * self.step):
            yield self._part(begin, begin + (size - 1) * self.step + self.window, self.window)

    @cached_property
    def _centres(self) -> Ints:
        return (self.occurrences.start + self.occurrences.end) // 2

    def _part(self, begin: int, end: int, window: int) -> Stretch:
        inside = self.occurrences[slice(*np.searchsorted(self._centres, [begin, end]))]
        inside = replace(inside, start=inside.start - begin, end=inside.end - begin)
        return replace(
            self,
            codes=self.codes[begin:end],
            occurrences=inside[inside.start >= 0],
            window=window,
            origin=self.origin + begin,
        )

    @cached_property
    def halves(self) -> tuple[Stretch, Stretch]:
        """What each window has before its central base, and after it."""
        before, after = self.window // 2, (self.window - 1) // 2
        return (
            self._part(0, len(self.codes) - after - 1, before),
            self._part(before + 1, len(self.codes), after),
        )

    @cached_property
    def per_unmasked_base(self) -> Floats:
        """One over the number of known bases in each window, apart from the central one."""
        before, after = self.halves
        return 1 / np.maximum(before.known + after.known, 1)

    @cached_property
    def centred_in_occurrences(self) -> Ints:
        """The windows whose central base lies in an occurrence."""
        found = self.occurrences
        is_covered = np.zeros(len(self.codes) + found.end.max(initial=0), np.bool_)
        is_covered[expand_ranges(found.start, found.end - found.start)[1]] = True
        return np.flatnonzero(is_covered[self.window // 2 :: self.step][: len(self)])

    def masked(self, windows: Ints) -> Stretch:
        """Return some of the windows end to end, each with its central base unknown."""
        starts = windows * self.step
        rows = sliding_window_view(self.codes, self.window)[starts]
        rows[:, self.window // 2] = UNKNOWN
        first, after = np.searchsorted(self._centres, [starts, starts + self.window])
        row, indices = expand_ranges(first, after - first)
        found = self.occurrences[indices]
        start, end = found.start - starts[row], found.end - starts[row]
        is_inside = (start >= 0) & (end <= self.window)
        is_hit = (start <= self.window // 2) & (end > self.window // 2)
        moved = replace(found, start=start + row * self.window, end=end + row * self.window)
        return Stretch(rows.ravel(), moved[is_inside & ~is_hit], self.window, step=self.window)


class FeatureSpace(ABC):
    """A family of features."""

    #: How many features it has.
    size: int

    @abstractmethod
    def names(self, motifs: Sequence[str]) -> list[Name]:
        """Return what each feature is about."""

    @abstractmethod
    def values(self, stretch: Stretch) -> Floats:
        """Return a row per window and a column per feature."""

    def weigh(self, stretch: Stretch, weights: Floats) -> Floats:
        """Return `values(stretch) @ weights`."""
        parts = (self.values(block) @ weights for block in stretch.blocks(self.size))
        return np.concatenate([np.empty(0), *parts])

    def masked_values(self, stretch: Stretch, values: Floats) -> Floats:
        """Return what `values` would be if the central base of each window were unknown.

        This suits a sum over sites, per base: the sites that remain are those of the two halves.
        """
        before, after = (
            self.values(half) * (half.known * stretch.per_unmasked_base)[:, None]
            for half in stretch.halves
        )
        return before + after


class PairSpace(FeatureSpace):
    """Features of pairs of occurrences, which can lie on both sides of a masked base."""

    is_per_base = True

    def masked_values(self, stretch: Stretch, values: Floats) -> Floats:
        """Only the windows that lose an occurrence are measured again."""
        masked = values.copy()
        if self.is_per_base:
            masked *= (stretch.per_unmasked_base / stretch.per_base)[:, None]
        changed = stretch.centred_in_occurrences
        batch_size = _BLOCK_VALUES // stretch.window + 1
        for first in range(0, len(changed), batch_size):
            batch = changed[first : first + batch_size]
            masked[batch] = self.values(stretch.masked(batch))
        return masked


class CountSpace(FeatureSpace):
    """Features that are counts per base. Weighing them never forms the features."""

    @abstractmethod
    def add(self, stretch: Stretch, sums: WindowSums, columns: Ints, weights: Floats) -> None:
        """Add each occurrence, pair or k-mer to `sums`, with its feature's column and weight."""

    def values(self, stretch: Stretch) -> Floats:
        return self._summed([stretch], stretch.per_base, np.arange(self.size), np.ones(self.size))

    def masked_values(self, stretch: Stretch, values: Floats) -> Floats:
        per_base = stretch.per_unmasked_base
        return self._summed(stretch.halves, per_base, np.arange(self.size), np.ones(self.size))

    def weigh(self, stretch: Stretch, weights: Floats) -> Floats:
        scale = float(np.abs(weights).max()) or 1  # keeps fixed-point sums in range
        columns = np.zeros(self.size, np.int64)
        return self._summed([stretch], stretch.per_base, columns, weights / scale)[:, 0] * scale

    def _summed(
        self, parts: Sequence[Stretch], per_base: Floats, columns: Ints, weights: Floats
    ) -> Floats:
        """Return the sums of windows that each have a piece in every part."""
        sums = WindowSums(len(parts[0].codes), parts[0].window, parts[0].step, int(columns[-1]) + 1)
        for part in parts:
            sums.window = part.window
            self.add(part, sums, columns, weights)
        totals = sums.totals()
        totals *= per_base[:, None]
        return totals
