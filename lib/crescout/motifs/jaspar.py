"""JASPAR CORE, the known motifs that ship with crescout. `jaspar_core.LICENSE` has the credit."""

import gzip
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from crescout.base.arrays import Floats
from crescout.motifs.motif import AnyMotif


@dataclass(frozen=True, eq=False)
class JasparMotif(AnyMotif):
    """A transcription factor's count matrix. Unlike a `Matrix`, it has no threshold."""

    #: The id and the factor, such as "MA0139.2 CTCF".
    name: str
    matrix_id: str
    factor: str
    taxon: str
    #: The structural class and family of the factor; empty where JASPAR gives none.
    factor_class: str
    family: str
    #: By position and base.
    site_counts: Floats

    def __len__(self) -> int:
        return len(self.site_counts)

    def counts(self) -> Floats:
        return self.site_counts

    def frequencies(self) -> Floats:
        """Return them with a pseudocount of 1 per position, as for a matrix read from a file."""
        return (self.site_counts + 0.25) / (self.site_counts.sum(axis=1, keepdims=True) + 1)


@cache
def jaspar_core() -> tuple[JasparMotif, ...]:
    """Return the latest version of each matrix, for all taxa, in order of id."""
    packed = files("crescout.motifs").joinpath("jaspar_core.tsv.gz").read_bytes()
    _header, *lines = gzip.decompress(packed).decode().splitlines()
    motifs = []
    for line in lines:
        matrix_id, factor, taxon, factor_class, family, counts = line.split("\t")
        site_counts = np.fromstring(counts, sep=" ").reshape(-1, 4)
        site_counts.flags.writeable = False  # every caller shares it
        motifs.append(
            JasparMotif(
                name=f"{matrix_id} {factor}",
                matrix_id=matrix_id,
                factor=factor,
                taxon=taxon,
                factor_class=factor_class,
                family=family,
                site_counts=site_counts,
            )
        )
    return tuple(motifs)
