"""Recognising sequences and genomes by hashes, without keeping their bases."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crescout.base import dna
from crescout.base.arrays import Bytes, Hashes, Ints, equal_pairs, ranks_within, run_starts
from crescout.base.intervals import Intervals
from crescout.base.jit import kernel
from crescout.base.records import require, stored
from crescout.base.sequences import Sequences, SequenceSource
from crescout.base.tiles import Grid, Tile, map_tiles
from crescout.base.workers import Workers
from crescout.features.composition import simple_repeats

ANCHOR_LENGTH = 32
ANCHORS = 16
#: Sequences that share this many anchors overlap; fewer may be one short repeat.
MIN_SHARED_ANCHORS = 3
#: Only the first hits of an anchor count, so that a common repeat cannot fill the memory.
_MAX_HITS = 50
#: Anchors agree on a place if they put the sequence's start this close, which allows for indels.
_SLACK = 50
_SIGNATURE_BASES = 512
_CHROMOSOMES_PER_BATCH = 1 << 14
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
#: A hash keeps 48 of an anchor's 64 bits: enough to find it, too few to spell it.
_DROPPED_BITS = 16
_HASH_BITS = 64 - _DROPPED_BITS


@stored("fingerprints")
@dataclass(frozen=True, eq=False)
class Fingerprints:
    """Hashes of 32-mers (anchors) spread evenly along each sequence, on both strands."""

    lengths: Ints
    #: Sequences by strands by anchors; 0 where the anchor is unknown or a simple repeat.
    hashes: Hashes

    def __post_init__(self) -> None:
        require(self.hashes.shape == (len(self.lengths), 2, ANCHORS), "fingerprints do not fit")
        require(not (self.hashes >> _HASH_BITS).any(), "a fingerprint is out of range")
        require(self.lengths.ndim == 1 and (self.lengths >= 0).all(), "a length is negative")

    def __len__(self) -> int:
        return len(self.lengths)


@dataclass(frozen=True)
class Copies:
    """Places that share anchors with fingerprinted sequences."""

    #: Which sequence, where all of it would lie, and how many of its anchors were found there.
    sequence: Ints
    places: Intervals
    votes: Ints


def _anchor_offsets(lengths: Ints) -> Ints:
    return np.maximum(lengths - ANCHOR_LENGTH, 0)[:, None] * np.arange(ANCHORS) // (ANCHORS - 1)


def fingerprint(sequences: Sequences) -> Fingerprints:
    """Return the fingerprints of sequences. One shorter than 32 bases has no anchors."""
    codes, places = sequences.spaced(ANCHOR_LENGTH)
    starts = (places[:, None] + _anchor_offsets(sequences.lengths)).ravel()
    kmers = sliding_window_view(codes, ANCHOR_LENGTH)[starts]
    repeated = sliding_window_view(simple_repeats(codes), ANCHOR_LENGTH)[starts]
    usable = (kmers != dna.UNKNOWN).all(axis=1) & (repeated.sum(axis=1) < ANCHOR_LENGTH * 3 // 4)
    strands = [_hash_kmers(kmers & 3), _hash_kmers(3 - (kmers[:, ::-1] & 3))]
    hashes = np.stack([(strand * usable).reshape(-1, ANCHORS) for strand in strands], axis=1)
    return Fingerprints(sequences.lengths, hashes)


def _hash_kmers(kmers: Bytes) -> Hashes:
    packed = kmers[:, 0::4] << 6 | kmers[:, 1::4] << 4 | kmers[:, 2::4] << 2 | kmers[:, 3::4]
    numbers = np.ascontiguousarray(packed).view(">u8").ravel().astype(np.uint64)
    return numbers * _MULTIPLIER >> np.uint64(_DROPPED_BITS)


def find_copies(
    prints: Fingerprints, source: SequenceSource, targets: Intervals, workers: Workers
) -> Copies:
    """Return every place in the targets at which anchors of a sequence are found."""
    wanted = np.sort(prints.hashes[prints.hashes > 0])
    hashes, loci = _search(wanted, source, targets[targets.lengths >= ANCHOR_LENGTH], workers)
    hit, match = equal_pairs(hashes, prints.hashes.ravel())
    sequence, is_reverse, anchor = np.unravel_index(match, prints.hashes.shape)
    lengths = prints.lengths[sequence]
    offset = _anchor_offsets(prints.lengths)[sequence, anchor]
    found = Intervals(loci[hit], loci[hit] + ANCHOR_LENGTH)
    before = np.where(is_reverse, lengths - ANCHOR_LENGTH - offset, offset)

    # Anchors of one strand of a sequence vote together if they agree on where it starts.
    strand_id = 2 * sequence + is_reverse
    origin = found.lo - before
    order = np.lexsort((origin, strand_id))
    is_new = (np.diff(strand_id[order], prepend=-1) != 0) | (
        np.diff(origin[order], prepend=0) > _SLACK
    )
    leaders = order[is_new]
    votes = np.diff(np.flatnonzero(is_new), append=len(order))
    after = lengths - ANCHOR_LENGTH - before
    places = found.extended(before, after)[leaders].clipped(source.lengths)
    return Copies(sequence[leaders], places, votes)


def _search(
    wanted: Hashes, source: SequenceSource, targets: Intervals, workers: Workers
) -> tuple[Hashes, Ints]:
    """Return the hash and locus of each 32-mer of the targets that is among the sorted `wanted`."""
    bits = min(max(len(wanted).bit_length() + 7, 16), 27)
    sieve = np.zeros(1 << bits, np.uint8)
    sieve[wanted >> np.uint64(_HASH_BITS - bits)] = 1
    ended = np.append(wanted, np.uint64(0))

    def search(tile: Tile) -> tuple[Ints, Ints]:
        hashes = np.empty(len(tile.codes), np.uint64)
        starts = np.empty(len(tile.codes), np.int64)
        count = _sieve_kmers(
            codes=tile.codes, sieve=sieve, shift=np.uint64(64 - bits), hashes=hashes, starts=starts
        )
        anchors = np.searchsorted(wanted, hashes[:count])
        found = np.flatnonzero((ended[anchors] == hashes[:count]) & (anchors < len(wanted)))
        return anchors[found], tile.loci(starts[found])

    hits = np.zeros(len(wanted), np.int64)
    hashes = [wanted[:0]]
    loci = [targets.lo[:0]]
    searched = targets if len(wanted) else Intervals.none()
    for anchors, places in map_tiles(
        search, source, searched, Grid(ANCHOR_LENGTH), workers, "Locating"
    ):
        is_early = hits[anchors] + ranks_within(anchors) < _MAX_HITS
        np.add.at(hits, anchors, 1)
        hashes.append(wanted[anchors[is_early]])
        loci.append(places[is_early])
    return np.concatenate(hashes), np.concatenate(loci)


def best_copies(prints: Fingerprints, copies: Copies) -> tuple[Copies, Ints]:
    """Return the copies with over a third of their sequence's anchors, and each one's best."""
    usable = np.count_nonzero(prints.hashes[:, 0], axis=1)
    kept = np.flatnonzero(3 * copies.votes > usable[copies.sequence])
    kept = kept[np.lexsort((-copies.votes[kept], copies.sequence[kept]))]
    whole = Copies(copies.sequence[kept], copies.places[kept], copies.votes[kept])
    return whole, run_starts(whole.sequence)


def chromosome_signatures(genome: SequenceSource) -> Hashes:
    """Return a hash of each chromosome's length and some of its bases, whatever its name."""
    whole = genome.whole()
    signatures = genome.lengths.astype(np.uint64)
    # Not the middle, where a centromere's gap may be.
    sample = Intervals(whole.lo, whole.lo + whole.lengths * 3 // 2)
    sample = sample.resized(_SIGNATURE_BASES, genome.lengths)
    for first in range(0, len(genome), _CHROMOSOMES_PER_BATCH):
        part = slice(first, first + _CHROMOSOMES_PER_BATCH)
        sequences = genome.fetch(sample[part], names=())
        _mix_sequences(sequences.codes, sequences.offsets, signatures[part])
    return signatures


@kernel
def _sieve_kmers(codes: Bytes, sieve: Bytes, shift: np.uint64, hashes: Hashes, starts: Ints) -> int:
    """Write the hash and start of each 32-mer that passes the sieve, and return their count."""
    kmer = count = np.uint64(0)
    first_known = ANCHOR_LENGTH - 1
    for i in range(len(codes)):
        kmer = kmer * np.uint64(4) + np.uint64(codes[i] & 3)
        if codes[i] == dna.UNKNOWN:
            first_known = i + ANCHOR_LENGTH
        mixed = kmer * _MULTIPLIER
        if sieve[mixed >> shift] and i >= first_known:
            hashes[count] = mixed >> np.uint64(_DROPPED_BITS)
            starts[count] = i + 1 - ANCHOR_LENGTH
            count += np.uint64(1)
    return int(count)


@kernel
def _mix_sequences(codes: Bytes, offsets: Ints, hashes: Hashes) -> None:
    for sequence in range(len(hashes)):
        for i in range(offsets[sequence], offsets[sequence + 1]):
            hashes[sequence] = hashes[sequence] * _MULTIPLIER + np.uint64(codes[i])
