"""Joining genes into transcription units."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from crescout.base.errors import InputError, quoted, require_range
from crescout.base.intervals import Intervals
from crescout.base.names import named_apart
from crescout.base.sequences import SequenceSource
from crescout.formats import chromosomes
from crescout.formats.annotation import Annotation
from crescout.formats.regulons import Operons
from crescout.genes.names import NameIndex
from crescout.regulons.settings import OPERON_GAP
from crescout.regulons.units import Units

log = logging.getLogger(__name__)


def make_units(
    genome: SequenceSource,
    rows: Annotation,
    operons: Operons | None = None,
    annotation: Annotation | None = None,
    *,
    gap: int = OPERON_GAP,
    is_circular: bool = True,
) -> Units:
    """Return the units of stranded `rows`.

    With `operons`, the rows are genes. Without, BED rows are units, whose genes an `annotation` can
    name, and the genes of any other format are joined where they follow each other within `gap`.
    """
    require_range("--operon-gap", gap, -1, 10_000)
    genes = _Genes(rows, genome)
    if operons:
        members = genes.in_operons(operons)
    elif rows.source.is_gff and gap >= 0:
        members = genes.in_runs(gap)
        log.info(
            "Joined %d genes into %d units by distance; --operons is surer",
            len(genes.names),
            len(members),
        )
    else:
        members = [(name, [gene]) for gene, name in enumerate(genes.names)]
    ordered = [genes.in_order(own, is_circular) for _, own in members]
    first = np.array([own[0] for own in ordered])
    names = named_apart(
        [
            name or "-".join(genes.names[g] for g in own)
            for (name, _), own in zip(members, ordered, strict=True)
        ]
    )
    named = genes
    if annotation:
        named = _Genes(annotation, genome)
        unit_of = {gene: unit for unit, own in enumerate(ordered) for gene in own}
        ordered = [[] for _ in ordered]
        for row, gene in zip(*genes.spans.overlap_pairs(named.middles), strict=True):
            ordered[unit_of[row]] += [gene] * int(genes.strands[row] == named.strands[gene])
        ordered = [named.in_order(own, is_circular) for own in ordered]
    unit_of = {gene: unit for unit, own in enumerate(ordered) for gene in own}
    return Units(
        genome,
        names,
        [[named.names[gene] for gene in own] for own in ordered],
        [(name, unit_of[gene]) for name, gene in named.aliases if gene in unit_of],
        genes.spans.chrom[first],
        np.where(genes.strands > 0, genes.spans.start, genes.spans.end)[first],
        genes.strands[first],
        named.spans,
        is_circular,
    )


class _Genes:
    """The stranded rows of an annotation that lie on the genome."""

    def __init__(self, annotation: Annotation, genome: SequenceSource) -> None:
        source, spans = annotation.source, annotation.genes.spans
        source.on_genome(genome)  # refuses another assembly, and says what it leaves out
        chrom = chromosomes.match_names(source.path, source.chromosomes, genome.names)[spans.chrom]
        if (lacking := np.count_nonzero(annotation.genes.strands == 0)) == len(spans):
            raise InputError(
                source.path, "gives no strands, so no promoters; give BED6, GFF3 or GTF"
            )
        if lacking:
            log.warning("%s: left out %d rows without a strand", source.path, lacking)
        kept = np.flatnonzero((chrom >= 0) & (annotation.genes.strands != 0))
        if not len(kept):
            raise InputError(source.path, "has no gene with a strand on this genome's chromosomes")
        number = {row: gene for gene, row in enumerate(kept.tolist())}
        self.spans = Intervals.of(chrom[kept], spans.start[kept], spans.end[kept])
        self.strands, self._lengths = annotation.genes.strands[kept], genome.lengths
        self.names: list[str] = annotation.names.gather(kept).to_list()
        self.aliases = [
            (name, number[row]) for name, row in annotation.other_names() if row in number
        ]

    @property
    def middles(self) -> Intervals:
        centres = (self.spans.lo + self.spans.hi) // 2
        return Intervals(centres, centres + 1)

    def in_runs(self, gap: int) -> list[tuple[str, list[int]]]:
        order = np.argsort(self.spans.lo, kind="stable")
        is_apart = self.spans.lo[order][1:] - np.maximum.accumulate(self.spans.hi[order])[:-1] > gap
        breaks = 1 + np.flatnonzero(is_apart | (np.diff(self.strands[order]) != 0))
        return [("", own.tolist()) for own in np.split(order, breaks)]

    def in_operons(self, operons: Operons) -> list[tuple[str, list[int]]]:
        """A gene goes to the first operon that lists it. One in none is a unit of its own."""
        index = NameIndex(((name, gene) for gene, name in enumerate(self.names)), self.aliases)
        pairs = [(operon, gene) for operon, genes in operons.rows for gene in genes]

        def n_known(column: int) -> int:
            return sum(index.find(name) is not None for name in {own[column] for own in pairs})

        if not operons.is_titled and n_known(0) > n_known(1):
            pairs = [(operon, gene) for gene, operon in pairs]
        if not index.find_all([gene for _, gene in pairs], "operons' genes", "--units lacks"):
            problem = (
                f"names genes like {quoted(pairs[0][1])}, and --units like {quoted(self.names[0])}"
            )
            raise InputError(operons.path, f"{problem}; use one kind of name")
        operon_of = {index.find(gene): operon for operon, gene in reversed(pairs)}
        members = defaultdict(list)
        for gene, place in enumerate(
            zip(self.spans.chrom.tolist(), self.strands.tolist(), strict=True)
        ):
            members[
                operon_of.get(gene, self.names[gene]), gene in operon_of or -gene - 1, place
            ].append(gene)
        return [(name, own) for (name, *_), own in members.items()]

    def in_order(self, genes: Sequence[int], is_circular: bool) -> list[int]:
        """On a circle, a unit begins after the widest gap between its genes."""
        order = sorted(genes, key=lambda gene: self.spans.lo[gene])
        if len(order) < 2:
            return order
        spans = self.spans[np.array(order)]
        gaps = (spans.lo - np.roll(spans.lo, 1)) % self._lengths[spans.chrom]
        first = int(gaps.argmax()) * is_circular
        return (order[first:] + order[:first])[:: int(self.strands[order[0]])]
