"""Aligning the sequences that may share an origin: duplications, orthologues and overlaps.

Two sequences are candidates if they share a seed: an exact k-mer with similar flanks. A candidate
is judged by its best chain of short exact matches, which bridges indels. Each seed is compared only
with its next occurrence, so a family of n copies costs n comparisons and not n squared.
"""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Bytes, Floats, Ints
from crescout.base.dna import UNKNOWN, reverse_complement
from crescout.base.jit import kernel
from crescout.base.sequences import Sequences
from crescout.features.composition import simple_repeats

_SHORTEST_SEED = 9
_LONGEST_SEED = 15
#: Past this many bases only some k-mers are seeds, which bounds the memory.
_MAX_SEEDS = 1 << 24
#: The bases that are compared on each side of a seed.
_FLANK = 16
#: Of those 32 bases, this many must match. In random DNA, 8 do.
_MIN_FLANK_MATCHES = 17
#: A chain is made of exact matches of at least this length.
_MIN_MATCH = 8
#: They lie within this many bases of the seed.
_REACH = 1000
_MAX_MATCHES = 2000
#: A match may continue the chain of any of the so many matches before it.
_LOOK_BACK = 40
_INDEL_COST = 3.0
_COST_PER_INDEL_BASE = 0.15
_COST_PER_UNMATCHED_BASE = 0.04
#: A seed is one number: its k-mer, its position in 31 bits, and its strand in the last.
_KMER_SHIFT = 32
_POSITION_MASK = (1 << 31) - 1
#: The columns of a table of exact matches between the sequences a and b.
_START_IN_A = 0
_START_IN_B = 1
_LENGTH = 2
#: Where in b the best chain that ends with the match starts.
_CHAIN_START = 3


@dataclass(frozen=True)
class Alignments:
    """Pairs of sequences, and the best chain of exact matches between each pair."""

    first: Ints
    second: Ints
    #: The matched bases, less the cost of what lies between them.
    scores: Floats
    #: Bases from the start of the chain to its end.
    spans: Ints
    #: The lengths that were compared, which for long sequences are those of a part.
    shorter: Ints
    longer: Ints


def align_similar(sequences: Sequences) -> Alignments:
    """Align the pairs that share a seed, on either strand. Simple repeats match nothing."""
    codes, starts = sequences.spaced(_FLANK)
    codes[simple_repeats(codes) > 0] = UNKNOWN
    codes = np.pad(codes, _FLANK, constant_values=UNKNOWN)
    starts = starts + _FLANK

    # Here `seeds`, `owners`, `begins` and `lengths` have a row for each member of a pair.
    seeds, is_reverse = _shared_seeds(codes)
    owners = np.searchsorted(starts, seeds, "right") - 1
    pair_numbers = 2 * (owners[0] * len(sequences) + owners[1]) + is_reverse
    _, kept = np.unique(pair_numbers, return_index=True)
    kept = kept[owners[0, kept] != owners[1, kept]]
    seeds, owners, is_reverse = seeds[:, kept], owners[:, kept], is_reverse[kept]

    begins = np.maximum(seeds - _REACH, starts[owners])
    lengths = np.minimum(seeds + _REACH, (starts + sequences.lengths)[owners]) - begins
    both_strands = np.concatenate([codes, reverse_complement(codes)])
    begins[1] = np.where(is_reverse, len(both_strands) - begins[1] - lengths[1], begins[1])
    scores = np.zeros(len(kept))
    spans = np.zeros(len(kept), np.int64)
    _align_pairs(
        codes=both_strands,
        begins=np.ascontiguousarray(begins),
        ends=np.ascontiguousarray(begins + lengths),
        last_seen=np.full(4**_MIN_MATCH, -1),
        seen_before=np.empty(2 * _REACH, np.int64),
        matches=np.empty((_MAX_MATCHES, 4), np.int64),
        chain_scores=np.empty(_MAX_MATCHES),
        scores=scores,
        spans=spans,
    )
    first, second = owners
    return Alignments(
        first=first,
        second=second,
        scores=scores,
        spans=spans,
        shorter=lengths.min(axis=0),
        longer=lengths.max(axis=0),
    )


def _shared_seeds(codes: Bytes) -> tuple[Ints, Bools]:
    """Return two rows of positions that share a seed, and whether it is on opposite strands."""
    # Long enough that a k-mer's next occurrence is seldom one by chance.
    k = int(np.clip(np.ceil(np.log2(2 * len(codes)) / 2), _SHORTEST_SEED, _LONGEST_SEED))
    seeds = np.empty(min(len(codes), 2 * _MAX_SEEDS), np.int64)
    seeds = seeds[: _list_seeds(codes, k, -(-len(codes) // _MAX_SEEDS), seeds)]
    seeds.sort()
    is_like_previous = np.zeros(len(seeds), np.bool_)
    _compare_flanks(codes, seeds, k, is_like_previous)
    later = np.flatnonzero(is_like_previous)
    pairs = np.stack([seeds[later - 1], seeds[later]])
    return pairs >> 1 & _POSITION_MASK, (pairs[0] ^ pairs[1]) & 1 == 1


@kernel
def _list_seeds(codes: Bytes, k: int, one_in: int, seeds: Ints) -> int:
    """Write about one in `one_in` of the canonical k-mers to `seeds`, and return how many."""
    forward = backward = known = count = 0
    for i in range(min(len(codes), _POSITION_MASK)):
        base = codes[i] & 3
        forward = (forward << 2 | base) & ((1 << 2 * k) - 1)
        backward = backward >> 2 | (3 - base) << 2 * (k - 1)
        known = known + 1 if codes[i] != UNKNOWN else 0
        kmer = min(forward, backward)
        is_sampled = one_in == 1 or (kmer * 40503 >> 8) % one_in == 0
        if known >= k and is_sampled and count < len(seeds):
            seeds[count] = kmer << _KMER_SHIFT | (i + 1 - k) << 1 | (backward < forward)
            count += 1
    return count


@kernel
def _compare_flanks(codes: Bytes, seeds: Ints, k: int, is_like_previous: Bools) -> None:
    """Mark each of the sorted seeds that has the k-mer of the one before it, and similar flanks."""
    for i in range(1, len(seeds)):
        if seeds[i] >> _KMER_SHIFT != seeds[i - 1] >> _KMER_SHIFT:
            continue
        a, b = seeds[i - 1] >> 1 & _POSITION_MASK, seeds[i] >> 1 & _POSITION_MASK
        matching = 0
        if (seeds[i] ^ seeds[i - 1]) & 1:
            for j in range(-_FLANK, k + _FLANK):
                matching += codes[a + j] + codes[b + k - 1 - j] == 3
        else:
            for j in range(-_FLANK, k + _FLANK):
                matching += (codes[a + j] == codes[b + j]) & (codes[a + j] != UNKNOWN)
        is_like_previous[i] = matching >= k + _MIN_FLANK_MATCHES


@kernel
def _align_pairs(
    codes: Bytes,
    begins: Ints,
    ends: Ints,
    last_seen: Ints,
    seen_before: Ints,
    matches: Ints,
    chain_scores: Floats,
    scores: Floats,
    spans: Ints,
) -> None:
    """Write the score and the span of each pair's best chain. The other arrays are scratch."""
    for pair in range(len(scores)):
        a, b = codes[begins[0, pair] : ends[0, pair]], codes[begins[1, pair] : ends[1, pair]]
        for j in range(_exact_matches(a, b, last_seen, seen_before, matches)):
            in_a, in_b = matches[j, _START_IN_A], matches[j, _START_IN_B]
            length = matches[j, _LENGTH]
            chain_scores[j] = length
            matches[j, _CHAIN_START] = in_b
            for i in range(max(j - _LOOK_BACK, 0), j):
                gap_a = in_a - matches[i, _START_IN_A] - matches[i, _LENGTH]
                gap_b = in_b - matches[i, _START_IN_B] - matches[i, _LENGTH]
                unmatched = min(gap_a, gap_b)
                indel = abs(gap_a - gap_b)
                # Where two matches overlap, the shared bases count once.
                cost = _COST_PER_UNMATCHED_BASE * unmatched if unmatched >= 0 else -unmatched
                if indel:
                    cost += _INDEL_COST + _COST_PER_INDEL_BASE * indel
                score = chain_scores[i] + length - cost
                if score > chain_scores[j] and unmatched + length > 0:
                    chain_scores[j] = score
                    matches[j, _CHAIN_START] = matches[i, _CHAIN_START]
            if chain_scores[j] > scores[pair]:
                scores[pair] = chain_scores[j]
                spans[pair] = in_b + length - matches[j, _CHAIN_START]


@kernel
def _exact_matches(a: Bytes, b: Bytes, last_seen: Ints, seen_before: Ints, matches: Ints) -> int:
    """List the maximal matches in the order of b, and return how many there are.

    `last_seen` must be filled with -1, and is left so.
    """
    kmer = known = count = 0
    for i in range(len(a)):
        kmer = (kmer << 2 | a[i] & 3) & (len(last_seen) - 1)
        known = known + 1 if a[i] != UNKNOWN else 0
        if known >= _MIN_MATCH:
            seen_before[i + 1 - _MIN_MATCH] = last_seen[kmer]
            last_seen[kmer] = i + 1 - _MIN_MATCH
    known = 0
    for j in range(len(b)):
        kmer = (kmer << 2 | b[j] & 3) & (len(last_seen) - 1)
        known = known + 1 if b[j] != UNKNOWN else 0
        in_a = last_seen[kmer] if known >= _MIN_MATCH else -1
        in_b = j + 1 - _MIN_MATCH
        while in_a >= 0 and count < len(matches):
            if in_a == 0 or known == _MIN_MATCH or a[in_a - 1] != b[in_b - 1]:
                length = _MIN_MATCH
                room = min(len(a) - in_a, len(b) - in_b)
                while length < room and UNKNOWN != a[in_a + length] == b[in_b + length]:
                    length += 1
                matches[count, _START_IN_A] = in_a
                matches[count, _START_IN_B] = in_b
                matches[count, _LENGTH] = length
                count += 1
            in_a = seen_before[in_a]
    for i in range(len(a)):
        kmer = (kmer << 2 | a[i] & 3) & (len(last_seen) - 1)
        last_seen[kmer] = -1
    return count
