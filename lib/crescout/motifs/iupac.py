"""IUPAC motifs with mismatches, and the built-in sets."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats
from crescout.base.dna import IUPAC
from crescout.base.errors import quoted
from crescout.base.records import require, stored
from crescout.motifs.motif import MAX_LENGTH, AnyMotif

#: How often a site departs from a pattern's position, when the pattern is read as a matrix.
_SLACK = 0.02


@stored("iupac-motif")
@dataclass(frozen=True)
class Motif(AnyMotif):
    """A pattern of IUPAC codes, of which up to `mismatches` may fail at an occurrence."""

    name: str
    pattern: str
    mismatches: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "pattern", self.pattern.upper().replace("U", "T"))
        motif = f"motif {quoted(self.name)}"
        require(0 < len(self) <= MAX_LENGTH, f"{motif} must be 1 to {MAX_LENGTH} bases long")
        require(
            set(self.pattern) <= set(IUPAC),
            f"{motif} has the pattern {quoted(self.pattern)}; use IUPAC nucleotide codes only",
        )
        require(
            0 <= self.mismatches < len(self.pattern.replace("N", "")),
            f"{motif} would match everywhere with {self.mismatches} mismatches; allow fewer",
        )

    def __len__(self) -> int:
        return len(self.pattern)

    def allowed(self) -> Bools:
        """Return which bases (in columns) each position allows."""
        return np.array([[base in IUPAC[code] for base in "ACGT"] for code in self.pattern])

    def frequencies(self) -> Floats:
        allowed, slack = self.allowed(), _SLACK + 0.7 * self.mismatches / len(self)
        return (1 - slack) * allowed / allowed.sum(axis=1, keepdims=True) + slack / 4


# Ringrose et al. 2003; Bredesen and Rehmsmeier 2019 added GTGT.
_M2003 = [
    Motif("En", "GSNMACGCCCC", 1),
    Motif("G10", "GAGAGAGAGA", 1),
    Motif("GAF", "GAGAG"),
    Motif("PF", "GCCATHWY"),
    Motif("PM", "CNGCCATNDNND"),
    Motif("PS", "GCCAT"),
    Motif("Z", "YGAGYG"),
]
BUILT_IN = {"M2003": _M2003, "M2019": [*_M2003, Motif("GTGT", "GTGT")]}
