"""The contract between a fitted method and everything that uses it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import ClassVar

from crescout.base.arrays import Bools, Bytes, Floats, Ints
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.features.boxes import MAX_WINDOW
from crescout.features.windows import Windows
from crescout.models.settings import Settings
from crescout.motifs.matching import Occurrences
from crescout.motifs.motif import AnyMotif


class Scorer(ABC):
    """Scores windows of DNA. Subclasses are stored dataclasses of plain arrays."""

    #: Whether a score is a density, and so carries over to a sequence shorter than the window.
    is_density: ClassVar[bool] = False

    @property
    @abstractmethod
    def context(self) -> int:
        """How many bases beyond a window can change its score."""

    def fits(self, window: int) -> bool:
        """Return whether it can score windows of this length."""
        return True

    def core_length(self, window: int) -> int:
        """Return how many bases at the centre of a window carry most of its score."""
        return window

    def used_motifs(self) -> list[AnyMotif]:
        """Return the motifs that the score rests on."""
        return []

    @abstractmethod
    def score_windows(self, codes: Bytes, window: int, step: int) -> Floats:
        """Score each whole window at 0, `step`, ... Unknown bases must read as no sequence."""


class OccurrenceScorer(Scorer):
    """A scorer that can also say which motif occurrences make up its score."""

    @abstractmethod
    def weighted_occurrences(self, codes: Bytes) -> tuple[Occurrences, Floats]:
        """Return the occurrences that count, and the weight of each."""


@dataclass(frozen=True)
class Fitting:
    """What a method's `fit` function is given."""

    #: The positives, then each class of negatives.
    classes: Sequence[Sequences]
    #: Per sequence of all the classes: its group of related ones, and whether the genome has it.
    groups: Ints
    is_genomic: Bools
    settings: Settings
    window: int
    workers: Workers
    #: The fit only serves to score held-out examples, and may trade a little accuracy for speed.
    is_draft: bool = False

    def windows(self) -> Windows:
        """Return the central window of each sequence."""
        return Windows.of(self.classes, self.groups, self.is_genomic, min(self.window, MAX_WINDOW))


def fit_function(settings: Settings) -> Callable[[Fitting], Scorer]:
    """Load a method, which also registers its classes for reading model files."""
    return getattr(
        import_module(f"crescout.models.{settings.recipe.module}"), settings.recipe.function
    )
