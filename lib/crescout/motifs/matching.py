"""Finding every occurrence of a set of motifs, on both strands, in one pass.

A table says which IUPAC patterns fit each 8-mer when centred on it. Most positions fit none and
cost one look-up; the rest are checked in full. Anchoring at the centre yields occurrences in the
order of their centres, which is the order that every feature needs. PWMs are left to `sites`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Bools, Bytes, Ints, offsets_of
from crescout.base.dna import UNKNOWN
from crescout.base.intervals import Intervals
from crescout.base.jit import kernel
from crescout.base.tiles import Tile
from crescout.motifs.iupac import Motif
from crescout.motifs.matrices import Matrix
from crescout.motifs.motif import AnyMotif
from crescout.motifs.sites import SiteFinder, Sites

_ANCHOR = 8
_KMERS = 4**_ANCHOR
_BLOCK = 1 << 12
#: The cost of an unknown base: more than any motif allows, so no occurrence covers one.
_FATAL = 255
_CACHED_SETS = 16
#: The columns of the table of patterns.
_PATTERN_MOTIF, _LENGTH, _MISMATCHES = range(3)
#: The rows of the table that the kernel fills, in the order of the fields of `Occurrences`.
_MOTIF, _START, _END, _STRAND = range(4)


@dataclass(frozen=True)
class Occurrences:
    """Motif occurrences, sorted by centre. Both strands at one place count as two."""

    motif: Ints
    start: Ints
    end: Ints
    #: 1 on the reverse strand, else 0.
    strand: Ints

    def __len__(self) -> int:
        return len(self.motif)

    def __getitem__(self, which: Ints | Bools | slice) -> Occurrences:
        return Occurrences(*(column[which] for column in vars(self).values()))


def find_occurrences(motifs: Sequence[AnyMotif], codes: Bytes) -> Occurrences:
    """Return the occurrences of the motifs in `codes`."""
    patterns = {i: motif for i, motif in enumerate(motifs) if isinstance(motif, Motif)}
    matrices = {i: motif for i, motif in enumerate(motifs) if isinstance(motif, Matrix)}
    found = _match_patterns([*patterns.values()], codes)
    if not matrices:
        return found
    finder = site_finder(tuple(matrices.values()))
    sites = occurrences_of(finder.find(codes), finder)
    both = Occurrences(
        motif=np.array([*patterns, *matrices])[np.append(found.motif, len(patterns) + sites.motif)],
        start=np.append(found.start, sites.start),
        end=np.append(found.end, sites.end),
        strand=np.append(found.strand, sites.strand),
    )
    return both[np.argsort(both.start + both.end, kind="stable")]


@lru_cache(_CACHED_SETS)
def site_finder(matrices: tuple[Matrix, ...]) -> SiteFinder:
    """Return a finder of the matrices' occurrences."""
    thresholds = np.array([matrix.threshold for matrix in matrices])
    return SiteFinder([matrix.weights for matrix in matrices], thresholds)


def occurrences_of(sites: Sites, finder: SiteFinder) -> Occurrences:
    """Return sites as occurrences, in the order that they have."""
    ends = sites.start + finder.widths[sites.matrix]
    return Occurrences(
        motif=sites.matrix, start=sites.start, end=ends, strand=sites.is_reverse.astype(np.int64)
    )


def _match_patterns(motifs: Sequence[Motif], codes: Bytes) -> Occurrences:
    if not motifs:
        return Occurrences(*np.empty((4, 0), np.int64))
    index = _index_patterns(tuple(motifs))
    candidates = np.empty(_BLOCK, np.int64)
    found = np.empty((4, len(codes) // 32 + _BLOCK), np.int64)
    count = done = 0
    while True:
        count, done = _match(
            codes=codes,
            begin=done,
            patterns=index.patterns,
            costs=index.costs,
            is_candidate=index.is_candidate,
            offsets=index.offsets,
            fitting=index.fitting,
            candidates=candidates,
            found=found,
            count=count,
        )
        if done >= len(codes):
            return Occurrences(*found[:, :count])
        found = np.concatenate([found, np.empty_like(found)], axis=1)


class _PatternIndex(NamedTuple):
    """IUPAC patterns, and which of them fit each 8-mer."""

    #: Two rows per motif, the forward strand first: its number, length and allowed mismatches.
    patterns: Ints
    #: By pattern, position and base: 0 for a match, 1 for a mismatch, or `_FATAL`.
    costs: Bytes
    #: By 8-mer: 1 if any pattern fits it.
    is_candidate: Bytes
    #: The patterns that fit an 8-mer are `fitting[offsets[kmer] : offsets[kmer + 1]]`.
    offsets: Ints
    fitting: Ints


@lru_cache(_CACHED_SETS)
def _index_patterns(motifs: tuple[Motif, ...]) -> _PatternIndex:
    # At one anchor, an even pattern's centre comes half a base before an odd one's.
    order = sorted(range(len(motifs)), key=lambda index: len(motifs[index]) % 2)
    patterns = np.array([(i, len(motifs[i]), motifs[i].mismatches) for i in order]).repeat(2, 0)
    costs = np.full((len(patterns), patterns[:, _LENGTH].max(), UNKNOWN + 1), _FATAL, np.uint8)
    kmers = []
    for row, (index, length, mismatches) in enumerate(patterns):
        cost = ~motifs[index].allowed()
        costs[row, :length, :UNKNOWN] = cost[::-1, ::-1] if row % 2 else cost
        padded = np.pad(costs[row, :length, :UNKNOWN], ((_ANCHOR // 2, _ANCHOR // 2), (0, 0)))
        total = np.zeros(1, np.uint8)
        for column in padded[length // 2 : length // 2 + _ANCHOR][::-1]:
            total = np.add.outer(column, total).ravel()
        kmers.append(np.flatnonzero(total <= mismatches))
    rows = np.repeat(np.arange(len(patterns)), [len(fits) for fits in kmers])
    keys = np.concatenate(kmers)
    counts = np.bincount(keys, minlength=_KMERS)
    return _PatternIndex(
        patterns=patterns,
        costs=costs,
        is_candidate=(counts > 0).astype(np.uint8),
        offsets=offsets_of(counts),
        fitting=rows[np.argsort(keys, kind="stable")],
    )


@kernel
def _candidates(codes: Bytes, begin: int, end: int, is_candidate: Bytes, out: Ints) -> int:
    """Write `centre * _KMERS + 8-mer` for each centre that some pattern may fit; return the count.

    Unknown bases and those past an end read as A, which can only add candidates.
    """
    kmer = count = np.uint64(0)
    for i in range(begin - _ANCHOR // 2, begin + _ANCHOR // 2 - 1):
        kmer = kmer * np.uint64(4) + np.uint64(codes[i] & 3 if 0 <= i < len(codes) else 0)
    ahead = codes[begin + _ANCHOR // 2 - 1 :]
    for i in range(end - begin):
        kmer = kmer * np.uint64(4) + np.uint64(ahead[i] & 3 if i < len(ahead) else 0)
        key = np.uint16(kmer)
        out[count] = (begin + i) * _KMERS + key
        count += is_candidate[key]
    return int(count)


@kernel
def _match(
    codes: Bytes,
    begin: int,
    patterns: Ints,
    costs: Bytes,
    is_candidate: Bytes,
    offsets: Ints,
    fitting: Ints,
    candidates: Ints,
    found: Ints,
    count: int,
) -> tuple[int, int]:
    """Append occurrences to `found` until it is full. Return their count and the centre reached."""
    for block in range(begin, len(codes), len(candidates)):
        end = min(block + len(candidates), len(codes))
        for i in range(_candidates(codes, block, end, is_candidate, candidates)):
            centre, kmer = candidates[i] >> 2 * _ANCHOR, candidates[i] & (_KMERS - 1)
            if count + len(patterns) > found.shape[1]:
                return count, centre
            for entry in range(offsets[kmer], offsets[kmer + 1]):
                row = np.uint64(fitting[entry])
                length = patterns[row, _LENGTH]
                start = centre - length // 2
                if start < 0 or start + length > len(codes):
                    continue
                cost = 0
                for offset in range(length):
                    cost += costs[row, offset, codes[np.uint64(start + offset)]]
                # Always written, and kept only if it matches: no branch, for speed.
                found[_MOTIF, count] = patterns[row, _PATTERN_MOTIF]
                found[_START, count] = start
                found[_END, count] = start + length
                found[_STRAND, count] = row & 1
                count += cost <= patterns[row, _MISMATCHES]
    return count, len(codes)


def place_occurrences(tile: Tile, found: Occurrences) -> tuple[Bools, Ints, Intervals]:
    """Return which occurrences are centred in a tile of single bases, their targets and places."""
    centres = (found.start + found.end) // 2
    piece = tile.piece_at(centres)
    is_in_tile = (piece >= 0) & (centres < (tile.first + tile.count)[piece])
    shifts = tile.loci(centres) - centres
    places = Intervals(found.start + shifts, found.end + shifts)
    return is_in_tile, tile.target[piece][is_in_tile], places[is_in_tile]
