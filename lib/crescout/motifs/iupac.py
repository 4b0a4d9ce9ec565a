"""IUPAC motifs with mismatches, and the built-in sets."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from crescout.base.arrays import Bools, Floats
from crescout.base.dna import IUPAC
from crescout.base.errors import quoted
from crescout.base.records import require, stored
from crescout.motifs.motif import MAX_LENGTH, AnyMotif

#: How often a site departs from a pattern's position, when the pattern is read as a PWM.
_SLACK = 0.02
_CODE_OF_BASES = {bases: code for code, bases in IUPAC.items() if code != "U"}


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
        allowed = self.allowed()
        slack = _SLACK + 0.7 * self.mismatches / len(self)
        return (1 - slack) * allowed / allowed.sum(axis=1, keepdims=True) + slack / 4


def pattern_of(allowed: Bools) -> str:
    """Return the IUPAC code of the bases (in columns) that each position allows."""
    return "".join(_CODE_OF_BASES["".join(compress("ACGT", row))] for row in allowed)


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
# Consensus patterns of JASPAR 2022's MA0529.2, MA0531.1, MA0533.1, MA0205.2 and MA1459.1, with as
# many mismatches as keep each under one occurrence per kb of random sequence.
_BOUNDARIES = [
    Motif("BEAF-32", "TATCGATA", 1),
    Motif("CTCF", "CNMYAGRTGGCGCY", 2),
    Motif("su(Hw)", "GCCNAAAAGTATGCWAYRNWW", 5),
    Motif("Trl", "AAGAGAGAGR", 1),
    Motif("M1BP", "YGGTCACACTG", 2),
]
BUILT_IN = {
    "M2003": _M2003,
    "M2019": [*_M2003, Motif("GTGT", "GTGT")],
    "JASPAR-boundaries": _BOUNDARIES,
}
