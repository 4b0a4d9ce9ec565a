"""DNA as overlapping 8-mers, each the same as its reverse complement.

A k-mer that recurs close by on both sides is inside a tandem repeat, and is not counted. A repeat
of any length therefore counts as two copies of its unit, and cannot outweigh the rest of a window.
"""

from functools import cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from crescout.base.arrays import Bytes, Ints
from crescout.base.dna import UNKNOWN, decode, reverse_complement_kmers
from crescout.base.jit import kernel

KmerIds = NDArray[np.uint16]

KMER_LENGTH = 8
N_KMERS = 4**KMER_LENGTH
N_CANONICAL = (N_KMERS + 4 ** (KMER_LENGTH // 2)) // 2
#: The two marks: ids that stand for a k-mer inside a repeat, and for one with an unknown base.
REPEATED = N_CANONICAL
NO_KMER = N_CANONICAL + 1
MARKS = slice(REPEATED, NO_KMER + 1)
_REPEAT_REACH = 128
#: How many bases either side can make a k-mer a repeated one.
KMER_CONTEXT = _REPEAT_REACH


class CanonicalKmers(NamedTuple):
    """A numbering in which a k-mer and its reverse complement share an id."""

    #: By id: the lesser of the two k-mers, as a number in base 4.
    kmers: Ints
    #: By k-mer: its id.
    ids: KmerIds


@cache
def canonical_kmers(k: int) -> CanonicalKmers:
    """Return the canonical k-mers, and the id of every k-mer."""
    kmers = np.arange(4**k)
    mirrors = reverse_complement_kmers(k)
    is_canonical = kmers <= mirrors
    ids = (np.cumsum(is_canonical) - 1)[np.minimum(kmers, mirrors)]
    return CanonicalKmers(kmers[is_canonical], ids.astype(np.uint16))


def kmer_bases(k: int, is_stranded: bool = False) -> Ints:
    """Return a row of bases for each canonical k-mer or, if stranded, for every k-mer."""
    kmers = np.arange(4**k) if is_stranded else canonical_kmers(k).kmers
    return kmers[:, None] >> 2 * np.arange(k)[::-1] & 3


def kmer_names(k: int, is_stranded: bool = False) -> list[str]:
    """Return `kmer_bases` as text."""
    bases = kmer_bases(k, is_stranded)
    text = decode(bases.astype(np.uint8).ravel())
    return [text[start : start + k] for start in range(0, len(text), k)]


@cache
def kmer_ids(is_stranded: bool) -> KmerIds:
    """Return each 8-mer's id. If stranded, no two share one, and the ids skip the two marks."""
    if not is_stranded:
        return canonical_kmers(KMER_LENGTH).ids
    kmers = np.arange(N_KMERS, dtype=np.uint32)
    return cast(KmerIds, kmers + np.uint32(2) * (kmers >= REPEATED))


def n_kmer_ids(is_stranded: bool) -> int:
    """Return how many ids the k-mers and the two marks take."""
    return (N_KMERS if is_stranded else N_CANONICAL) + 2


def read_kmers(codes: Bytes, is_stranded: bool = False) -> KmerIds:
    """Return the id of the k-mer that starts at each position."""
    ids = np.full(len(codes), NO_KMER, kmer_ids(is_stranded).dtype)
    last_seen = np.full(N_KMERS, -_REPEAT_REACH - 1, np.int32)
    recurs = np.zeros(len(codes), np.bool_)
    _read_kmers(
        codes=codes, id_of_kmer=kmer_ids(is_stranded), last_seen=last_seen, recurs=recurs, ids=ids
    )
    return ids


@kernel
def _read_kmers(
    codes: Bytes,
    id_of_kmer: KmerIds,
    last_seen: NDArray[np.int32],
    recurs: NDArray[np.bool_],
    ids: KmerIds,
) -> None:
    kmer = np.uint16(0)
    first_whole = 0
    for end in range(len(codes)):
        start = end + 1 - KMER_LENGTH
        kmer = np.uint16(kmer << 2 | codes[end] & 3)
        if codes[end] == UNKNOWN:
            first_whole = end + 1
        if start >= first_whole:
            ids[np.uint64(start)] = id_of_kmer[kmer]
            before = last_seen[kmer]
            last_seen[kmer] = start
            if start - before <= _REPEAT_REACH:
                recurs[start] = True
                if recurs[before]:
                    ids[before] = REPEATED
