"""What every kind of motif offers."""

from abc import ABC, abstractmethod

from crescout.base.arrays import Floats
from crescout.formats.matrix_blocks import ASSUMED_SITES

MAX_LENGTH = 100


class AnyMotif(ABC):
    """An IUPAC pattern or a PWM."""

    name: str

    @abstractmethod
    def __len__(self) -> int:
        """Return how many bases an occurrence covers."""

    @abstractmethod
    def frequencies(self) -> Floats:
        """Return the share of each base (in columns) at each position; none is 0."""

    def counts(self) -> Floats:
        """Return how many known sites have each base at each position."""
        return self.frequencies() * ASSUMED_SITES
