"""Assigning target genes to regions."""

import logging
from dataclasses import dataclass

import numpy as np

from crescout.analyses.requests import (
    PROMOTER_DOWNSTREAM,
    PROMOTER_UPSTREAM,
    TARGET_MODES,
    require_choice,
)
from crescout.base.arrays import Bools, Ints, expand_ranges, run_starts
from crescout.base.errors import InputError, require_range
from crescout.base.intervals import Intervals, chromosome_of
from crescout.formats.annotation import Annotation
from crescout.formats.regions import Regions

log = logging.getLogger(__name__)

NO_GENE = -1
#: "genic" is a region inside a gene of an annotation that does not say what is coding.
CLASSES = ("promoter", "CDS", "non-coding", "genic")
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
) -> Targets:
    """Find each region's genes. Equally close genes are all kept."""
    require_choice("--mode", mode, TARGET_MODES)
    for option, value in (
        ("--max-distance", max_distance), ("--upstream", upstream), ("--downstream", downstream),
    ):  # fmt: skip
        require_range(option, value, 0, _MAX_DISTANCE)
    source = annotation.source
    if not len(annotation.start_sites):
        if mode == "tss":
            raise InputError(
                source.path, "gives no strands, so no start sites; give BED6, GFF3 or GTF"
            )
        log.warning("%s gives no strands, so promoters cannot be told", source.path)
    places, is_annotated = regions.renumbered(source.chromosomes, str(source.path))
    order = np.argsort(places.lo)  # sorted queries stay in the CPU cache
    places, rows = places[order].widened_points(), np.flatnonzero(is_annotated)[order]

    features = annotation.start_sites if mode == "tss" else annotation.genes
    place, feature = _neighbours(places, features, both_sides=mode == "flanking")
    gene = annotation.start_site_genes[feature] if mode == "tss" else feature
    before = np.maximum(features.lo[feature] - places.hi[place] + 1, 0)
    after = np.maximum(places.lo[place] - features.hi[feature] + 1, 0)
    distance = np.where(annotation.strands[gene] < 0, before - after, after - before)

    # One row per region and gene, although a gene may have several start sites.
    keys = rows[place] * len(annotation.genes) + gene
    kept = np.flatnonzero(np.abs(distance) <= (_FAR if max_distance is None else max_distance))
    kept = kept[np.argsort(keys[kept], kind="stable")]
    kept = kept[run_starts(keys[kept])]
    place, gene, distance = place[kept], gene[kept], distance[kept]
    classes = _body_classes(places, annotation)[place]
    classes[_on_promoter(places[place], gene, annotation, upstream, downstream)] = 0
    return _with_orphans(len(regions), Targets(rows[place], gene, distance, classes))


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


def _body_classes(places: Intervals, annotation: Annotation) -> Ints:
    if len(annotation.coding):
        return np.where(places.overlaps(annotation.coding), 1, 2)
    return np.where(places.overlaps(annotation.genes), 3, 2)


def _on_promoter(
    places: Intervals, genes: Ints, annotation: Annotation, upstream: int, downstream: int
) -> Bools:
    """Return whether each place overlaps a promoter of its own gene."""
    is_reverse = annotation.strands[annotation.start_site_genes] < 0
    promoters = annotation.start_sites.extended(
        np.where(is_reverse, downstream - 1, upstream),
        np.where(is_reverse, upstream, downstream - 1),
    )
    bounds = np.searchsorted(annotation.start_site_genes, np.arange(len(annotation.genes) + 1))
    pair, site = expand_ranges(bounds[genes], np.diff(bounds)[genes])
    touches = (promoters.lo[site] < places.hi[pair]) & (places.lo[pair] < promoters.hi[site])
    return np.bincount(pair[touches], minlength=len(places)) > 0


def _with_orphans(n_regions: int, targets: Targets) -> Targets:
    orphans = np.flatnonzero(np.bincount(targets.region, minlength=n_regions) == 0)
    if len(orphans):
        log.info("Found no gene for %d of %d regions", len(orphans), n_regions)
    at = np.searchsorted(targets.region, orphans)
    return Targets(
        np.insert(targets.region, at, orphans),
        np.insert(targets.gene, at, NO_GENE),
        np.insert(targets.distance, at, 0),
        np.insert(targets.locus_class, at, 0),
    )
