"""The verdicts of `overlap-filter` and `annotate-targets`."""

from collections.abc import Sequence

import numpy as np

from crescout.genes.gene_sets import GeneList
from crescout.genes.overlaps import OverlapFilter
from crescout.genes.targets import NO_GENE, AssignedTargets


def overlap_sentences(result: OverlapFilter) -> list[str]:
    """Return how many regions are kept."""
    return [f"{result.is_kept.sum():,} of {len(result.is_kept):,} regions pass the filter."]


def target_sentences(targets: AssignedTargets, lists: Sequence[GeneList]) -> list[str]:
    """Return how many target genes there are, and how many of each other list are among them."""
    genes = np.flatnonzero(np.bincount(targets.gene[targets.gene != NO_GENE]))
    n_genes = targets.annotation.names.gather(genes).n_unique()
    return [
        f"The {len(targets.regions):,} regions have {n_genes:,} target genes in all.",
        *(
            f"{other.name}: {other.n_targets:,} of {other.n_genes:,} genes are targets."
            for other in lists
        ),
    ]
