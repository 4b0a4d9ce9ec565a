"""Making negatives of each kind for a set of positives."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from crescout.base.arrays import Floats, Ints, offsets_of
from crescout.base.errors import CrescoutError, UsageError, require_range
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences, SequenceSource, numbered
from crescout.base.workers import Workers
from crescout.examples.examples import Examples
from crescout.examples.markov import MarkovChain
from crescout.examples.sampling import sample_windows
from crescout.examples.shuffling import shuffle_dinucleotides
from crescout.features.composition import code_counts, gc_share, masked_runs, masked_share
from crescout.model.settings import MARKOV_ORDER

log = logging.getLogger(__name__)

#: Kinds that are fitted to the positives, and so must be made anew inside each fold.
DERIVED_KINDS = ("markov", "shuffle")
#: Negatives are held in memory.
MAX_COUNT = 10**7
MAX_BASES = 4 * 10**9


def repeats_of(genome: SequenceSource | None, workers: Workers) -> Intervals:
    """Return what a genome marks as repeats, for negatives to avoid."""
    if not genome or not (repeats := masked_runs(genome, workers)):
        raise UsageError("--outside-repeats needs a --genome that has its repeats in lower case")
    return repeats


@dataclass(frozen=True)
class NegativeMaker:
    """Makes negatives, never from the `avoided` parts of the genome."""

    genome: SequenceSource | None = None
    #: Every copy of a positive, and the excluded regions.
    avoided: Intervals = field(default_factory=Intervals.none)
    coding: Intervals | None = None
    markov_order: int = MARKOV_ORDER
    workers: Workers = field(default_factory=Workers)

    def make(
        self,
        kind: str,
        like: Examples,
        count: int,
        rng: np.random.Generator,
        match: Collection[str] = (),
    ) -> Examples:
        """Make `count` negatives, each as long as one of `like`; fewer if the genome runs out.

        Genomic ones also `match` their positive in the named traits of `sampling.BIN_WIDTH`.
        """
        require_range("--count", count, 1, MAX_COUNT)
        if count * like.sequences.lengths.mean() > MAX_BASES:
            raise UsageError(f"{count:,} negatives would exceed {MAX_BASES:,} bases; ask for fewer")
        rounds = np.tile(np.arange(len(like)), (-(-count // len(like)), 1))
        templates = rng.permuted(rounds, axis=1).ravel()[:count]
        lengths = like.sequences.lengths[templates]
        if kind == "shuffle":
            return Examples.unplaced(kind, shuffle_dinucleotides(like.sequences[templates], rng))
        if kind == "markov":
            return self._markov(kind, like.sequences, like.sequences.whole(), lengths, rng)
        if self.genome is None:
            raise UsageError(f"{kind} negatives need --genome")
        allowed, _ = self.genome.whole().without(self.avoided)
        if kind == "markov-genome":
            return self._markov(kind, self.genome, allowed, lengths, rng)
        if kind == "coding":
            made = Examples.unplaced(kind, self._coding(self.genome, lengths, rng))
        else:
            match = {*match, "GC content"} if kind == "genomic-gc" else match
            traits = {
                name: self._trait(name, like, self.genome)[templates] for name in sorted(match)
            }
            places = sample_windows(
                self.genome, allowed, lengths=lengths, traits=traits, rng=rng, workers=self.workers
            )
            made = Examples.placed(kind, self.genome, places)
        if not len(made):
            raise CrescoutError(
                f"the genome has no room for {kind} negatives of {lengths.min():,} bases outside "
                "the positives, gaps and excluded regions; give more sequence, or a shorter window"
            )
        if len(made) < count:
            log.warning(
                "the genome has room for only %d of %d %s negatives", len(made), count, kind
            )
        return made

    def _markov(
        self,
        kind: str,
        source: SequenceSource,
        targets: Intervals,
        lengths: Ints,
        rng: np.random.Generator,
    ) -> Examples:
        chain = MarkovChain.fit(source, targets, self.markov_order, self.workers)
        return Examples.unplaced(kind, chain.sample(lengths, rng, kind))

    def _trait(self, name: str, like: Examples, genome: SequenceSource) -> Floats:
        """Return each positive's GC content or repeat share, for its negatives to match."""
        if name == "GC content":
            return gc_share(code_counts(like.sequences, like.sequences.whole(), self.workers))
        if not like.is_placed.any():
            raise CrescoutError("repeats cannot be matched: no positive was found in the genome")
        # A positive that is not in this genome borrows the share of one that is.
        shares = masked_share(genome, like.known_places, self.workers)
        all_shares = np.resize(shares, len(like))
        all_shares[like.is_placed] = shares
        return all_shares

    def _coding(self, genome: SequenceSource, lengths: Ints, rng: np.random.Generator) -> Sequences:
        """Join the coding sequence, cut it into fragments, and choose some."""
        if self.coding is None or not len(self.coding):
            raise UsageError("coding negatives need --annotation with CDS: GFF3, GTF or BED12")
        exons, _ = self.coding.merged().without(self.avoided)
        room = int(exons.lengths.sum())
        lengths = lengths[np.cumsum(lengths) <= room]
        spare = np.sort(rng.integers(room - lengths.sum() + 1, size=len(lengths)))
        order = rng.permutation(len(lengths))
        starts = np.empty_like(lengths)
        starts[order] = offsets_of(lengths[order])[:-1] + spare
        # Fragments and exons are both intervals of the joined sequence; their overlaps are read.
        fragments = Intervals(starts, starts + lengths)
        edges = offsets_of(exons.lengths)
        fragment, exon = fragments.overlap_pairs(Intervals(edges[:-1], edges[1:]))
        shift = exons.lo[exon] - edges[exon]
        parts = Intervals(
            np.maximum(fragments.lo[fragment], edges[exon]) + shift,
            np.minimum(fragments.hi[fragment], edges[exon + 1]) + shift,
        )
        return Sequences(numbered("coding", len(lengths)), lengths, genome.fetch(parts, ()).codes)
