"""The stretch of a genome that belongs to each gene, and the regions that fall in it.

A base belongs to the gene with the nearest start site, up to 1 Mb away. This is the "single nearest
gene" rule of GREAT (McLean et al. 2010).
"""

import logging
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.intervals import Intervals
from crescout.formats.annotation import Annotation
from crescout.formats.regions import Regions

log = logging.getLogger(__name__)

_REACH = 1_000_000


@dataclass(frozen=True)
class Territories:
    """Per gene of an annotation: the bases that it owns, and the regions centred on them."""

    bases: Floats
    regions: Ints


def gene_territories(regions: Regions, annotation: Annotation) -> Territories:
    """Share out the chromosomes that have any region. Regions that overlap count as one."""
    source = annotation.source
    genes = annotation.genes
    places, is_annotated = regions.renumbered(source.chromosomes, str(source.path))
    if lost := np.count_nonzero(~is_annotated):
        message = "%s: left out %d of %d regions, on chromosomes without genes"
        log.warning(message, regions.path, lost, len(regions))
    places = places.widened_points().merged()

    # A gene without a strand has no start site, so its middle stands in.
    unstranded = np.flatnonzero(genes.strands == 0)
    middles = (genes.spans.lo[unstranded] + genes.spans.hi[unstranded]) // 2
    loci, first = np.unique(np.append(genes.start_sites.lo, middles), return_index=True)
    owner = np.append(genes.start_site_genes, unstranded)[first]
    sites = Intervals(loci, loci)

    # A chromosome's length is not known, so it ends with its last gene or region.
    ends = np.zeros(len(source.chromosomes), np.int64)
    for intervals in (genes.spans, places):
        np.maximum.at(ends, intervals.chrom, intervals.end)
    reach = sites.extended(_REACH, _REACH).clipped(ends)
    halfway = (loci[:-1] + loci[1:]) // 2
    is_neighbour = sites.chrom[:-1] == sites.chrom[1:]
    lo, hi = reach.lo.copy(), reach.hi.copy()
    lo[1:] = np.where(is_neighbour, np.maximum(lo[1:], halfway), lo[1:])
    hi[:-1] = np.where(is_neighbour, np.minimum(hi[:-1], halfway), hi[:-1])

    centres = (places.lo + places.hi) // 2
    counts = np.searchsorted(centres, hi) - np.searchsorted(centres, lo)
    bases = (hi - lo) * np.isin(sites.chrom, places.chrom)
    return Territories(
        np.bincount(owner, bases, len(genes.spans)).astype(np.float64),
        np.bincount(owner, counts, len(genes.spans)).astype(np.int64),
    )
