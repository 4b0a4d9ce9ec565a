"""What changing some bases does to a score."""

import logging
from dataclasses import dataclass

import numpy as np

from crescout.analyses.sampling import sample_windows
from crescout.analyses.scoring import score_sequences
from crescout.base import dna
from crescout.base.arrays import Bools, Floats, Ints, expand_ranges, offsets_of, run_slices
from crescout.base.errors import CrescoutError, InputError, quoted
from crescout.base.intervals import Intervals
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences, SequenceSource
from crescout.base.tracks import laid_out
from crescout.formats import chromosomes
from crescout.formats.variants import Variants
from crescout.models.scan import Scanner, require_windows
from crescout.models.settings import DEFAULT_SEED

log = logging.getLogger(__name__)

#: Every change is scored in the whole sequence, so time grows with the square of its length.
MAX_MUTATED_LENGTH = 20_000
_RANDOM_CHANGES, _RANDOM_BASES = 10_000, 15_000_000
_BATCH_BASES = 1 << 20


@dataclass(frozen=True)
class Effects:
    """Per change: the score before and after, NaN if it has none."""

    before: Floats
    after: Floats
    #: How many of 100 other single-base changes move the score less, up or down.
    percentiles: Floats


def score_variants(
    scanner: Scanner,
    genome: SequenceSource,
    variants: Variants,
    *,
    skip_mismatches: bool = False,
    seed: int = DEFAULT_SEED,
) -> Effects:
    """Score the window that is centred on each allele, beside random changes to the genome."""
    require_windows(scanner.scorer, genome)
    places, is_scored = _checked_places(genome, variants, skip_mismatches)
    rows = [variants.rows[index] for index in np.flatnonzero(is_scored)]
    refs, alts = [row.ref.upper() for row in rows], [row.alt.upper() for row in rows]
    # Bases that both alleles share are flank, so that each way to write a change scores alike.
    lead, tail = np.array([*map(_shared_ends, refs, alts)], np.int64).reshape(-1, 2).T
    changed = Intervals(places.lo[is_scored] + lead, places.hi[is_scored] - tail)
    alleles = Sequences.from_strings(
        alt[first : len(alt) - last] for alt, first, last in zip(alts, lead, tail, strict=True)
    )
    before, after = np.full((2, len(places)), np.nan)
    before[is_scored], after[is_scored] = _both_scores(scanner, genome, changed, alleles)
    return Effects(
        before, after, _percentiles(after - before, _random_effects(scanner, genome, seed))
    )


def _shared_ends(ref: str, alt: str) -> tuple[int, int]:
    lead = tail = 0
    shorter = min(len(ref), len(alt))
    while tail < shorter and ref[-1 - tail] == alt[-1 - tail]:
        tail += 1
    while lead + tail < shorter and ref[lead] == alt[lead]:
        lead += 1
    return lead, tail


def _checked_places(
    genome: SequenceSource, variants: Variants, skip_mismatches: bool
) -> tuple[Intervals, Bools]:
    """Return where each REF lies, and which variants can be scored."""
    path, rows = variants.path, variants.rows
    names = list(dict.fromkeys(row.chromosome for row in rows))
    numbers = dict(zip(names, chromosomes.match_names(path, names, genome.names), strict=True))
    if names and max(numbers.values()) < 0:
        raise chromosomes.no_match(path, names, genome.names, "the genome")
    chrom = np.array([numbers[row.chromosome] for row in rows], np.int64)
    refs = Sequences.from_strings(row.ref for row in rows)
    starts = np.minimum([row.start for row in rows], genome.lengths[chrom])
    places = Intervals.of(np.maximum(chrom, 0), starts, starts + refs.lengths)
    is_right = (chrom >= 0) & (places.end <= genome.lengths[chrom])
    owner = np.repeat(np.flatnonzero(is_right), refs.lengths[is_right])
    is_right[owner[genome.fetch(places[is_right], ()).codes != refs[is_right].codes]] = False
    wrong = np.flatnonzero(~is_right & (chrom >= 0))
    if len(wrong) and not skip_mismatches:
        row, real = rows[wrong[0]], genome.fetch(places[wrong[:1]].clipped(genome.lengths)).codes
        raise InputError(
            path,
            f"REF at {quoted(row.place)} is {quoted(row.ref)}, but the genome has "
            f"{quoted(dna.decode(real)) if len(real) else 'ended'} ({len(wrong)} of {len(rows)} "
            "differ); use the same assembly and positions from 1, or add --skip-mismatches",
            row.line,
        )
    is_spelled_out = np.array([row.is_spelled_out for row in rows], np.bool_)
    for count, reason in (
        (np.count_nonzero(chrom < 0), "are on chromosomes that the genome lacks"),
        (len(wrong), "have a REF that differs from the genome"),
        (np.count_nonzero(is_right & ~is_spelled_out), "have an ALT that is not bases"),
    ):
        if count:
            log.warning(
                "%s: %d of %d variants %s, and get no score", path, count, len(rows), reason
            )
    return places, is_right & is_spelled_out


def _both_scores(
    scanner: Scanner, genome: SequenceSource, places: Intervals, alleles: Sequences
) -> tuple[Floats, Floats]:
    """Return the score of the window centred on each place, as it is and with the allele in it."""
    # Each allele has a row: context, the window and context, with a step from row to row.
    width = scanner.window + 2 * scanner.scorer.context

    def scores(places: Intervals, alleles: Sequences) -> Floats:
        alleles = alleles.fetch(alleles.whole().resized(width, alleles.lengths), ())
        left = (width - alleles.lengths) // 2
        at = np.arange(len(places)) * width + left
        before = Intervals(places.lo, places.lo).extended(left, 0)
        after = Intervals(places.hi, places.hi + width - left - alleles.lengths)
        codes = np.full(len(places) * width, dna.UNKNOWN, np.uint8)
        genome.copy_into(codes, at - before.lengths, before)
        alleles.copy_into(codes, at, alleles.whole())
        genome.copy_into(codes, at + alleles.lengths, after.clipped(genome.lengths))
        around = Intervals(before.lo, places.lo - left + width).clipped(genome.lengths)
        tracks = laid_out(genome.tracks, around, at - before.lengths)
        return scanner.scorer.on_either_strand().score_rows(
            codes.reshape(-1, width), scanner.window, tracks
        )

    def both(batch: slice) -> Floats:
        own = order[batch]
        return np.array(
            [scores(places[own], a) for a in (genome.fetch(places[own], ()), alleles[own])]
        )

    order, result = np.argsort(places.lo), np.empty((2, len(places)))
    batches = run_slices(np.arange(len(places)) * width // _BATCH_BASES)
    with scanner.workers.progress("Scoring", len(places) * width) as advance:
        for batch, part in zip(batches, scanner.workers.map(both, batches), strict=True):
            result[:, order[batch]] = part
            advance(part.shape[1] * width)
    return result[0], result[1]


def _random_effects(scanner: Scanner, genome: SequenceSource, seed: int) -> Floats:
    rng = random_stream(seed, "changes")
    ones = np.ones(min(_RANDOM_CHANGES, _RANDOM_BASES // scanner.window), np.int64)
    places = sample_windows(genome, genome.whole(), ones, {}, rng, scanner.workers)
    bases = genome.fetch(places, ()).codes
    places, bases = places[bases != dna.UNKNOWN], bases[bases != dna.UNKNOWN]
    others = (bases + rng.integers(1, 4, len(bases), np.uint8)) & 3
    alleles = Sequences([""] * len(places), places.lengths, others)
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
    """Score each sequence, as `score_sequences` does, with each base changed to each other one."""
    if sequences.lengths.max() > MAX_MUTATED_LENGTH:
        longest = quoted(sequences.names[int(sequences.lengths.argmax())])
        raise CrescoutError(f"{longest} is over {MAX_MUTATED_LENGTH:,} bases; mutate a part of it")
    is_known = sequences.codes != dna.UNKNOWN
    columns = *expand_ranges(0 * sequences.lengths, sequences.lengths), sequences.codes
    owner, offset, ref = (column[is_known].astype(np.int64).repeat(3) for column in columns)
    alt = np.resize(np.arange(3), len(ref))
    alt += alt >= ref
    after = np.empty(len(ref))
    for batch in run_slices(offsets_of(sequences.lengths[owner])[:-1] // (32 * _BATCH_BASES)):
        copies = sequences.fetch(sequences.whole()[owner[batch]], ())
        copies.codes[copies.offsets[:-1] + offset[batch]] = alt[batch]
        after[batch] = score_sequences(scanner, copies).scores
    before = score_sequences(scanner, sequences).scores[owner]
    effects = Effects(before, after, _percentiles(after - before, after - before))
    return Mutagenesis(owner, offset, ref, alt, effects)
