"""The contract of a feature space: numbers for every window of a stretch of DNA."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from crescout.base.arrays import Bools, Bytes, Floats, Ints, count_windows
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
    def per_base(self) -> Floats:
        """One over the number of known bases in each window."""
        return 1 / np.maximum(self.count(self.codes < UNKNOWN), 1)

    def blocks(self, n_features: int) -> Iterator[Stretch]:
        """Yield the same windows in parts whose features take little memory."""
        size = max(_BLOCK_VALUES // n_features, 8)
        found = self.occurrences
        centres = (found.start + found.end) // 2
        for begin in range(0, len(self) * self.step, size * self.step):
            codes = self.codes[begin : begin + (size - 1) * self.step + self.window]
            inside = found[slice(*np.searchsorted(centres, [begin, begin + len(codes)]))]
            inside = replace(inside, start=inside.start - begin, end=inside.end - begin)
            yield replace(
                self, codes=codes, occurrences=inside[inside.start >= 0], origin=self.origin + begin
            )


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


class CountSpace(FeatureSpace):
    """Features that are counts per base. Weighing them never forms the features."""

    @abstractmethod
    def add(self, stretch: Stretch, sums: WindowSums, columns: Ints, weights: Floats) -> None:
        """Add each occurrence, pair or k-mer to `sums`, with its feature's column and weight."""

    def values(self, stretch: Stretch) -> Floats:
        return self._summed(stretch, np.arange(self.size), np.ones(self.size))

    def weigh(self, stretch: Stretch, weights: Floats) -> Floats:
        scale = float(np.abs(weights).max()) or 1  # keeps fixed-point sums in range
        return self._summed(stretch, np.zeros(self.size, np.int64), weights / scale)[:, 0] * scale

    def _summed(self, stretch: Stretch, columns: Ints, weights: Floats) -> Floats:
        sums = WindowSums(len(stretch.codes), stretch.window, stretch.step, int(columns[-1]) + 1)
        self.add(stretch, sums, columns, weights)
        totals = sums.totals()
        totals *= stretch.per_base[:, None]
        return totals
