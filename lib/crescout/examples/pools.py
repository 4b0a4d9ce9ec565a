"""Classes of examples made once, from which a method can be fitted on any split."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from crescout.base.arrays import Ints
from crescout.base.errors import CrescoutError, UsageError
from crescout.base.intervals import Intervals
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.examples.dataset import Dataset
from crescout.examples.examples import Examples
from crescout.examples.lengths import (
    covering_pieces,
    joined_like,
    longest_usual,
    pieces_like,
    shared_lengths,
)
from crescout.examples.negatives import DERIVED_KINDS
from crescout.examples.relatives import groups_from, place_links
from crescout.examples.splits import Split
from crescout.model.scan import Scanner
from crescout.model.settings import MIN_WINDOW, Settings
from crescout.model.training_set import TrainingSet, fit_function
from crescout.training.fold_scores import FoldScores

Result = TypeVar("Result")

_BACKGROUND_BASES, _BACKGROUND_COUNT = 8_000_000, 10_000
#: A window this close to where a gene starts is near a promoter.
_PROMOTER_REACH = 500
#: Positives that would lose more than this share of their bases are tested whole.
_MAX_CUT = 0.2


class Study:
    """The positives, the user's negatives, and pools of made ones, for one method.

    It is also tested against the kinds of negatives in `also_tested`, which never train it.
    Positives and given negatives share a fold if windows of `reach` bases on them would overlap.
    """

    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        workers: Workers,
        pool_size: int,
        *,
        also_tested: Sequence[str] = (),
        reach: int = 0,
    ) -> None:
        self.data, self.workers, self._seed, self._reach = data, workers, settings.seed, reach
        if (
            settings.is_stranded
            and data.genome
            and data.genome.tracks
            and data.positives.strands is None
        ):
            raise UsageError("a stranded model with tracks needs regions, and not sequences")
        self._training_kinds = data.negative_kinds(settings)
        kinds = data.tested_kinds(settings)
        given, self._as_tested, self.length = _given_classes(data, settings)
        self._is_ragged = given is not self._as_tested
        self._shared_lengths = self._as_tested[0].sequences.lengths
        kept = self._shared_lengths.sum() / given[0].sequences.lengths.sum()
        self._joins_negatives = kept < 1 - _MAX_CUT and not given[0].sequences.tracks
        if self._joins_negatives:
            self._as_tested = given
        if clashes := {examples.name for examples in given} & {*kinds, *also_tested}:
            raise UsageError(
                f"'{min(clashes)}' names both made and given negatives; rename the file"
            )
        self._maker = data.maker([*kinds, *also_tested], given[0], settings.markov_order, workers)
        #: The kinds that have no pool: those that derive from the positives, or are only tested.
        self.kinds_per_split = [kind for kind in kinds if kind in DERIVED_KINDS]
        self.kinds_per_split += [kind for kind in also_tested if kind not in kinds]
        self.n_given = len(given)
        like = self._as_tested[0]
        typical = max(int(like.sequences.lengths.mean()), self.length)
        room = 0 if data.genome is None else int(data.genome.offsets[-1]) // typical
        #: How many more genomic negatives than positives a method may train on.
        self.extra_background = min(_BACKGROUND_BASES // self.length, _BACKGROUND_COUNT, room // 3)
        sizes = {
            "genomic": min(pool_size + self.extra_background, room * 3 // 4),
            "genomic-gc": self.extra_background // 4,
        }
        pools = [
            self.make(kind, like, max(sizes.get(kind, 0), pool_size), "pool")
            for kind in kinds
            if kind not in DERIVED_KINDS
        ]
        #: The positives, the user's negatives, and then the pools.
        self.classes = given + pools
        self._as_tested = self._as_tested + pools

    @cached_property
    def groups(self) -> list[Ints]:
        """Per class, the group of related examples that each belongs to."""
        links = np.hstack([self.data.relatives, place_links(self.classes)])
        groups = groups_from(self.classes, links)
        if not self._reach or self.data.genome is None:
            return groups
        sizes = self.data.genome.lengths
        widened = [
            replace(examples, places=examples.places.resized(self._reach, sizes))
            for examples in self.classes[: self.n_given]
        ]
        wider = groups_from(self.classes, np.hstack([links, place_links(widened)]))
        is_too_dense = 2 * len(np.unique(wider[0])) < len(np.unique(groups[0]))
        return groups if is_too_dense else wider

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
            for kind in self._training_kinds
            if kind in DERIVED_KINDS
        ]
        if len(classes) < 2:
            raise CrescoutError(f"fold {split.label} leaves no negatives to train on; give more")
        return classes

    def _training_rows(self, settings: Settings, split: Split) -> Iterator[tuple[int, Ints]]:
        for index, (examples, rows) in enumerate(zip(self.classes, split.train, strict=True)):
            if index >= self.n_given:
                if examples.name not in self._training_kinds:
                    continue
                wanted = len(split.train[0])
                if examples.name == "genomic" and settings.recipe.wants_background:
                    wanted += self.extra_background
                rows = rows[:wanted]
            if len(rows):
                yield index, rows

    def test_classes(self, split: Split, ratio: float) -> list[Examples]:
        """Return what a split tests. A kind without a pool has `ratio` negatives per positive."""
        if not len(split.test[0]):
            raise CrescoutError("every positive is related to one that trains; lower --train-size")
        pairs = zip(self._as_tested, split.test, strict=True)
        classes = [examples[rows] for examples, rows in pairs if len(rows)]
        if self._joins_negatives:
            classes = self._joined(classes)
        count = max(round(len(split.test[0]) * ratio), 1)
        for kind in self.kinds_per_split:
            # A chain is a fit, so it is the training positives'; a shuffle is of the tested ones.
            like = self._as_tested[0][split.test[0] if kind == "shuffle" else split.train[0]]
            made = self.make(kind, like, count, f"test {split.label}")
            if made.is_placed.any():
                made = made[~made.places.overlaps(self._training_places(split))]
            classes += [made] if len(made) else []
        return classes

    def _joined(self, classes: list[Examples]) -> list[Examples]:
        """Return the tested classes at the lengths of the positives."""
        room = min(len(examples.sequences.codes) for examples in classes)
        positives = classes[0].resized(np.minimum(classes[0].sequences.lengths, room), None)
        return [positives] + [
            replace(own, sequences=joined_like(own.sequences, positives.sequences.lengths))
            for own in classes[1:]
        ]

    def _training_places(self, split: Split) -> Intervals:
        trained = (
            examples.places[rows[examples.is_placed[rows]]]
            for index, (examples, rows) in enumerate(zip(self.classes, split.train, strict=True))
            if index < self.n_given or examples.name in self._training_kinds
        )
        return Intervals.concatenate(trained)

    def as_read(self, settings: Settings, examples: Examples) -> Sequences:
        """Return the sequences on the strand that a method reads."""
        return examples.oriented() if settings.is_stranded else examples.sequences

    def window_of(self, settings: Settings) -> int:
        """Return a method's window: the user's, or its own if the sequences are long enough."""
        own = settings.recipe.window_for(self.data.median_length)
        return settings.window or min(own, self.length)

    def fitting(
        self, settings: Settings, split: Split, *, is_draft: bool = False
    ) -> tuple[TrainingSet, list[Examples]]:
        """Return what a method's fit is given on a split, and the classes that it comes from."""
        classes = self.training_classes(settings, split)
        known = np.concatenate([self.groups[i][r] for i, r in self._training_rows(settings, split)])
        n_derived = sum(map(len, classes)) - len(known)
        fitting = TrainingSet(
            [self.as_read(settings, examples) for examples in classes],
            np.append(known, -1 - np.arange(n_derived)),
            np.concatenate([examples.is_placed for examples in classes]),
            settings,
            self.window_of(settings),
            self.workers,
            is_draft,
        )
        if self._is_ragged and not settings.train_step:
            tested_lengths = self._shared_lengths[split.train[0]]
            positives, *negatives = (examples.sequences.lengths for examples in classes)
            pieces = covering_pieces(positives, np.minimum(tested_lengths, fitting.window))
            others = [pieces_like(lengths, pieces.lengths) for lengths in negatives]
            return fitting.in_pieces([pieces, *others]), classes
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
        self, settings: Settings, split: Split, scanner: Scanner, tested: Sequence[Examples]
    ) -> list[FoldScores]:
        """Score the `test_classes` of a split with a fit that did not see them."""
        promoters = self.data.start_sites.extended(_PROMOTER_REACH, _PROMOTER_REACH)
        lengths = {examples.name: examples.sequences.lengths.mean() for examples in tested}
        groups = {}
        for examples, members, rows in zip(self.classes, self.groups, split.test, strict=True):
            if len(rows):
                # Negatives that were joined overlap, and so count as one.
                joined = max(
                    round(lengths[examples.name] / examples.sequences.lengths[rows].mean()), 1
                )
                groups[examples.name] = members[rows[::joined]].repeat(joined)[: len(rows)]
        return [
            FoldScores.of(
                settings.label,
                split.label,
                scanner,
                replace(examples, sequences=self.as_read(settings, examples)),
                groups.get(examples.name),
                promoters,
                self.data.genome,
            )
            for examples in tested
        ]


def _given_classes(data: Dataset, settings: Settings) -> tuple[list[Examples], list[Examples], int]:
    """Return the user's classes as they train and as they are tested, and their usual length."""
    if settings.is_whole:
        classes, length = data.whole()
        return classes, classes, length
    window = settings.window or settings.recipe.window_for(data.median_length)
    classes, length = data.at_one_length(window, is_stranded=settings.is_stranded)
    lengths = [examples.sequences.lengths for examples in classes]
    as_tested = classes
    all_grew = all(examples.is_placed.all() for examples in classes) and not settings.is_stranded
    if not all_grew and np.ptp(np.concatenate(lengths)):
        shared = shared_lengths(lengths)
        as_tested = [own.resized(kept, None) for own, kept in zip(classes, shared, strict=True)]
        length = min(length, longest_usual(shared[0]))
    if length < MIN_WINDOW:
        raise CrescoutError(f"sequences of {length} bases are too short; give longer ones")
    return classes, as_tested, length
