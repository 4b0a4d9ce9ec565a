"""Transcription units of a bacterium, and their promoters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crescout.base.arrays import Ints
from crescout.base.dna import UNKNOWN
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences, SequenceSource
from crescout.genes.names import NameIndex
from crescout.regulons.settings import PROMOTER_LENGTH


@dataclass(frozen=True)
class Units:
    """Named units, each with its genes in the order in which they are transcribed."""

    genome: SequenceSource
    names: list[str]
    genes: list[list[str]]
    #: Other names of a unit's genes, such as locus tags, with the unit's number.
    aliases: list[tuple[str, int]]
    chrom: Ints
    #: Where the first gene begins: its start on the plus strand, its end on the minus one.
    edges: Ints
    strands: Ints
    #: Of all the genes, or else of the units.
    spans: Intervals
    is_circular: bool = True

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def index(self) -> NameIndex:
        """Finds a unit by its own name, or by one of its genes."""
        of_genes = ((gene, unit) for unit, genes in enumerate(self.genes) for gene in genes)
        return NameIndex(
            ((name, unit) for unit, name in enumerate(self.names)), of_genes, self.aliases
        )

    @cached_property
    def promoter_positions(self) -> Ints:
        """By unit, where each base of its promoter lies; -1 off a linear end."""
        lengths = self.genome.lengths[self.chrom, None]
        strands = self.strands[:, None]
        first_bases = np.where(self.strands < 0, self.edges - 1, self.edges)
        positions = first_bases[:, None] + strands * np.arange(-PROMOTER_LENGTH, 0)
        is_inside = self.is_circular | ((positions >= 0) & (positions < lengths))
        return np.where(is_inside, positions % lengths, -1)

    @cached_property
    def promoters(self) -> Sequences:
        """The bases before each unit, on its own strand."""
        positions = self.promoter_positions
        codes = np.empty(positions.shape, np.uint8)
        for chrom in np.unique(self.chrom):
            whole = self.genome.fetch(self.genome.whole()[chrom : chrom + 1], ()).codes
            codes[self.chrom == chrom] = np.append(whole, UNKNOWN)[positions[self.chrom == chrom]]
        codes = np.where((self.strands[:, None] < 0) & (codes < UNKNOWN), 3 - codes, codes)
        return Sequences(
            self.names, np.full(len(self), PROMOTER_LENGTH), codes.astype(np.uint8).ravel()
        )

    @property
    def room(self) -> Ints:
        """How many bases of each promoter lie in no gene."""
        positions = self.promoter_positions.ravel()
        starts = np.maximum(positions, 0)
        bases = Intervals.of(self.chrom.repeat(PROMOTER_LENGTH), starts, starts + 1)
        is_free = (positions >= 0) & ~bases.overlaps(self.spans)
        return is_free.reshape(len(self), -1).sum(axis=1)

    @property
    def promoter_places(self) -> Intervals:
        """Where the promoters lie, as far as they do not cross the origin."""
        edges = Intervals.of(self.chrom, self.edges, self.edges)
        before = np.where(self.strands > 0, PROMOTER_LENGTH, 0)
        after = np.where(self.strands < 0, PROMOTER_LENGTH, 0)
        return edges.extended(before, after).clipped(self.genome.lengths)
