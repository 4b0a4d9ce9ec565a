"""Cross-validating methods on the same splits."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from crescout.base.errors import CrescoutError, UsageError
from crescout.base.names import named_apart
from crescout.base.randomness import random_stream
from crescout.base.workers import Workers
from crescout.examples import splits
from crescout.examples.dataset import Dataset
from crescout.examples.pools import Study
from crescout.examples.splits import Split
from crescout.formats.fold_table import FoldTable
from crescout.model.held_out import HeldOutScores
from crescout.model.registry import METHODS
from crescout.model.settings import Settings
from crescout.training.auc import Areas
from crescout.training.fold_scores import FoldScores, pooled
from crescout.training.independent import combined, independent_split
from crescout.training.settings import FOLD_RATIO, Scheme
from crescout.training.trials import Trial, possible

_FOLDS, _REVERSED_FOLDS = 5, 10
# The hold-out of Bredesen and Rehmsmeier 2019.
_TRAIN_SIZE, _TEST_SIZE, _REPEATS, _HOLD_OUT_RATIO = 110, 50, 50, 100
#: Folds allow for the widest window of any method, so that all methods get the same ones.
_REACH = max(method.window for method in METHODS.values())


@dataclass(frozen=True)
class CrossValidation:
    """All test scores. In each split and method, the positives come first."""

    scores: list[FoldScores]
    positive_class: str
    #: Negatives per positive at which precision is stated; None for the numbers as they are.
    ratio: float | None
    #: Tested per training positive, which says how much the splits share.
    test_to_train: float
    #: Each trial's areas, by class of negatives and split.
    trials: list[tuple[Trial, dict[str, list[Areas]]]]

    def tested(self) -> dict[str, list[HeldOutScores]]:
        """Return each method's classes, pooled over the splits."""
        return {
            method: pooled([own for own in self.scores if own.method == method])
            for method in dict.fromkeys(part.method for part in self.scores)
        }


def cross_validate(
    data: Dataset,
    methods: Sequence[Settings],
    scheme: Scheme | None = None,
    fold_table: FoldTable | None = None,
    workers: Workers | None = None,
    trials: Sequence[Trial] = (),
    test_set: Dataset | None = None,
) -> CrossValidation:
    """Fit each method from scratch on each split, and score the sequences that it did not see.

    Each method has the negatives and the results that it would have alone, and is also tested
    against the others' kinds of negatives. `trials` are variations on the methods, which are tested
    on the same splits. A `test_set` takes the place of the splits.
    """
    scheme, workers = scheme or Scheme(), workers or Workers()
    if (fold_table or test_set) and (
        scheme != Scheme(ratio=scheme.ratio) or (fold_table and test_set)
    ):
        option = "--fold-table" if fold_table else "--test-positives"
        raise UsageError(f"{option} sets the splits; leave out the other options that do")
    data.require_used(methods)
    data = data.distinct()
    everything = combined(data, test_set.distinct()) if test_set else data
    is_hold_out = scheme.name == "holdout"
    ratio = scheme.ratio or (_HOLD_OUT_RATIO if is_hold_out else FOLD_RATIO)
    stated_ratio = ratio if is_hold_out or not everything.negatives else scheme.ratio
    n_train, n_test = _hold_out_sizes(scheme, len(data.positives))
    pool_size = n_train + n_test * ratio if is_hold_out else len(data.positives) * ratio
    all_kinds = list(dict.fromkeys(kind for own in methods for kind in data.tested_kinds(own)))
    seed = methods[0].seed

    def splits_of(study: Study, settings: Settings) -> list[Split]:
        if test_set:
            return [independent_split(study, data, random_stream(seed, "splits"))]
        if fold_table:
            rng = random_stream(seed, "splits")
            return splits.from_table(fold_table, study.classes, study.n_given, study.groups, rng)
        if is_hold_out:
            extra = study.extra_background if settings.recipe.wants_background else 0
            return _hold_outs(study, n_train, extra, n_test, ratio, scheme.repeats, seed)
        return _folds(study, scheme, seed)

    scores: list[FoldScores] = []
    of_trials: list[tuple[Trial, dict[str, list[Areas]]]] = []
    for label, settings in zip(_labels(methods), methods, strict=True):
        own_trials = [replace(own, method=label) for own in trials if own.settings == settings]
        if test_set:  # whose negatives must not count as given ones in training
            settings = replace(settings, background=data.negative_kinds(settings))
        study = Study(
            everything,
            settings,
            workers,
            max(int(pool_size), 1),
            also_tested=all_kinds,
            reach=0 if test_set or fold_table else _REACH,
        )
        all_splits = splits_of(study, settings)
        own_trials = possible(own_trials, min(len(split.train[0]) for split in all_splits))
        test = partial(_test, settings, own_trials, ratio, stated_ratio)
        by_split = list(study.map_splits(test, all_splits))
        scores += [replace(part, method=label) for parts, _ in by_split for part in parts]
        for index, trial in enumerate(own_trials):
            by_class = defaultdict(list)
            for _, results in by_split:
                for name, areas in results[index].items():
                    by_class[name].append(areas)
            of_trials.append((trial, by_class))
    shared = float(np.mean([len(split.test[0]) / len(split.train[0]) for split in all_splits]))
    return CrossValidation(scores, study.classes[0].name, stated_ratio, shared, of_trials)


def _test(
    settings: Settings,
    trials: Sequence[Trial],
    ratio: float,
    stated_ratio: float | None,
    study: Study,
    split: Split,
) -> tuple[list[FoldScores], list[dict[str, Areas]]]:
    """Return a method's scores on one split, and the areas of each trial."""
    tested = study.test_classes(split, ratio)
    scores = study.scores(settings, split, study.fit(settings, split)[0], tested)
    return scores, [trial.areas(study, split, tested, stated_ratio) for trial in trials]


def _labels(methods: Sequence[Settings]) -> list[str]:
    """Return a label for each method. Those of one name get the options in which they differ."""
    labels = []
    for settings in methods:
        namesakes = [other.departures() for other in methods if other.label == settings.label]
        differences = [
            f"{option} {value}"
            for option, value in settings.departures().items()
            if any(other.get(option) != value for other in namesakes)
        ]
        labels.append(" ".join([settings.label, *differences]))
    return named_apart(labels)


def _hold_out_sizes(scheme: Scheme, n_positives: int) -> tuple[int, int]:
    """The paper's sizes, shrunk in proportion if there are too few positives for them."""
    fitting = min(_TEST_SIZE, round(n_positives * _TEST_SIZE / (_TRAIN_SIZE + _TEST_SIZE)))
    n_test = scheme.test_size or min(fitting, n_positives - (scheme.train_size or 0))
    n_train = scheme.train_size or min(_TRAIN_SIZE, n_positives - n_test)
    if scheme.name == "holdout" and (min(n_train, n_test) < 1 or n_train + n_test > n_positives):
        raise CrescoutError(
            f"{n_positives} positives are too few for that; lower --train-size or --test-size"
        )
    return n_train, n_test


def _hold_outs(
    study: Study,
    n_train: int,
    n_extra: int,
    n_test: int,
    ratio: float,
    repeats: int | None,
    seed: int,
) -> list[Split]:
    # A small class of negatives keeps the same share for testing as the positives do.
    train_sizes = [
        min(n_train, max(len(examples) * n_train // (n_train + n_test), 1))
        + (examples.name == "genomic") * min(n_extra, len(examples) // 4)
        for examples in study.classes
    ]
    test_sizes = [n_test] + [max(round(n_test * ratio), 1)] * (len(study.classes) - 1)
    labels = [str(repeat + 1) for repeat in range(repeats or _REPEATS)]
    return [
        splits.hold_out(
            study.groups, train_sizes, test_sizes, random_stream(seed, "splits", label), label
        )
        for label in labels
    ]


def _folds(study: Study, scheme: Scheme, seed: int) -> list[Split]:
    if scheme.name == "chromosome":
        rng = random_stream(seed, "splits")
        return splits.by_chromosome(study.classes, study.groups, study.data.genome, rng)
    repeats = scheme.repeats or 1
    tags = [f"r{repeat + 1}-" if repeats > 1 else "" for repeat in range(repeats)]
    is_reversed = scheme.name == "reversed"
    n_folds = scheme.folds or (_REVERSED_FOLDS if is_reversed else _FOLDS)
    folds = []
    for tag in tags:
        folds += splits.k_fold(study.groups, n_folds, random_stream(seed, f"{tag}splits"), tag)
    return [Split(own.label, own.test, own.train) for own in folds] if is_reversed else folds
