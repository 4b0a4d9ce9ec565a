"""The reports of `overlap-filter` and `annotate-targets` (Bredesen and Rehmsmeier 2019)."""

from pathlib import Path

import numpy as np

from crescout.base.names import named_apart
from crescout.genes.gene_sets import GeneSets, genes_by_class, regions_by_class
from crescout.genes.overlaps import OverlapFilter
from crescout.genes.targets import AssignedTargets
from crescout.genes.verdict import overlap_sentences, target_sentences
from crescout.reports.html import Page, Section
from crescout.reports.set_figures import MAX_COMBINATIONS, combinations_figure, shares_figure

_COMBINATIONS = (
    "Each bar counts what belongs to all the sets marked under it, and to no other set. At most "
    f"{MAX_COMBINATIONS} combinations are shown."
)


def overlaps_page(result: OverlapFilter) -> Page:
    """Return the regions by the evidence for them, and how much of each set they find."""
    rows = [row for row in result.agreements() if row.stage == "input"]
    names = named_apart([Path(row.other.path).name for row in rows])
    pairs = list(zip(names, rows, strict=True))
    shares = {
        "Regions on the set (precision)": {
            name: (row.regions_overlapping, row.regions) for name, row in pairs
        },
        "Set found (sensitivity)": {
            name: (row.others_overlapped, len(row.other)) for name, row in pairs
        },
    }
    sections = [
        Section(
            "What evidence is there for the regions?",
            _COMBINATIONS,
            ("evidence", lambda: combinations_figure(names, result.hits, "Regions")),
        ),
        Section(
            "How well do they agree with each set?",
            "Precision is the share of your regions that overlap a set. Sensitivity is the share "
            "of the set that your regions overlap. Both count all regions, before filtering.",
            ("overlaps", lambda: shares_figure(shares)),
        ),
    ]
    return Page("Overlaps", overlap_sentences(result), sections=sections)


def targets_page(targets: AssignedTargets, gene_sets: GeneSets) -> Page:
    """Return the regions and the genes by class of locus, and the agreement with other lists."""
    regions, genes = regions_by_class(targets), genes_by_class(targets)
    shares = {
        title: {name: (count, sum(counts.values())) for name, count in counts.items()}
        for title, counts in (("Regions", regions), ("Genes, by where their regions lie", genes))
    }
    text = "A region with several genes counts once, in the first of these places that fits."
    sections = [Section("Where do the regions lie?", text, ("loci", lambda: shares_figure(shares)))]
    if gene_sets.lists:
        sections.append(_lists_section(gene_sets))
    return Page("Target genes", target_sentences(targets, gene_sets.lists), sections=sections)


def _lists_section(gene_sets: GeneSets) -> Section:
    names = named_apart(["targets", *(other.name for other in gene_sets.lists)])
    _, *list_names = names
    is_member = np.array([gene_sets.is_target, *(other.is_member for other in gene_sets.lists)])
    return Section(
        "Do the genes agree with the other lists?",
        f"{_COMBINATIONS} Genes that the annotation lacks are left out.",
        figure=("gene-sets", lambda: combinations_figure(names, is_member, "Genes")),
        header=("List", "Genes", "Also targets", "Sensitivity"),
        rows=[
            (
                name,
                f"{other.n_genes:,}",
                f"{other.n_targets:,}",
                f"{other.n_targets / other.n_genes:.0%}",
            )
            for name, other in zip(list_names, gene_sets.lists, strict=True)
        ],
    )
