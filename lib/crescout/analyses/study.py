"""Classes of examples made once, from which any method can be fitted on any split."""

from __future__ import annotations

import copy
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from crescout.analyses.dataset import Dataset
from crescout.analyses.examples import Examples
from crescout.analyses.fold_scores import FoldScores
from crescout.analyses.groups import related_groups
from crescout.analyses.judging import beats_chance
from crescout.analyses.negatives import DERIVED_KINDS
from crescout.analyses.splits import Split
from crescout.base.arrays import Ints
from crescout.base.errors import CrescoutError, UsageError
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.models.fitting import Fitting, fit_function
from crescout.models.scan import Scanner
from crescout.models.settings import Settings

log = logging.getLogger(__name__)

Result = TypeVar("Result")

_BACKGROUND_BASES, _BACKGROUND_COUNT = 8_000_000, 10_000
#: A window this close to where a gene starts is near a promoter.
_PROMOTER_REACH = 500


class Study:
    """The positives, the user's negatives, and pools of made ones, for one or more methods."""

    def __init__(
        self,
        data: Dataset,
        methods: Sequence[Settings],
        workers: Workers,
        pool_size: int,
    ) -> None:
        self.data, self.workers, self._seed = data, workers, methods[0].seed
        if data.positives.sequences.tracks and not any(own.reads_signal for own in methods):
            raise UsageError(
                f"{methods[0].label} reads no signal; leave out --track and --table, or use "
                "kmer-motif, enhancer-epi, enhancer-all or the feature space 'tracks'"
            )
        self._kinds_of = {settings.label: data.negative_kinds(settings) for settings in methods}
        kinds = [kind for own in self._kinds_of.values() for kind in own]
        # Real negatives differ from the positives in GC content too, so test against matched ones.
        kinds = list(dict.fromkeys(kinds + ["genomic-gc"] * ("genomic" in kinds)))
        widest = max(own.window or own.recipe.window_for(data.median_length) for own in methods)
        self._is_whole, is_stranded = (
            any(own.is_whole for own in methods),
            any(own.is_stranded for own in methods),
        )
        given, self.length = data.at_one_length(
            widest, is_whole=self._is_whole, is_stranded=is_stranded
        )
        if self._is_whole:
            _warn_of_lengths(given)
        if is_stranded and data.genome and data.genome.tracks and data.positives.strands is None:
            raise UsageError("a stranded model with tracks needs regions, and not sequences")
        if clashes := {examples.name for examples in given} & set(kinds):
            raise UsageError(
                f"'{min(clashes)}' names both made and given negatives; rename the file"
            )
        self._maker = data.maker(kinds, given[0], methods[0].markov_order, workers)
        self.derived_kinds = [kind for kind in kinds if kind in DERIVED_KINDS]
        self.n_given = len(given)
        typical = max(int(given[0].sequences.lengths.mean()), self.length)
        room = 0 if data.genome is None else int(data.genome.offsets[-1]) // typical
        #: How many more genomic negatives than positives a method may train on.
        self.extra_background = min(_BACKGROUND_BASES // self.length, _BACKGROUND_COUNT, room // 3)
        sizes = {
            "genomic": min(pool_size + self.extra_background, room * 3 // 4),
            "genomic-gc": self.extra_background // 4,
        }
        #: The positives first. Kinds that derive from the positives are made per split instead.
        self.classes = given + [
            self.make(kind, given[0], max(sizes.get(kind, 0), pool_size), "pool")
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
        alone = copy.copy(self)  # `groups`, which made the splits, comes along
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
        if not len(split.train[0]):
            raise CrescoutError(
                f"fold {split.label} leaves no positives to train on; use other folds"
            )
        classes = [self.classes[i][rows] for i, rows in self._training_rows(settings, split)]
        classes += [
            self.make(kind, classes[0], len(classes[0]), f"train {split.label}")
            for kind in self._kinds_of[settings.label]
            if kind in DERIVED_KINDS
        ]
        if len(classes) < 2:
            raise CrescoutError(f"fold {split.label} leaves no negatives to train on; give more")
        return classes

    def _training_rows(self, settings: Settings, split: Split) -> Iterator[tuple[int, Ints]]:
        for index, (examples, rows) in enumerate(zip(self.classes, split.train, strict=True)):
            if index >= self.n_given:
                is_background = examples.name == "genomic" and settings.recipe.wants_background
                wanted = len(split.train[0]) + is_background * self.extra_background
                rows = rows[: wanted * (examples.name in self._kinds_of[settings.label])]
            if len(rows):
                yield index, rows

    def test_classes(self, split: Split, ratio: float) -> list[Examples]:
        """Return what a split tests, with `ratio` negatives of each derived kind per positive."""
        if not len(split.test[0]):
            raise CrescoutError("every positive is related to one that trains; lower --train-size")
        pairs = zip(self.classes, split.test, strict=True)
        classes = [examples[rows] for examples, rows in pairs if len(rows)]
        for kind in self.derived_kinds:
            # A chain is a fit, so it is the training positives'; a shuffle is of the tested ones.
            like = self.classes[0][split.test[0] if kind == "shuffle" else split.train[0]]
            count = max(round(len(split.test[0]) * ratio), 1)
            classes.append(self.make(kind, like, count, f"test {split.label}"))
        return classes

    def as_read(self, settings: Settings, examples: Examples) -> Sequences:
        """Return the sequences that a method reads: whole or of one length, and on which strand."""
        if self._is_whole and not settings.is_whole:
            examples = examples.resized(self.length, None)
        return examples.oriented() if settings.is_stranded else examples.sequences

    def window_of(self, settings: Settings) -> int:
        """Return a method's window: the user's, or its own if the sequences are long enough."""
        own = settings.recipe.window_for(self.data.median_length)
        return settings.window or min(own, self.length)

    def fitting(
        self, settings: Settings, split: Split, *, is_draft: bool = False
    ) -> tuple[Fitting, list[Examples]]:
        """Return what a method's fit is given on a split, and the classes that it comes from."""
        classes = self.training_classes(settings, split)
        known = np.concatenate([self.groups[i][r] for i, r in self._training_rows(settings, split)])
        n_derived = sum(map(len, classes)) - len(known)
        fitting = Fitting(
            [self.as_read(settings, examples) for examples in classes],
            np.append(known, -1 - np.arange(n_derived)),
            np.concatenate([examples.is_placed for examples in classes]),
            settings,
            self.window_of(settings),
            self.workers,
            is_draft,
        )
        step = settings.train_step or fitting.window * settings.recipe.trains_on_windows
        return (fitting.in_windows(step) if step else fitting), classes

    def fit(
        self, settings: Settings, split: Split, *, is_draft: bool = False
    ) -> tuple[Scanner, list[Examples]]:
        """Fit a method from scratch. Return it, and the classes that trained it."""
        fitting, classes = self.fitting(settings, split, is_draft=is_draft)
        step = settings.step or settings.recipe.step_for(fitting.window)
        scorer = fit_function(settings.method)(fitting)
        return Scanner(scorer, fitting.window, step, self.workers), classes

    def scores(
        self, settings: Settings, fold: str, scanner: Scanner, tested: Examples
    ) -> FoldScores:
        """Score a class that a fit did not see."""
        promoters = self.data.start_sites.extended(_PROMOTER_REACH, _PROMOTER_REACH)
        read = replace(tested, sequences=self.as_read(settings, tested))
        return FoldScores.of(settings.label, fold, scanner, read, promoters)


def _warn_of_lengths(classes: Sequence[Examples]) -> None:
    positives, *negatives = (own.sequences.lengths.astype(np.float64) for own in classes)
    for examples, own in zip(classes[1:], negatives, strict=True):
        if beats_chance(positives, own) or beats_chance(own, positives):
            log.warning(
                "the positives have a median length of %d and %s of %d, so a model of whole "
                "sequences can win on length alone",
                np.median(positives), examples.name, np.median(own),
            )  # fmt: skip
