"""Named DNA sequences, in memory or on disk, behind one interface."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np

from crescout.base import dna
from crescout.base.arrays import Bools, Bytes, Ints, offsets_of, run_slices
from crescout.base.intervals import Intervals
from crescout.base.jit import kernel
from crescout.base.tracks import NO_TRACKS, Tracks, joined

#: Stretches this close together are cheaper to read in one go.
_READ_THROUGH = 1 << 14
#: About the most bases that are read in one go, which bounds memory.
_MAX_READ = 1 << 22


class SequenceSource(ABC):
    """Sequences laid end to end, any stretch of which can be read from any thread."""

    def __init__(self, names: Sequence[str], lengths: Ints, tracks: Tracks = NO_TRACKS) -> None:
        self.tracks = tracks
        self.names = names
        self.lengths = lengths
        self.offsets = offsets_of(lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
        for track in self.tracks.values():
            track.close()

    def close(self) -> None:  # noqa: B027 - only sources on disk have something to release
        """Release the file, if there is one."""

    @abstractmethod
    def read(self, first: int, last: int) -> Bytes:
        """Return the codes from offset `first` up to `last`, across sequence ends."""

    def soft_mask(self) -> SequenceSource:
        """Return the same sequences with code 1 where the file had lower case, and 0 elsewhere."""
        return Sequences(self.names, self.lengths, np.zeros(self.offsets[-1], np.uint8))

    def whole(self) -> Intervals:
        """Return one interval over each sequence."""
        return Intervals.of(np.arange(len(self)), 0, self.lengths)

    def describe(self, intervals: Intervals) -> list[str]:
        """Return a name for each interval, in the 0-based form of `bedtools getfasta`."""
        columns = intervals.chrom.tolist(), intervals.start.tolist(), intervals.end.tolist()
        return [
            f"{self.names[chrom]}:{start}-{end}" for chrom, start, end in zip(*columns, strict=True)
        ]

    def fetch(self, intervals: Intervals, names: Sequence[str] | None = None) -> Sequences:
        """Load the sequence of each interval."""
        offsets = offsets_of(intervals.lengths)
        codes = np.empty(offsets[-1], np.uint8)
        self.copy_into(codes, offsets[:-1], intervals)
        names = self.describe(intervals) if names is None else names
        tracks = {name: track.cut(intervals) for name, track in self.tracks.items()}
        return Sequences(names, intervals.lengths, codes, tracks)

    def copy_into(self, out: Bytes, places: Ints, intervals: Intervals) -> None:
        """Write the codes of each interval to its place in `out`."""
        if (intervals.end > self.lengths[intervals.chrom]).any():
            raise ValueError("an interval reaches past the end of its sequence")
        order = np.argsort(intervals.lo)
        intervals = intervals[order]
        places = places[order]
        first = self.offsets[intervals.chrom] + intervals.start
        last = first + intervals.lengths
        jumps = np.cumsum(first - np.roll(last, 1) > _READ_THROUGH)
        for run in run_slices(jumps + first // _MAX_READ):
            origin = int(first[run.start])
            codes = self.read(origin, int(last[run].max()))
            _copy_slices(codes, first[run] - origin, last[run] - origin, out, places[run])


class Sequences(SequenceSource):
    """Sequences in memory. Names may repeat: a sequence is known by its index."""

    def __init__(
        self, names: Sequence[str], lengths: Ints, codes: Bytes, tracks: Tracks = NO_TRACKS
    ) -> None:
        super().__init__(names, lengths, tracks)
        self.codes = codes

    @classmethod
    def from_strings(cls, strings: Iterable[str], names: Sequence[str] | None = None) -> Sequences:
        """Encode DNA strings, or a single one."""
        strings = [strings] if isinstance(strings, str) else strings
        names = [names] if isinstance(names, str) else names
        arrays = [dna.encode(string) for string in strings]
        lengths = np.array([len(array) for array in arrays], np.int64)
        codes = np.concatenate([np.empty(0, np.uint8), *arrays])
        return cls(numbered("sequence", len(arrays)) if names is None else names, lengths, codes)

    @classmethod
    def concatenate(cls, parts: Sequence[Sequences]) -> Sequences:
        """Return the sequences of all the parts, in order."""
        return cls(
            names=[name for part in parts for name in part.names],
            lengths=np.concatenate([part.lengths for part in parts]),
            codes=np.concatenate([part.codes for part in parts]),
            tracks=joined([part.tracks for part in parts], [len(part) for part in parts]),
        )

    def with_tracks(self, tracks: Tracks) -> Sequences:
        """Return the same sequences, with more tracks."""
        return Sequences(self.names, self.lengths, self.codes, {**self.tracks, **tracks})

    def read(self, first: int, last: int) -> Bytes:
        return self.codes[first:last]

    def __getitem__(self, which: Ints | Bools) -> Sequences:
        indices = np.arange(len(self))[which]
        return self.fetch(self.whole()[indices], [self.names[i] for i in indices.tolist()])

    def __iter__(self) -> Iterator[Bytes]:
        return map(self.read, self.offsets[:-1].tolist(), self.offsets[1:].tolist(), strict=True)

    def reversed_where(self, is_reversed: Bools) -> Sequences:
        """Return some sequences as their reverse complements. Tracks stay as they are."""
        if not is_reversed.any():
            return self
        pairs = zip(self, is_reversed.tolist(), strict=True)
        codes = np.concatenate(
            [dna.reverse_complement(bases) if reverse else bases for bases, reverse in pairs]
        )
        return Sequences(self.names, self.lengths, codes, self.tracks)

    def spaced(self, spacer: int) -> tuple[Bytes, Ints]:
        """Return all codes with unknown bases between the sequences, and where each starts."""
        places = offsets_of(self.lengths + spacer)
        codes = np.full(places[-1], dna.UNKNOWN, np.uint8)
        self.copy_into(codes, places[:-1], self.whole())
        return codes, places[:-1]

    def checksum(self) -> str:
        """Return a SHA-256 of the bases, the same whatever the file's case or compression."""
        digest = hashlib.sha256(self.lengths.astype("<i8").tobytes())
        digest.update(self.codes.data)
        return digest.hexdigest()


def numbered(prefix: str, count: int) -> list[str]:
    """Return the names `prefix_1` to `prefix_count`."""
    return [f"{prefix}_{number}" for number in range(1, count + 1)]


@kernel
def _copy_slices(codes: Bytes, first: Ints, last: Ints, out: Bytes, places: Ints) -> None:
    for piece in range(len(first)):
        source = codes[first[piece] : last[piece]]
        target = out[places[piece] :]
        for i in range(len(source)):
            target[i] = source[i]
