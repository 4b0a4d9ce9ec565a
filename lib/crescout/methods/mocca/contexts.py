"""MOCCA's features: the motifs and dinucleotides around each motif occurrence.

Dinucleotides are counted on both strands, so a dinucleotide and its reverse complement are equal
and only ten of the sixteen are kept. Running counts make the cost independent of the radius.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from crescout.base.arrays import Bools, Bytes, Floats, Hashes, Ints, offsets_of
from crescout.base.jit import kernel
from crescout.base.records import stored
from crescout.kmers.reading import canonical_kmers, kmer_names
from crescout.motifs.matching import Occurrences

#: An occurrence's context reaches this many bases to each side of its centre.
RADIUS = 250
_KEPT, _COLUMN_OF_DINUCLEOTIDE = canonical_kmers(2)
_COPIES = np.bincount(_COLUMN_OF_DINUCLEOTIDE)
_DINUCLEOTIDES = len(_KEPT)
_GC_OF_DINUCLEOTIDE = np.isin([_KEPT // 4, _KEPT % 4], [1, 2]).mean(axis=0)
#: Five running counts are packed into one 64-bit integer, so two integers hold all ten. They
#: overflow, but a difference over one context is exact.
_PER_PACK = 5
_BITS = 12
#: The running counts of the last so many bases are kept, in a ring buffer.
_RING = 2048
_READ_AHEAD = 1024
#: The most feature values that are held at a time.
_MAX_VALUES = 1 << 20


def _increments() -> Hashes:
    """Return what each pair of codes adds to the two packs; nothing if either is unknown."""
    table = np.zeros((8, 8, 2), np.uint64)
    for dinucleotide, column in enumerate(_COLUMN_OF_DINUCLEOTIDE.tolist()):
        pack, field = divmod(column, _PER_PACK)
        table[dinucleotide // 4, dinucleotide % 4, pack] = 1 << (_BITS * field)
    return table.reshape(64, 2)


_INCREMENTS = _increments()


@stored("surroundings")
@dataclass(frozen=True)
class Surroundings:
    """What describes an occurrence: each motif's other occurrences, the dinucleotides, and GC."""

    n_motifs: int
    has_motifs: bool = True
    has_dinucleotides: bool = True
    has_gc: bool = False

    @cached_property
    def _is_used(self) -> Bools:
        flags = self.has_motifs, self.has_dinucleotides, self.has_gc
        return np.repeat(flags, [self.n_motifs, _DINUCLEOTIDES, 1])

    @property
    def copies(self) -> Ints:
        """How many of the published features each of ours stands for."""
        return np.array([*[1] * self.n_motifs, *_COPIES, 1])[self._is_used]

    def names(self, motifs: Sequence[str]) -> list[str]:
        """Return each feature's name."""
        names = [*motifs, *(f"{pair} share" for pair in kmer_names(2)), "G+C share"]
        return list(compress(names, self._is_used))

    def by_motif(self, codes: Bytes, found: Occurrences) -> Iterator[tuple[int, Ints, Floats]]:
        """Yield a motif, the indices of some of its occurrences, and their features in columns."""
        for motif, indices, features in _contexts_by_motif(codes, found, self.n_motifs):
            if self != Surroundings(self.n_motifs):
                gc = _GC_OF_DINUCLEOTIDE @ features[self.n_motifs :]
                features = np.vstack([features, gc])[self._is_used]
            yield motif, indices, features


def _contexts_by_motif(
    codes: Bytes, occurrences: Occurrences, n_motifs: int
) -> Iterator[tuple[int, Ints, Floats]]:
    doubled_centres = occurrences.start + occurrences.end
    n_features = n_motifs + _DINUCLEOTIDES
    ring = np.empty((_RING, 2), np.uint64)
    nearby = np.empty(n_motifs, np.int64)
    block = _MAX_VALUES // n_features
    for first in range(0, len(occurrences), block):
        motifs = occurrences.motif[first : first + block]
        offsets = offsets_of(np.bincount(motifs, minlength=n_motifs))
        features = np.empty((n_features, len(motifs)))
        indices = np.empty(len(motifs), np.int64)
        _contexts(
            codes=codes,
            motif=occurrences.motif,
            doubled_centres=doubled_centres,
            first=first,
            slots=offsets[:-1].copy(),
            ring=ring,
            nearby=nearby,
            features=features,
            indices=indices,
        )
        for motif in np.flatnonzero(np.diff(offsets)).tolist():
            columns = slice(offsets[motif], offsets[motif + 1])
            yield motif, indices[columns], features[:, columns]


@kernel
def _run_counts(codes: Bytes, begin: int, end: int, ring: Hashes) -> None:
    """Carry the counts of the dinucleotides that end by each base, from `begin` to `end`."""
    low, high = ring[begin % _RING, 0], ring[begin % _RING, 1]
    for i in range(np.uint64(begin + 1), np.uint64(end + 1)):
        pair = np.uint8(codes[i - np.uint64(1)] * 8 + codes[i])
        low += _INCREMENTS[pair, 0]
        high += _INCREMENTS[pair, 1]
        ring[i % np.uint64(_RING), 0], ring[i % np.uint64(_RING), 1] = low, high


@kernel
def _contexts(
    codes: Bytes,
    motif: Ints,
    doubled_centres: Ints,
    first: int,
    slots: Ints,
    ring: Hashes,
    nearby: Ints,
    features: Floats,
    indices: Ints,
) -> None:
    """Describe the occurrences from `first` on, each in the next column (`slots`) of its motif."""
    n_motifs = len(nearby)
    for m in range(n_motifs):
        nearby[m] = 0
    left = first
    while left > 0 and doubled_centres[first] - doubled_centres[left - 1] < 2 * RADIUS:
        left -= 1
    right = left
    counted = 0
    for i in range(first, first + len(indices)):
        while right < len(motif) and doubled_centres[right] - doubled_centres[i] < 2 * RADIUS:
            nearby[motif[right]] += 1
            right += 1
        while doubled_centres[i] - doubled_centres[left] >= 2 * RADIUS:
            nearby[motif[left]] -= 1
            left += 1
        column = np.uint64(slots[motif[i]])
        slots[motif[i]] += 1
        indices[column] = i
        for m in range(n_motifs):
            features[m, column] = nearby[m] - (m == motif[i])  # not the occurrence itself

        begin = max(doubled_centres[i] // 2 - RADIUS, 0)
        end = min(doubled_centres[i] // 2 + RADIUS, len(codes) - 1)
        if counted < end:
            start = max(counted, begin)
            counted = min(end + _READ_AHEAD, len(codes) - 1)
            _run_counts(codes, start, counted, ring)
        low = np.int64(ring[end % _RING, 0] - ring[begin % _RING, 0])
        high = np.int64(ring[end % _RING, 1] - ring[begin % _RING, 1])
        mask = (1 << _BITS) - 1
        total = 0
        for field in range(_PER_PACK):
            total += int((low + high) >> (_BITS * field) & mask)
        share = 1 / max(total, 1)
        for field in range(_PER_PACK):
            shift = _BITS * field
            row = np.uint64(n_motifs + field)
            features[row, column] = (low >> shift & mask) * share
            features[row + np.uint64(_PER_PACK), column] = (high >> shift & mask) * share
