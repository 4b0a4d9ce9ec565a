"""Slow, obvious versions of the published methods, on plain strings."""

from collections import Counter
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from helpers import reverse_complement

ALLOWED = {
    "A": "A", "C": "C", "G": "G", "T": "T", "R": "AG", "Y": "CT", "S": "CG", "W": "AT",
    "K": "GT", "M": "AC", "B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG", "N": "ACGT",
}  # fmt: skip
DINUCLEOTIDES = ["".join(pair) for pair in product("ACGT", repeat=2)]


class Occurrence(NamedTuple):
    motif: int
    start: int
    end: int


class StrandedOccurrence(NamedTuple):
    motif: int
    start: int
    end: int
    #: 1 on the forward strand, and -1 on the reverse.
    sign: int


def listed(found):
    """Return the library's `Occurrences` as the twins list them."""
    return list(
        map(Occurrence, found.motif.tolist(), found.start.tolist(), found.end.tolist(), strict=True)
    )


def occurrences(motifs, text):
    """Return each match on either strand."""
    return [
        Occurrence(site.motif, site.start, site.end) for site in stranded_occurrences(motifs, text)
    ]


def stranded_occurrences(motifs, text):
    """Return each match, with its strand."""
    found = []
    for index, motif in enumerate(motifs):
        for start in range(len(text) - len(motif) + 1):
            site = text[start : start + len(motif)]
            for sign, strand in ((1, site), (-1, reverse_complement(site))):
                misses = sum(
                    base not in ALLOWED[code]
                    for base, code in zip(strand, motif.pattern, strict=True)
                )
                if misses <= motif.mismatches and "N" not in site:
                    found.append(StrandedOccurrence(index, start, start + len(motif), sign))
    return found


def centre(occurrence):
    return (occurrence.start + occurrence.end) / 2


def pair_counts(found):
    pairs = combinations_with_replacement(found, 2)
    return Counter(
        tuple(sorted((a.motif, b.motif))) for a, b in pairs if abs(centre(a) - centre(b)) <= 219
    )


def context(text, found, index, n_motifs):
    """Return the motif counts and the 16 dinucleotide frequencies around one occurrence."""
    middle = centre(found[index])
    others = found[:index] + found[index + 1 :]
    counts = Counter(other.motif for other in others if abs(centre(other) - middle) < 250)
    part = text[max(int(middle) - 250, 0) : int(middle) + 251]
    kmers = [part[i : i + 2] for i in range(len(part) - 1) if "N" not in part[i : i + 2]]
    both = Counter(kmers + [reverse_complement(kmer) for kmer in kmers])
    return [counts[m] for m in range(n_motifs)] + [both[d] / len(kmers) for d in DINUCLEOTIDES]


def merge(windows):
    """Merge sorted (chrom, start, end, score) that overlap or touch, keeping the best score."""
    calls = []
    for chrom, start, end, score in windows:
        if calls and calls[-1][0] == chrom and start <= calls[-1][2]:
            calls[-1] = (chrom, calls[-1][1], end, max(score, calls[-1][3]))
        else:
            calls.append((chrom, start, end, score))
    return calls
