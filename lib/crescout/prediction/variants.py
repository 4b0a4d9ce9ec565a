"""What changing some bases does to a score."""

from dataclasses import dataclass

import numpy as np

from crescout.base import dna
from crescout.base.arrays import Floats, Ints, expand_ranges, offsets_of, run_slices
from crescout.base.errors import CrescoutError, quoted
from crescout.base.intervals import Intervals
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences, SequenceSource
from crescout.base.tracks import laid_out
from crescout.examples.sampling import sample_windows
from crescout.formats.variants import Variants
from crescout.model.scan import Scanner, require_windows
from crescout.model.scorer import WholeScorer
from crescout.model.scoring import score_sequences
from crescout.model.settings import DEFAULT_SEED
from crescout.prediction.variant_places import checked_places, oriented

MAX_MUTATED_LENGTH = 20_000
#: The most random changes to compare a variant with, and the most bases to score for them.
_RANDOM_CHANGES = 10_000
_RANDOM_BASES = 15_000_000
_BATCH_BASES = 1 << 20
#: An allele longer than this share of the window is scored by its best window, not its middle one.
_LONG_ALLELE = 0.25
#: A change of this many bases is compared with random ones of its own size, and so many of them.
_LARGE_CHANGE = 10
_MIN_LARGE_CHANGES = 20
_MAX_LARGE_CHANGES = 500


@dataclass(frozen=True)
class Effects:
    """Per change: the score before and after, NaN if it has none."""

    before: Floats
    after: Floats
    #: How many of 100 other changes of like size move the score less, up or down.
    percentiles: Floats


def score_variants(
    scanner: Scanner,
    genome: SequenceSource,
    variants: Variants,
    *,
    skip_mismatches: bool = False,
    seed: int = DEFAULT_SEED,
) -> Effects:
    """Score the window that is centred on each allele, beside random changes to the genome.

    A long allele, such as the REF of a deletion, scores as the best window that is centred in it.
    """
    require_windows(scanner.scorer, genome)
    variants = oriented(variants, genome)
    places, is_scored = checked_places(variants, genome, skip_mismatches)
    rows = [variants.rows[index] for index in np.flatnonzero(is_scored)]
    refs = [row.ref.upper() for row in rows]
    alts = [row.alt.upper() for row in rows]
    # Bases that both alleles share are flank, so that each way to write a change scores alike.
    lead, tail = np.array([*map(_shared_ends, refs, alts, strict=True)], np.int64).reshape(-1, 2).T
    changed = Intervals(places.lo[is_scored] + lead, places.hi[is_scored] - tail)
    alleles = Sequences.from_strings(
        alt[first : len(alt) - last] for alt, first, last in zip(alts, lead, tail, strict=True)
    )
    before, after = np.full((2, len(places)), np.nan)
    before[is_scored], after[is_scored] = _both_scores(scanner, genome, changed, alleles)
    percentiles = np.full(len(places), np.nan)
    sizes = _size_classes(np.column_stack([changed.lengths, alleles.lengths]))
    for size in np.unique(sizes, axis=0):
        of_size = np.flatnonzero(is_scored)[(sizes == size).all(axis=1)]
        removed, added = size.tolist()
        others = _random_effects(scanner, genome, removed, added, seed=seed)
        percentiles[of_size] = _percentiles(after[of_size] - before[of_size], others)
    return Effects(before, after, percentiles)


def _size_classes(lengths: Ints) -> Ints:
    """Round each pair of lengths to powers of two. A small change counts as one of a base."""
    rounded = np.where(lengths < _LARGE_CHANGE, 0, 2 ** np.rint(np.log2(np.maximum(lengths, 1))))
    return np.where(rounded.any(axis=1, keepdims=True), rounded, 1).astype(np.int64)


def _shared_ends(ref: str, alt: str) -> tuple[int, int]:
    """Return how many bases two alleles share at their start, and at their end."""
    lead = tail = 0
    shorter = min(len(ref), len(alt))
    while tail < shorter and ref[-1 - tail] == alt[-1 - tail]:
        tail += 1
    while lead + tail < shorter and ref[lead] == alt[lead]:
        lead += 1
    return lead, tail


def _both_scores(
    scanner: Scanner, genome: SequenceSource, places: Intervals, alleles: Sequences
) -> tuple[Floats, Floats]:
    """Return the score of each place, as it is and with the allele in it."""
    before = _allele_scores(scanner, genome, places, genome.fetch(places, ()))
    return before, _allele_scores(scanner, genome, places, alleles)


def _allele_scores(
    scanner: Scanner, genome: SequenceSource, places: Intervals, alleles: Sequences
) -> Floats:
    """Return the score of each place with its allele in it, working in batches."""
    width = scanner.window + 2 * scanner.scorer.context
    is_long = alleles.lengths > _LONG_ALLELE * scanner.window
    batches = []
    # A short allele has one window, so the next can be a whole window further on.
    for is_chosen, step in ((~is_long, width), (is_long, scanner.step)):
        rows = np.flatnonzero(is_chosen)[np.argsort(places.lo[is_chosen])]
        sizes = offsets_of(alleles.lengths[rows] + width)[:-1]
        batches += [(rows[run], step) for run in run_slices(sizes // _BATCH_BASES)]

    def score(batch: tuple[Ints, int]) -> Floats:
        rows, step = batch
        chosen = alleles.fetch(alleles.whole()[rows], ())
        return _best_in_place(scanner, genome, places[rows], chosen, step=step)

    scores = np.empty(len(places))
    with scanner.workers.progress("Scoring", len(places) * width) as advance:
        for (rows, _), part in zip(batches, scanner.workers.map(score, batches), strict=True):
            scores[rows] = part
            advance(len(rows) * width)
    return scores


def _best_in_place(
    scanner: Scanner, genome: SequenceSource, places: Intervals, alleles: Sequences, step: int
) -> Floats:
    """Put each allele in its place. Return the best of the windows at `step` from its middle."""
    context = scanner.scorer.context
    n_windows = 1 + 2 * (alleles.lengths // 2 // step)
    widths = scanner.window + (n_windows - 1) * step + 2 * context
    # The edited stretches lie in one array, with the first window of each at a multiple of `step`.
    origins = -context % step + step * offsets_of(-(-widths // step))
    left = (widths - alleles.lengths) // 2
    at = origins[:-1] + left
    before = Intervals(places.lo, places.lo).extended(left, 0)
    after = Intervals(places.hi, places.hi + widths - left - alleles.lengths).clipped(
        genome.lengths
    )
    codes = np.full(origins[-1], dna.UNKNOWN, np.uint8)
    genome.copy_into(codes, at - before.lengths, before)
    alleles.copy_into(codes, at, alleles.whole())
    genome.copy_into(codes, at + alleles.lengths, after)
    # The allele has the signal of the bases from its place on.
    to_end = Intervals(before.lo, places.lo + alleles.lengths).clipped(genome.lengths)
    tracks = laid_out(
        genome.tracks,
        Intervals.concatenate([to_end, after]),
        np.append(at - before.lengths, at + alleles.lengths),
    )
    scores = scanner.scorer.on_either_strand().score_windows(codes, scanner.window, step, tracks)
    _, windows = expand_ranges((origins[:-1] + context) // step, n_windows)
    return np.maximum.reduceat(scores[windows], offsets_of(n_windows)[:-1])


def _random_effects(
    scanner: Scanner, genome: SequenceSource, removed: int, added: int, *, seed: int
) -> Floats:
    """Return what it does to replace so many bases at random places by so many others."""
    rng = random_stream(seed, "changes")
    count = min(_RANDOM_CHANGES, _RANDOM_BASES // (scanner.window + removed + added))
    if max(removed, added) > 1:
        count = int(np.clip(count, _MIN_LARGE_CHANGES, _MAX_LARGE_CHANGES))
    places = sample_windows(
        genome, genome.whole(), np.ones(count, np.int64), {}, rng, scanner.workers
    )
    bases = genome.fetch(places, ()).codes
    places, bases = places[bases != dna.UNKNOWN], bases[bases != dna.UNKNOWN]
    if max(removed, added) == 1:
        others = (bases + rng.integers(1, 4, len(bases), np.uint8)) & 3
        alleles = Sequences([""] * len(places), places.lengths, others)
    else:
        alleles = genome.fetch(
            places[rng.permutation(len(places))].resized(added, genome.lengths), ()
        )
        places = places.resized(removed, genome.lengths)
    before, after = _both_scores(scanner, genome, places, alleles)
    return after - before


def _percentiles(effects: Floats, others: Floats) -> Floats:
    smaller = np.searchsorted(np.sort(np.abs(others)), np.abs(effects))
    return np.where(np.isnan(effects), np.nan, 100 * smaller / max(len(others), 1))


@dataclass(frozen=True)
class Mutagenesis:
    """Every single-base change of some sequences, and its effect."""

    sequence: Ints
    offset: Ints
    ref: Ints
    alt: Ints
    effects: Effects


def mutate_every_base(scanner: Scanner, sequences: Sequences) -> Mutagenesis:
    """Change each base to each other one, and score the window about it.

    Near an end, that is the sequence's first or last window. A shorter sequence is scored whole.
    """
    if sequences.lengths.max() > MAX_MUTATED_LENGTH:
        longest = quoted(sequences.names[int(sequences.lengths.argmax())])
        raise CrescoutError(f"{longest} is over {MAX_MUTATED_LENGTH:,} bases; mutate a part of it")
    is_known = sequences.codes != dna.UNKNOWN
    columns = *expand_ranges(np.zeros_like(sequences.lengths), sequences.lengths), sequences.codes
    owner, offset, ref = (column[is_known].astype(np.int64) for column in columns)
    window = MAX_MUTATED_LENGTH if isinstance(scanner.scorer, WholeScorer) else scanner.window
    windows = Intervals.of(owner, offset, offset + 1).resized(window, sequences.lengths)
    _, first, window_of_base = np.unique(windows.lo, return_index=True, return_inverse=True)
    before = score_sequences(scanner, sequences, windows[first]).scores[window_of_base]

    base = np.arange(len(ref)).repeat(3)
    owner, offset, ref, before = owner[base], offset[base], ref[base], before[base]
    windows = windows[base]
    # The three other bases: 0, 1 and 2, of which those from `ref` on move up by one.
    alt = np.resize(np.arange(3), len(base))
    alt += alt >= ref
    after = np.empty(len(ref))
    for batch in run_slices(offsets_of(windows.lengths)[:-1] // (32 * _BATCH_BASES)):
        copies = sequences.fetch(windows[batch], ())
        copies.codes[copies.offsets[:-1] + offset[batch] - windows.start[batch]] = alt[batch]
        after[batch] = score_sequences(scanner, copies).scores
    effects = Effects(before, after, _percentiles(after - before, after - before))
    return Mutagenesis(sequence=owner, offset=offset, ref=ref, alt=alt, effects=effects)
