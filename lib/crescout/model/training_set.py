"""What a method is fitted to, and where its `fit` function is found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Self

import numpy as np

from crescout.base.arrays import Bools, Ints, expand_ranges
from crescout.base.errors import UsageError
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences
from crescout.base.tiles import Grid
from crescout.base.workers import Workers
from crescout.kmers.boxes import MAX_BOXED_WINDOW
from crescout.kmers.windows import Windows
from crescout.methods.learner import Learner
from crescout.model.registry import method_named
from crescout.model.scorer import Scorer
from crescout.model.settings import Settings

_MAX_WINDOWED_BASES = 500_000_000


@dataclass(frozen=True)
class TrainingSet:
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

    @property
    def learning(self) -> Learner:
        return Learner(self.settings, self.workers, self.is_draft)

    @cached_property
    def sequences(self) -> Sequences:
        """Those of all the classes."""
        return Sequences.concatenate(self.classes)

    def in_windows(self, step: int) -> Self:
        """Return it with each sequence cut into windows. A shorter sequence stays whole."""
        grid = Grid(self.window, step)
        counts = [np.maximum(grid.count(own.lengths), 1) for own in self.classes]
        if sum(own.sum() for own in counts) * self.window > _MAX_WINDOWED_BASES:
            limit = f"{_MAX_WINDOWED_BASES:,} bases"
            raise UsageError(f"the training windows would exceed {limit}; raise --train-step")
        pieces = []
        for sequences, count in zip(self.classes, counts, strict=True):
            owner, ordinal = expand_ranges(0 * count, count)
            places = Intervals.of(owner, ordinal * step, ordinal * step + self.window)
            pieces.append(places.clipped(sequences.lengths))
        return self.in_pieces(pieces)

    def in_pieces(self, pieces: Sequence[Intervals]) -> Self:
        """Return it with each class cut into pieces, which are in the order of their sequences."""
        pairs = list(zip(self.classes, pieces, strict=True))
        classes = [sequences.fetch(places, [""] * len(places)) for sequences, places in pairs]
        counts = [
            np.bincount(places.chrom, minlength=len(sequences)) for sequences, places in pairs
        ]
        copies = np.concatenate(counts)
        groups, is_genomic = self.groups.repeat(copies), self.is_genomic.repeat(copies)
        return replace(self, classes=classes, groups=groups, is_genomic=is_genomic)

    def windows(self) -> Windows:
        """Return the central window of each sequence."""
        return Windows.of(
            self.classes, self.groups, self.is_genomic, min(self.window, MAX_BOXED_WINDOW)
        )


def fit_function(method: str) -> Callable[[TrainingSet], Scorer]:
    """Load a method, which also registers its classes for reading model files."""
    recipe = method_named(method)
    return getattr(import_module(f"crescout.methods.{recipe.module}"), recipe.function)
