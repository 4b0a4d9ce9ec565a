"""DNA as overlapping words of 8 bases, each the same as its reverse complement.

A word that recurs close by on both sides is inside a tandem repeat, and is not counted. A repeat of
any length therefore counts as two copies of its unit, and cannot outweigh the rest of a window.
"""

from functools import cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

from crescout.base.arrays import Bytes, Ints
from crescout.base.dna import UNKNOWN, decode, reverse_complement_kmers
from crescout.base.jit import kernel

KmerIds = NDArray[np.uint16]

KMER_LENGTH = 8
N_KMERS = 4**KMER_LENGTH
N_CANONICAL = (N_KMERS + 4 ** (KMER_LENGTH // 2)) // 2
#: What stands in place of a word inside a repeat, and of one with an unknown base.
REPEATED, NO_KMER = N_CANONICAL, N_CANONICAL + 1
MARKS = slice(REPEATED, NO_KMER + 1)
_REPEAT_REACH = 128
#: How many bases either side can make a word a repeated one.
KMER_CONTEXT = _REPEAT_REACH


@cache
def canonical_kmers(k: int) -> tuple[Ints, KmerIds]:
    """Return a k-mer for each class of a k-mer and its reverse complement, and each's class."""
    kmers, mirrors = np.arange(4**k), reverse_complement_kmers(k)
    is_first = kmers <= mirrors
    return kmers[is_first], (np.cumsum(is_first) - 1)[np.minimum(kmers, mirrors)].astype(np.uint16)


def kmer_bases(k: int, is_stranded: bool = False) -> Ints:
    """Return the bases of each k-mer, or of the one that stands for each class of two."""
    kmers = np.arange(4**k) if is_stranded else canonical_kmers(k)[0]
    return kmers[:, None] >> 2 * np.arange(k)[::-1] & 3


def kmer_names(k: int, is_stranded: bool = False) -> list[str]:
    """Return `kmer_bases` as text."""
    bases = kmer_bases(k, is_stranded)
    text = decode(bases.astype(np.uint8).ravel())
    return [text[start : start + k] for start in range(0, len(text), k)]


@cache
def kmer_ids(is_stranded: bool) -> KmerIds:
    """Return each 8-mer's word. On one strand each is a word, numbered around the two marks."""
    if not is_stranded:
        return canonical_kmers(KMER_LENGTH)[1]
    kmers = np.arange(N_KMERS, dtype=np.uint32)
    return cast(KmerIds, kmers + np.uint32(2) * (kmers >= REPEATED))


def n_kmer_ids(is_stranded: bool) -> int:
    """Return how many numbers the words and the two marks take."""
    return (N_KMERS if is_stranded else N_CANONICAL) + 2


def read_kmers(codes: Bytes, is_stranded: bool = False) -> KmerIds:
    """Return the word that starts at each position."""
    words = np.full(len(codes), NO_KMER, kmer_ids(is_stranded).dtype)
    last_seen = np.full(N_KMERS, -_REPEAT_REACH - 1, np.int32)
    _read_kmers(codes, kmer_ids(is_stranded), last_seen, np.zeros(len(codes), np.bool_), words)
    return words


@kernel
def _read_kmers(
    codes: Bytes,
    numbers: KmerIds,
    last_seen: NDArray[np.int32],
    recurs: NDArray[np.bool_],
    words: KmerIds,
) -> None:
    kmer, first_whole = np.uint16(0), 0
    for end in range(len(codes)):
        start = end + 1 - KMER_LENGTH
        kmer = np.uint16(kmer << 2 | codes[end] & 3)
        if codes[end] == UNKNOWN:
            first_whole = end + 1
        if start >= first_whole:
            words[np.uint64(start)] = numbers[kmer]
            before, last_seen[kmer] = last_seen[kmer], start
            if start - before <= _REPEAT_REACH:
                recurs[start] = True
                if recurs[before]:
                    words[before] = REPEATED
