"""Setting variants against a genome: where they lie, and whether their alleles are its own."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from crescout.base import dna
from crescout.base.arrays import Bools, Ints
from crescout.base.errors import InputError, quoted
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences, SequenceSource
from crescout.formats import chromosomes
from crescout.formats.variants import Variants

log = logging.getLogger(__name__)

#: PLINK and the GWAS Catalog number the human sex chromosomes.
_NUMBERED = {"23": "X", "24": "Y"}


class _AlleleMatches(NamedTuple):
    """Per allele: its place, whether the genome has it there, and whether the genome has an N."""

    places: Intervals
    fits: Bools
    is_unknown: Bools


def oriented(variants: Variants, genome: SequenceSource) -> Variants:
    """Return the variants with the genome's allele as REF, where their file left that open."""
    rows = variants.rows
    if all(row.is_oriented for row in rows):
        return variants
    chrom = _chromosomes(variants, genome)
    starts = np.array([row.start for row in rows])
    first_fits = _compared(genome, chrom, starts, [row.ref for row in rows]).fits
    second_fits = _compared(genome, chrom, starts, [row.alt for row in rows]).fits
    is_open = np.array([not row.is_oriented and row.is_spelled_out for row in rows])
    if unclear := np.count_nonzero(is_open & first_fits & second_fits):
        message = "%s: both alleles of %d indels fit the genome; taking the second (A2) as REF"
        log.warning(message, variants.path, unclear)
    is_swapped = (is_open & second_fits & ~first_fits).tolist()
    swapped = (
        row._replace(ref=row.alt, alt=row.ref) if swap else row
        for row, swap in zip(rows, is_swapped, strict=True)
    )
    return replace(variants, rows=[row._replace(is_oriented=True) for row in swapped])


def checked_places(
    variants: Variants, genome: SequenceSource, skip_mismatches: bool
) -> tuple[Intervals, Bools]:
    """Return where each REF lies, and which variants can be scored."""
    path = variants.path
    rows = variants.rows
    chrom = _chromosomes(variants, genome)
    starts = np.array([row.start for row in rows], np.int64)
    places, fits, is_unknown = _compared(genome, chrom, starts, [row.ref for row in rows])
    is_on_genome = chrom >= 0
    is_spelled_out = np.array([row.is_spelled_out for row in rows], np.bool_)
    is_compared = is_on_genome & is_spelled_out
    is_unknown |= starts < 0  # a position of 0 stands for a telomere
    wrong = np.flatnonzero(is_compared & ~fits & ~is_unknown)
    if len(wrong) and not skip_mismatches:
        row = rows[wrong[0]]
        real = genome.fetch(places[wrong[:1]].clipped(genome.lengths)).codes
        raise InputError(
            path,
            f"REF at {quoted(row.place)} is {quoted(row.ref)}, but the genome has "
            f"{quoted(dna.decode(real)) if len(real) else 'ended'} ({len(wrong)} of {len(rows)} "
            "differ); use the same assembly and positions from 1, or add --skip-mismatches",
            row.line,
        )
    for count, reason in (
        (np.count_nonzero(~is_on_genome), "are on chromosomes that the genome lacks"),
        (len(wrong), "have a REF that differs from the genome"),
        (np.count_nonzero(is_on_genome & ~is_spelled_out), "have an allele that is not bases"),
        (
            np.count_nonzero(is_compared & ~fits & is_unknown),
            "lie where the genome has no sure base",
        ),
    ):
        if count:
            log.warning(
                "%s: %d of %d variants %s, and get no score", path, count, len(rows), reason
            )
    return places, is_compared & fits


def _chromosomes(variants: Variants, genome: SequenceSource) -> Ints:
    names = chromosomes.Names(dict.fromkeys(row.chromosome for row in variants.rows), _NUMBERED)
    numbers = chromosomes.match_names(variants.path, names, genome.names)
    if names and numbers.max() < 0:
        raise chromosomes.no_match(variants.path, names, genome.names, "the genome")
    number_of = dict(zip(names, numbers.tolist(), strict=True))
    return np.array([number_of[row.chromosome] for row in variants.rows], np.int64)


def _compared(
    genome: SequenceSource, chrom: Ints, starts: Ints, texts: Sequence[str]
) -> _AlleleMatches:
    """Compare the text of each allele with the genome at its start."""
    alleles = Sequences.from_strings(
        text if not text.strip("ACGTNacgtn") else "N" for text in texts
    )
    firsts = np.clip(starts, 0, genome.lengths[chrom])
    places = Intervals.of(np.maximum(chrom, 0), firsts, firsts + alleles.lengths)
    fits = (chrom >= 0) & (starts >= 0) & (places.end <= genome.lengths[chrom])
    owner = np.repeat(np.flatnonzero(fits), alleles.lengths[fits])
    bases = genome.fetch(places[fits], ()).codes
    is_unknown = np.zeros(len(fits), np.bool_)
    is_unknown[owner[bases == dna.UNKNOWN]] = True
    fits[owner[bases != alleles[fits].codes]] = False
    return _AlleleMatches(places, fits, is_unknown)
