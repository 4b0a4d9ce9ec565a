"""Feature spaces that count: occurrences, their pairs, k-mers, and G and C."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints
from crescout.base.dna import UNKNOWN
from crescout.base.jit import kernel
from crescout.features.pairs import PairRule, pair_numbers
from crescout.features.spaces import CountSpace, FeatureSpace, Name, PairSpace, Stretch
from crescout.features.window_sums import WindowSums, fixed_point
from crescout.kmers.reading import canonical_kmers, kmer_names


class OccurrenceCounts(CountSpace):
    """Each motif's occurrences."""

    def __init__(self, n_motifs: int) -> None:
        self.size = n_motifs

    def names(self, motifs: Sequence[str]) -> list[Name]:
        return [(motif, "") for motif in motifs]

    def add(self, stretch: Stretch, sums: WindowSums, columns: Ints, weights: Floats) -> None:
        found = stretch.occurrences
        sums.add(found, weights[found.motif], columns[found.motif])


class PairCounts(PairSpace, CountSpace):
    """The pairs of each two motifs, a motif with itself included.

    `PairSpace` comes first, since a count of each half would miss the pairs that span the centre.
    """

    def __init__(self, n_motifs: int, rule: PairRule) -> None:
        self.size = n_motifs * (n_motifs + 1) // 2
        self._rule = rule
        self._numbers = pair_numbers(n_motifs)

    def names(self, motifs: Sequence[str]) -> list[Name]:
        return list(combinations_with_replacement(motifs, 2))

    def add(self, stretch: Stretch, sums: WindowSums, columns: Ints, weights: Floats) -> None:
        self._rule.add(sums, stretch.occurrences, columns[self._numbers], weights[self._numbers])


class Spectrum(CountSpace):
    """Each k-mer, together with its reverse complement."""

    def __init__(self, k: int) -> None:
        self._k = k
        self.size = len(canonical_kmers(k).kmers)

    def names(self, motifs: Sequence[str]) -> list[Name]:
        return [(kmer, "") for kmer in kmer_names(self._k)]

    def add(self, stretch: Stretch, sums: WindowSums, columns: Ints, weights: Floats) -> None:
        ids = canonical_kmers(self._k).ids
        add_kmers(stretch.codes, self._k, sums, columns[ids], weights[ids])


class GcShare(FeatureSpace):
    """The share of G and C."""

    size = 1

    def names(self, motifs: Sequence[str]) -> list[Name]:
        return [("GC", "")]

    def values(self, stretch: Stretch) -> Floats:
        is_gc = (stretch.codes == 1) | (stretch.codes == 2)
        return (stretch.count(is_gc) * stretch.per_base)[:, None]


def add_kmers(codes: Bytes, k: int, sums: WindowSums, columns: Ints, weights: Floats) -> None:
    """Add each k-mer to the windows that hold it. `columns` and `weights` are by k-mer."""
    kmers = np.empty(max(len(codes) - k + 1, 0), np.int32)
    _read_kmers(codes, k, kmers)
    amounts = np.append(fixed_point(weights), 0)
    _slide(
        kmers=kmers,
        width=sums.window - k + 1,
        step=sums.step,
        columns=np.append(columns, 0),
        amounts=amounts,
        changes=sums.changes,
    )


@kernel
def _read_kmers(codes: Bytes, k: int, kmers: np.ndarray) -> None:
    """Write the k-mer at each position, or 4^k where it has an unknown base."""
    kmer = known = 0
    n_kmers = 1 << 2 * k
    for i in range(len(codes)):
        kmer = (kmer << 2 | codes[i] & 3) & (n_kmers - 1)
        known = known + 1 if codes[i] != UNKNOWN else 0
        if i >= k - 1:
            kmers[np.uint64(i - k + 1)] = kmer if known >= k else n_kmers


@kernel
def _slide(
    kmers: np.ndarray, width: int, step: int, columns: Ints, amounts: Ints, changes: Ints
) -> None:
    """Record at each window the k-mers that leave and those that enter."""
    begin = end = 0
    for window in range(len(changes) - 1):
        start = window * step
        row = changes[window]
        for i in range(begin, min(end, start)):
            kmer = np.uint32(kmers[np.uint64(i)])
            row[np.uint64(columns[kmer])] -= amounts[kmer]
        for i in range(max(end, start), start + width):
            kmer = np.uint32(kmers[np.uint64(i)])
            row[np.uint64(columns[kmer])] += amounts[kmer]
        begin, end = start, start + width
