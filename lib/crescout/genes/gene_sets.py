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
    return {name: count for name, count in named if count or name == "promoter"}


def genes_by_class(targets: Targets) -> dict[str, int]:
    """Count the genes with regions at a promoter, outside coding sequence, both, or neither."""
    has_gene = targets.gene != NO_GENE
    genes = targets.gene[has_gene]
    classes = np.array(CLASSES)[targets.locus_class[has_gene]]
    promoter = set(genes[classes == "promoter"].tolist())
    elsewhere = set(genes[(classes != "promoter") & (classes != "CDS")].tolist())
    return {
        "promoter only": len(promoter - elsewhere),
        "promoter and elsewhere": len(promoter & elsewhere),
        "elsewhere only": len(elsewhere - promoter),
        "CDS only": len(set(genes.tolist()) - promoter - elsewhere),
    }


@dataclass(frozen=True)
class GeneList:
    """One of the user's lists of genes, set against the target genes."""

    name: str
    #: By gene, whether the list holds it.
    is_member: Bools
    n_genes: int
    #: How many of its genes are targets too.
    n_targets: int


@dataclass(frozen=True)
class GeneSets:
    """The target genes and some other lists, over the genes that are in any of them."""

    is_target: Bools
    lists: list[GeneList]

    @classmethod
    def of(cls, targets: Targets, annotation: Annotation, lists: Sequence[FilePath]) -> GeneSets:
        """Read the lists, of genes' names, ids or synonyms. Genes of one name count once."""
        number = annotation.names.rank("dense").to_numpy().astype(np.int64) - 1
        genes = np.arange(number.max() + 1)
        is_target = np.isin(genes, number[targets.gene[targets.gene != NO_GENE]])
        memberships = []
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
                example = quoted(annotation.names.sort()[0])
                raise InputError(path, f"{problem} {example}; use the same kind of name")
            found = index.find_all(listed, f"genes of {path}", "the annotation lacks")
            memberships.append(np.isin(genes, list(found)))
        is_in_any = np.any([is_target, *memberships], axis=0)
        gene_lists = [
            GeneList(
                name=Path(path).name,
                is_member=is_member[is_in_any],
                n_genes=int(is_member.sum()),
                n_targets=int((is_member & is_target).sum()),
            )
            for path, is_member in zip(lists, memberships, strict=True)
        ]
        return cls(is_target[is_in_any], gene_lists)
