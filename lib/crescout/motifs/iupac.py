"""IUPAC motifs with mismatches, and the built-in sets."""

import os
from dataclasses import dataclass

from crescout.base.dna import IUPAC
from crescout.base.errors import FilePath, InputError, quoted
from crescout.base.records import require, stored

MAX_LENGTH = 100
MAX_MOTIFS = 1000


@stored("iupac-motif")
@dataclass(frozen=True)
class Motif:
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


def load_motifs(source: FilePath) -> list[Motif]:
    """Return the motifs of a file (MOCCA's XML or a table), or of a built-in set by its name."""
    if not os.path.exists(source):
        if built_in := BUILT_IN.get(str(source).upper()):
            return list(built_in)
        raise InputError(source, f"is neither a file nor a built-in set ({', '.join(BUILT_IN)})")
    from crescout.formats.motif_files import read_motif_rows

    motifs: dict[str, Motif] = {}
    for line, name, pattern, mismatches in read_motif_rows(source):
        try:
            require(name not in motifs, f"two motifs are named {quoted(name)}; rename one")
            require(len(motifs) < MAX_MOTIFS, f"there are over {MAX_MOTIFS:,} motifs, the limit")
            motifs[name] = Motif(name, pattern, mismatches)
        except ValueError as error:
            raise InputError(source, str(error), line) from error
    return list(motifs.values())
