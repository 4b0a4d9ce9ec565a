"""The options of SVM-MOCCA and RF-MOCCA, and what they can do."""

from collections.abc import Sequence

from crescout.base.errors import UsageError
from crescout.methods.options import (
    ForestSettings,
    LogOddsSettings,
    OccurrenceSettings,
    SvmSettings,
)
from crescout.model.options import Option

CONTEXTS = ("motifs", "dinucleotides", "gc")


class Mocca(LogOddsSettings, OccurrenceSettings):
    """What both variants share."""

    context: Option[Sequence[str]] = Option(
        ("motifs", "dinucleotides"),
        f"what describes an occurrence in MOCCA: any of {', '.join(CONTEXTS)} "
        "(default: the first two)",
        group="published methods",
        unit="NAME",
        choices=CONTEXTS,
    )

    default_window = 3000
    default_negatives = ("genomic", "markov", "coding")
    published_negatives = ("markov-genome", "markov", "coding")
    is_threaded = True

    def check(self) -> None:
        super().check()
        if not self.context:
            raise UsageError(f"--context needs at least one of {', '.join(CONTEXTS)}")


class SvmMocca(Mocca, SvmSettings):
    """An SVM for each motif and pair of classes."""

    method = "svm-mocca"


class RfMocca(Mocca, ForestSettings):
    """A random forest for each motif, against all the negatives."""

    method = "rf-mocca"
