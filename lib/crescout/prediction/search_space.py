"""The part of a genome that is searched."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crescout.base.arrays import Hashes
from crescout.base.errors import CrescoutError, quoted
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.base.tiles import Grid
from crescout.features.fingerprints import chromosome_signatures
from crescout.formats.chromosomes import match_names


@dataclass(frozen=True)
class SearchSpace:
    """A genome and sorted, disjoint stretches of it. Only windows wholly inside one are scored."""

    genome: SequenceSource
    stretches: Intervals
    excluded: Intervals

    @classmethod
    def of(
        cls,
        genome: SequenceSource,
        chromosomes: Sequence[str] = (),
        regions: Intervals | None = None,
        excluded: Intervals | None = None,
    ) -> SearchSpace:
        """Search the regions (or everything) on the chromosomes (or all), but not the excluded."""
        stretches = genome.whole() if regions is None else regions.merged()
        chromosomes = [chromosomes] if isinstance(chromosomes, str) else chromosomes
        if chromosomes:
            numbers = match_names("--chromosomes", chromosomes, genome.names)
            if (numbers < 0).any():
                known = ", ".join(map(quoted, genome.names[:3]))
                name = quoted(chromosomes[int(numbers.argmin())])
                raise CrescoutError(
                    f"the genome has no chromosome {name}; it has names like {known}"
                )
            stretches = stretches[np.isin(stretches.chrom, numbers)]
        if excluded:
            stretches, _ = stretches.without(excluded)
        return cls(genome, stretches, excluded or Intervals.none())

    @cached_property
    def signatures(self) -> Hashes:
        return chromosome_signatures(self.genome)

    def lies_on(self, signatures: Hashes) -> bool:
        """Return whether most of it is on these chromosomes. Two assemblies may share a few."""
        is_on = np.isin(self.signatures, signatures)[self.stretches.chrom]
        return bool(2 * self.stretches.lengths[is_on].sum() > self.stretches.lengths.sum())

    def targets(self, grid: Grid) -> Intervals:
        """Return the stretches that hold a window.

        Windows start at multiples of the step from the chromosome's start, so a window's place and
        score do not depend on what else is searched.
        """
        aligned = grid.aligned(self.stretches)
        targets = aligned[aligned.lengths >= grid.window]
        if not len(targets):
            raise CrescoutError(
                f"nothing to scan is as long as the window of {grid.window:,} bases; "
                "use score-sequences for short sequences"
            )
        return targets
