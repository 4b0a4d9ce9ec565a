"""Target genes by class of locus, and beside other lists of genes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from crescout.base.arrays import Bools, run_starts
from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.annotation import Annotation
from crescout.formats.gene_lists import read_gene_list
from crescout.genes.names import NameIndex
from crescout.genes.targets import CLASSES, NO_GENE, Targets


def regions_by_class(targets: Targets) -> dict[str, int]:
    """Count each region in the first of CLASSES that it has with any gene."""
    classes = np.where(targets.gene == NO_GENE, len(CLASSES), targets.locus_class)
    counts = np.bincount(
        np.minimum.reduceat(classes, run_starts(targets.region)), minlength=len(CLASSES) + 1
    )
    named = zip([*CLASSES, "no gene"], counts.tolist(), strict=True)
    return {name: count for name, count in named if count or name == CLASSES[0]}


def genes_by_class(targets: Targets) -> dict[str, int]:
    """Count the genes with regions at a promoter, outside coding sequence, both, or neither."""
    has_gene = targets.gene != NO_GENE
    genes, classes = targets.gene[has_gene], np.array(CLASSES)[targets.locus_class[has_gene]]
    promoter = set(genes[classes == "promoter"].tolist())
    elsewhere = set(genes[(classes != "promoter") & (classes != "CDS")].tolist())
    return {
        "promoter only": len(promoter - elsewhere),
        "promoter and elsewhere": len(promoter & elsewhere),
        "elsewhere only": len(elsewhere - promoter),
        "CDS only": len(set(genes.tolist()) - promoter - elsewhere),
    }


@dataclass(frozen=True)
class GeneSets:
    """The targets, then other lists: by set and gene, whether it holds the gene."""

    names: list[str]
    is_member: Bools

    @classmethod
    def of(cls, targets: Targets, annotation: Annotation, lists: Sequence[FilePath]) -> "GeneSets":
        """Read the lists, of genes' names, ids or synonyms. Genes of one name count once."""
        names, number = np.unique(annotation.names.to_numpy(), return_inverse=True)
        sets = [number[targets.gene[targets.gene != NO_GENE]]]
        if lists:
            index = NameIndex(
                zip(annotation.names, number.tolist(), strict=True),
                zip(annotation.ids, number.tolist(), strict=True),
                ((name, int(number[gene])) for name, gene in annotation.other_names()),
            )
        for path in lists:
            listed = read_gene_list(path)
            if all(index.find(name) is None for name in listed):
                problem = f"names genes like {quoted(listed[0])}, and the annotation like"
                raise InputError(path, f"{problem} {quoted(names[0])}; use the same kind of name")
            sets.append(
                np.array([*index.find_all(listed, f"genes of {path}", "the annotation lacks")])
            )
        is_member = np.array([np.isin(np.arange(len(names)), own) for own in sets])
        return cls(
            ["targets", *(Path(own).name for own in lists)], is_member[:, is_member.any(axis=0)]
        )
