"""The verdicts of `overlap-filter` and `annotate-targets`."""

import numpy as np

from crescout.genes.gene_sets import GeneSets
from crescout.genes.overlaps import OverlapFilter
from crescout.genes.targets import Targets


def overlap_sentences(result: OverlapFilter) -> list[str]:
    """Return how many regions are kept."""
    return [f"{result.is_kept.sum():,} of {len(result.is_kept):,} regions pass the filter."]


def target_sentences(targets: Targets, gene_sets: GeneSets) -> list[str]:
    """Return how many target genes there are, and how many of each other list are among them."""
    n_regions = len(np.unique(targets.region))
    n_genes = np.count_nonzero(gene_sets.is_target)
    return [
        f"The {n_regions:,} regions have {n_genes:,} target genes in all.",
        *(
            f"{other.name}: {other.n_targets:,} of {other.n_genes:,} genes are targets."
            for other in gene_sets.lists
        ),
    ]
