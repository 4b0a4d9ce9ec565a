"""Assigning target genes to regions."""

import logging
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import (
    Bools,
    Ints,
    expand_ranges,
    offsets_of,
    run_slices,
    run_starts,
    stable_order,
)
from crescout.base.errors import InputError, require_choice, require_range
from crescout.base.intervals import Intervals, chromosome_of
from crescout.base.workers import Workers
from crescout.formats.annotation import Annotation, Genes
from crescout.formats.regions import Regions
from crescout.genes.settings import PROMOTER_DOWNSTREAM, PROMOTER_UPSTREAM, TARGET_MODES

log = logging.getLogger(__name__)

NO_GENE = -1
#: An annotation that does not say what is coding gives "genic" and "intergenic" in place of
#: "CDS" and "non-coding".
CLASSES = ("promoter", "CDS", "non-coding", "genic", "intergenic")
_PROMOTER, _CDS, _NON_CODING, _GENIC, _INTERGENIC = range(len(CLASSES))
_MIN_BATCH, _MAX_BATCHES = 1 << 14, 16
_FAR = np.iinfo(np.int64).max
_MAX_DISTANCE = 10**9


@dataclass(frozen=True)
class Targets:
    """Pairs of a region and a gene, in the regions' order. A region without a gene has one row."""

    region: Ints
    gene: Ints
    #: 0 on overlap, 1 when touching (as in bedtools), negative upstream of the gene.
    distance: Ints
    #: An index into CLASSES.
    locus_class: Ints


def assign_targets(
    regions: Regions,
    annotation: Annotation,
    mode: str = TARGET_MODES[0],
    *,
    max_distance: int | None = None,
    upstream: int = PROMOTER_UPSTREAM,
    downstream: int = PROMOTER_DOWNSTREAM,
    shrink_cds: int = 0,
    workers: Workers | None = None,
) -> Targets:
    """Find each region's genes. Equally close genes are all kept."""
    require_choice("--mode", mode, TARGET_MODES)
    for option, value in (
        ("--max-distance", max_distance), ("--upstream", upstream), ("--downstream", downstream),
        ("--shrink-cds", shrink_cds),
    ):  # fmt: skip
        require_range(option, value, 0, _MAX_DISTANCE)
    source = annotation.source
    places, is_annotated = regions.renumbered(source.chromosomes, str(source.path))
    if not len(annotation.genes.start_sites):
        if mode == "tss":
            raise InputError(
                source.path, "gives no strands, so no start sites; give BED6, GFF3 or GTF"
            )
        log.warning("%s gives no strands, so promoters cannot be told", source.path)
    rows = np.flatnonzero(is_annotated)
    rule = _Rule(
        mode,
        max_distance,
        upstream,
        downstream,
        shrink_cds,
        is_coding_known=bool(annotation.genes.coding),
    )

    def assign(batch: slice) -> tuple[Ints, Ints, Ints, Ints]:
        own = places.on_chromosomes(batch)
        own = own[np.argsort(places.lo[own])]  # sorted queries stay in the CPU cache
        genes, numbers = annotation.genes.on_chromosomes(batch)
        place, gene, distance, classes = _assign(places[own].widened_points(), genes, rule)
        return rows[own[place]], numbers[gene], distance, classes

    # A few chromosomes at a time keeps the arrays small, and gives each thread its share.
    before = offsets_of(np.bincount(places.chrom))[:-1]
    batches = run_slices(before // max(len(places) // _MAX_BATCHES, _MIN_BATCH))
    orphans = np.ones(len(regions), np.bool_)
    parts = list((workers or Workers()).map(assign, batches))
    for region, *_ in parts:
        orphans[region] = False
    if n_orphans := np.count_nonzero(orphans):
        log.info("Found no gene for %d of %d regions", n_orphans, len(regions))
    zeros = np.zeros(n_orphans, np.int64)
    parts.append((np.flatnonzero(orphans), zeros + NO_GENE, zeros, zeros))
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = stable_order(columns[0])
    return Targets(*(column[order] for column in columns))


@dataclass(frozen=True)
class _Rule:
    mode: str
    max_distance: int | None
    upstream: int
    downstream: int
    shrink_cds: int
    is_coding_known: bool


def _assign(places: Intervals, genes: Genes, rule: _Rule) -> tuple[Ints, Ints, Ints, Ints]:
    """Return the place, gene, distance and class of each pair, sorted by place and gene."""
    features = genes.start_sites if rule.mode == "tss" else genes.spans
    place, feature = _neighbours(places, features, both_sides=rule.mode == "flanking")
    gene = genes.start_site_genes[feature] if rule.mode == "tss" else feature
    before = np.maximum(features.lo[feature] - places.hi[place] + 1, 0)
    after = np.maximum(places.lo[place] - features.hi[feature] + 1, 0)
    distance = np.where(genes.strands[gene] < 0, before - after, after - before)

    # One row per place and gene, although a gene may have several start sites.
    keys = place * len(genes.spans) + gene
    limit = _FAR if rule.max_distance is None else rule.max_distance
    kept = np.flatnonzero(np.abs(distance) <= limit)
    kept = kept[np.argsort(keys[kept], kind="stable")]
    kept = kept[run_starts(keys[kept])]
    place, gene = place[kept], gene[kept]
    if rule.is_coding_known:
        coding = genes.coding[genes.coding.lengths > 2 * rule.shrink_cds]
        coding = Intervals(coding.lo + rule.shrink_cds, coding.hi - rule.shrink_cds)
        classes = np.where(places.overlaps(coding), _CDS, _NON_CODING)[place]
    else:
        classes = np.where(places.overlaps(genes.spans), _GENIC, _INTERGENIC)[place]
    classes[_on_promoter(places[place], gene, genes, rule)] = _PROMOTER
    return place, gene, distance[kept], classes


def _neighbours(places: Intervals, features: Intervals, *, both_sides: bool) -> tuple[Ints, Ints]:
    """Pair each place with the features it overlaps, and the nearest if none or on `both_sides`."""
    pairs = [places.overlap_pairs(features)]
    is_free = np.ones(len(places), np.bool_)
    is_free[pairs[0][0]] = both_sides
    free = np.flatnonzero(is_free)
    # Negated, the ends of the features on the left are searched as the starts on the right are.
    left = _next(-features.hi, -places.lo[free], places.chrom[free])
    right = _next(features.lo, places.hi[free], places.chrom[free])
    nearest = np.minimum(left[0], right[0])
    for gap, first, count, order in (left, right):
        is_chosen = (gap < _FAR) & (both_sides | (gap == nearest))
        owner, match = expand_ranges(first, count * is_chosen)
        pairs.append((free[owner], order[match]))
    place, feature = (np.concatenate(column) for column in zip(*pairs, strict=True))
    return place, feature


def _next(edges: Ints, loci: Ints, chrom: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Return each locus's gap to the next edge on its chromosome, and the ties in `order`."""
    order = np.argsort(edges)
    edges = np.append(edges[order], _FAR)
    first = np.searchsorted(edges, loci)
    found = edges[first]
    gap = np.where(chromosome_of(np.abs(found)) == chrom, found - loci, _FAR)
    return gap, first, np.searchsorted(edges, found, "right") - first, order


def _on_promoter(places: Intervals, own_gene: Ints, genes: Genes, rule: _Rule) -> Bools:
    """Return whether each place overlaps a promoter of its own gene."""
    is_reverse = genes.strands[genes.start_site_genes] < 0
    promoters = genes.start_sites.extended(
        np.where(is_reverse, rule.downstream - 1, rule.upstream),
        np.where(is_reverse, rule.upstream, rule.downstream - 1),
    )
    n_sites = np.bincount(genes.start_site_genes, minlength=len(genes.spans))
    pair, site = expand_ranges(offsets_of(n_sites)[own_gene], n_sites[own_gene])
    touches = (promoters.lo[site] < places.hi[pair]) & (places.lo[pair] < promoters.hi[site])
    return np.bincount(pair[touches], minlength=len(places)) > 0
