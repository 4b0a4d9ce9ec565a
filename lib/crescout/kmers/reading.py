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

Words = NDArray[np.uint16]

WORD = 8
N_KMERS = 4**WORD
N_WORDS = (N_KMERS + 4 ** (WORD // 2)) // 2
#: What stands in place of a word inside a repeat, and of one with an unknown base.
REPEATED, NO_WORD = N_WORDS, N_WORDS + 1
MARKS = slice(REPEATED, NO_WORD + 1)
_REPEAT_REACH = 128
#: How many bases either side can make a word a repeated one.
CONTEXT = _REPEAT_REACH


@cache
def strand_merged(k: int) -> tuple[Ints, Words]:
    """Return a k-mer for each class of a k-mer and its reverse complement, and each's class."""
    kmers, mirrors = np.arange(4**k), reverse_complement_kmers(k)
    is_first = kmers <= mirrors
    return kmers[is_first], (np.cumsum(is_first) - 1)[np.minimum(kmers, mirrors)].astype(np.uint16)


def word_bases(k: int, is_stranded: bool = False) -> Ints:
    """Return the bases of each k-mer, or of the one that stands for each class of two."""
    kmers = np.arange(4**k) if is_stranded else strand_merged(k)[0]
    return kmers[:, None] >> 2 * np.arange(k)[::-1] & 3


def word_names(k: int, is_stranded: bool = False) -> list[str]:
    """Return `word_bases` as text."""
    bases = word_bases(k, is_stranded)
    text = decode(bases.astype(np.uint8).ravel())
    return [text[start : start + k] for start in range(0, len(text), k)]


@cache
def word_of_kmer(is_stranded: bool) -> Words:
    """Return each 8-mer's word. On one strand each is a word, numbered around the two marks."""
    if not is_stranded:
        return strand_merged(WORD)[1]
    kmers = np.arange(N_KMERS, dtype=np.uint32)
    return cast(Words, kmers + np.uint32(2) * (kmers >= REPEATED))


def n_numbers(is_stranded: bool) -> int:
    """Return how many numbers the words and the two marks take."""
    return (N_KMERS if is_stranded else N_WORDS) + 2


def read_words(codes: Bytes, is_stranded: bool = False) -> Words:
    """Return the word that starts at each position."""
    words = np.full(len(codes), NO_WORD, word_of_kmer(is_stranded).dtype)
    last_seen = np.full(N_KMERS, -_REPEAT_REACH - 1, np.int32)
    _read_words(codes, word_of_kmer(is_stranded), last_seen, np.zeros(len(codes), np.bool_), words)
    return words


@kernel
def _read_words(
    codes: Bytes,
    numbers: Words,
    last_seen: NDArray[np.int32],
    recurs: NDArray[np.bool_],
    words: Words,
) -> None:
    kmer, first_whole = np.uint16(0), 0
    for end in range(len(codes)):
        start = end + 1 - WORD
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
