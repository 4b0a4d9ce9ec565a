"""Classes of examples made once, from which any method can be fitted on any split."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from crescout.analyses.dataset import Dataset
from crescout.analyses.examples import Examples
from crescout.analyses.groups import related_groups
from crescout.analyses.negatives import DERIVED_KINDS
from crescout.analyses.splits import Split
from crescout.base.arrays import Ints
from crescout.base.errors import CrescoutError, UsageError
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.models.scan import Scanner
from crescout.models.scorer import Fitting, fit_function
from crescout.models.settings import Settings

Result = TypeVar("Result")


class Study:
    """The positives, the user's negatives, and pools of made ones, for one or more methods."""

    def __init__(
        self,
        data: Dataset,
        methods: Sequence[Settings],
        workers: Workers,
        pool_size: int,
        test_only_kinds: Sequence[str] = (),
    ) -> None:
        self.data, self.workers, self._seed = data, workers, methods[0].seed
        self._kinds_of = {settings.method: data.negative_kinds(settings) for settings in methods}
        kinds = [kind for own in (*self._kinds_of.values(), test_only_kinds) for kind in own]
        kinds = list(dict.fromkeys(kinds))
        widest = max(settings.window or settings.recipe.window for settings in methods)
        given, self.length = data.at_one_length(widest)
        if clashes := {examples.name for examples in given} & set(kinds):
            raise UsageError(
                f"'{min(clashes)}' names both made and given negatives; rename the file"
            )
        self._maker = data.maker(kinds, given[0], methods[0].markov_order, workers)
        self.derived_kinds = [kind for kind in kinds if kind in DERIVED_KINDS]
        self.n_given = len(given)
        #: The positives first. Kinds that derive from the positives are made per split instead.
        self.classes = given + [
            self.make(kind, given[0], pool_size, "pool")
            for kind in kinds
            if kind not in DERIVED_KINDS
        ]

    @cached_property
    def groups(self) -> list[Ints]:
        """Per class, the group of related examples that each belongs to."""
        return related_groups(self.classes, self.n_given, self.workers)

    def make(self, kind: str, like: Examples, count: int, purpose: str) -> Examples:
        """Make negatives; the same ones whenever the arguments are the same."""
        return self._maker.make(kind, like, count, random_stream(self._seed, kind, purpose))

    def everything(self) -> Split:
        """Return the split in which all examples train."""
        rows = [np.arange(len(examples)) for examples in self.classes]
        return Split("all", rows, [indices[:0] for indices in rows])

    def map_splits(
        self, function: Callable[[Study, Split], Result], splits: Sequence[Split]
    ) -> Iterator[Result]:
        """Yield `function(study, split)` in order. The splits share the threads between them."""
        alone = copy.copy(self)
        alone.workers = Workers(
            max(self.workers.threads // len(splits), 1), self.workers.chunk_size
        )
        alone._maker = replace(self._maker, workers=alone.workers)
        with self.workers.progress("Splits", len(splits)) as advance:
            for result in self.workers.map(partial(function, alone), splits):
                advance(1)
                yield result

    def training_classes(self, settings: Settings, split: Split) -> list[Examples]:
        """Return what a method trains on: the user's classes, and made ones of their size."""
        kinds, positives = self._kinds_of[settings.method], self.classes[0][split.train[0]]
        if not len(positives):
            raise CrescoutError(
                f"fold {split.label} leaves no positives to train on; use other folds"
            )
        classes = [positives]
        for index, (examples, rows) in enumerate(zip(self.classes, split.train, strict=True)):
            if index >= self.n_given:
                rows = rows[: len(positives) if examples.name in kinds else 0]
            if index and len(rows):
                classes.append(examples[rows])
        classes += [
            self.make(kind, positives, len(positives), f"train {split.label}")
            for kind in kinds
            if kind in DERIVED_KINDS
        ]
        if len(classes) < 2:
            raise CrescoutError(f"fold {split.label} leaves no negatives to train on; give more")
        return classes

    def window_of(self, settings: Settings) -> int:
        """Return a method's window: the user's, or its own if the sequences are long enough."""
        return settings.window or min(settings.recipe.window, self.length)

    def fit(
        self, settings: Settings, classes: Sequence[Examples], *, is_draft: bool = False
    ) -> Scanner:
        """Fit a method from scratch."""
        sequences: list[Sequences] = [examples.sequences for examples in classes]
        window = self.window_of(settings)
        scorer = fit_function(settings)(
            Fitting(sequences, settings, window, self.workers, is_draft)
        )
        return Scanner(scorer, window, settings.step or settings.recipe.step, self.workers)
