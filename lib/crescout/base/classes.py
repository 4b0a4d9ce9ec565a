"""One value for the positives, and one for each class of negatives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ByClass[Value]:
    """Iterating gives the positives' value, and then those of the negatives."""

    positives: Value
    negatives: Sequence[Value]

    @staticmethod
    def of[Other](values: Iterable[Other]) -> ByClass[Other]:
        """Undo iteration: the first value is the positives'."""
        positives, *negatives = values
        return ByClass(positives, negatives)

    @property
    def main_negatives(self) -> Value:
        """The first class of negatives, against which a verdict is given."""
        return self.negatives[0]

    def __iter__(self) -> Iterator[Value]:
        return iter([self.positives, *self.negatives])

    def __len__(self) -> int:
        return 1 + len(self.negatives)

    def map[Other](self, function: Callable[[Value], Other]) -> ByClass[Other]:
        """Apply a function to the value of each class."""
        return ByClass.of(map(function, self))
