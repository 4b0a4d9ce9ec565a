"""Cross-validating methods on the same splits."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crescout.analyses import splits
from crescout.analyses.areas import Areas
from crescout.analyses.dataset import Dataset
from crescout.analyses.fold_scores import FoldScores, pooled
from crescout.analyses.independent import combined, independent_split
from crescout.analyses.requests import FOLD_RATIO, Scheme
from crescout.analyses.splits import Split
from crescout.analyses.study import Study
from crescout.analyses.trials import Trial, possible
from crescout.base.errors import CrescoutError, UsageError
from crescout.base.randomness import random_stream
from crescout.base.workers import Workers
from crescout.formats.fold_table import FoldTable
from crescout.models.settings import Settings
from crescout.models.validation import Tested

_FOLDS, _REVERSED_FOLDS = 5, 10
# The hold-out of Bredesen and Rehmsmeier 2019.
_TRAIN_SIZE, _TEST_SIZE, _REPEATS, _HOLD_OUT_RATIO = 110, 50, 50, 100


@dataclass(frozen=True)
class CrossValidation:
    """All test scores. In each split and method, the positives come first."""

    scores: list[FoldScores]
    positive_class: str
    #: Negatives per positive at which precision is stated; None for the numbers as they are.
    ratio: float | None
    #: Tested per training positive, which says how much the splits share.
    test_to_train: float
    #: How often a positive was tested, on average.
    times_tested: float
    #: Each trial's areas, by class of negatives and split.
    trials: list[tuple[Trial, dict[str, list[Areas]]]]

    def tested(self) -> dict[str, list[Tested]]:
        """Return each method's classes, pooled over the splits."""
        return {
            method: pooled([own for own in self.scores if own.method == method], self.times_tested)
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

    `trials` are variations on the methods, which are tested on the same splits. A `test_set`
    takes the place of the splits.
    """
    scheme, workers = scheme or Scheme(), workers or Workers()
    is_hold_out = scheme.name == "holdout"
    if (fold_table or test_set) and (
        scheme != Scheme(ratio=scheme.ratio) or (fold_table and test_set)
    ):
        option = "--fold-table" if fold_table else "--test-positives"
        raise UsageError(f"{option} sets the splits; leave out the other options that do")
    ratio = scheme.ratio or (_HOLD_OUT_RATIO if is_hold_out else FOLD_RATIO)
    n_train, n_test = _hold_out_sizes(scheme, len(data.positives))
    pool_size = n_train + n_test * ratio if is_hold_out else len(data.positives) * ratio
    if test_set:  # whose negatives must not count as given ones in training
        methods = [replace(own, background=data.negative_kinds(own)) for own in methods]
    everything = combined(data, test_set) if test_set else data
    study = Study(everything, methods, workers, max(int(pool_size), 1))
    rng = random_stream(methods[0].seed, "splits")
    if test_set:
        all_splits = [independent_split(study, data, rng)]
    elif fold_table:
        all_splits = splits.from_table(fold_table, study.classes, study.n_given, study.groups, rng)
    elif is_hold_out:
        extra = study.extra_background * any(own.recipe.wants_background for own in methods)
        all_splits = _hold_outs(study, n_train, extra, n_test, ratio, scheme.repeats, rng)
    else:
        all_splits = _folds(study, scheme, rng)

    stated_ratio = ratio if is_hold_out or not everything.negatives else scheme.ratio
    trials = possible(trials, min(len(split.train[0]) for split in all_splits))

    def test(alone: Study, split: Split) -> tuple[list[FoldScores], list[dict[str, Areas]]]:
        scanners = [alone.fit(own, split)[0] for own in methods]
        tested = alone.test_classes(split, ratio)
        scores = [
            alone.scores(method, split.label, scanner, examples)
            for method, scanner in zip(methods, scanners, strict=True)
            for examples in tested
        ]
        return scores, [trial.areas(alone, split, tested, stated_ratio) for trial in trials]

    by_split = list(study.map_splits(test, all_splits))
    scores = [part for parts, _ in by_split for part in parts]
    of_trials = [(trial, defaultdict[str, list[Areas]](list)) for trial in trials]
    for _, results in by_split:
        for (_, by_class), own in zip(of_trials, results, strict=True):
            for name in own:
                by_class[name].append(own[name])
    shared = float(np.mean([len(split.test[0]) / len(split.train[0]) for split in all_splits]))
    times_tested = sum(len(split.test[0]) for split in all_splits) / len(study.classes[0])
    return CrossValidation(
        scores, study.classes[0].name, stated_ratio, shared, times_tested, [*of_trials]
    )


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
    rng: np.random.Generator,
) -> list[Split]:
    # A small class of negatives keeps the same share for testing as the positives do.
    train_sizes = [
        min(n_train, max(len(examples) * n_train // (n_train + n_test), 1))
        + (examples.name == "genomic") * min(n_extra, len(examples) // 4)
        for examples in study.classes
    ]
    test_sizes = [n_test] + [max(round(n_test * ratio), 1)] * (len(study.classes) - 1)
    return [
        splits.hold_out(study.groups, train_sizes, test_sizes, rng, str(repeat + 1))
        for repeat in range(repeats or _REPEATS)
    ]


def _folds(study: Study, scheme: Scheme, rng: np.random.Generator) -> list[Split]:
    if scheme.name == "chromosome":
        return splits.by_chromosome(study.classes, study.groups, study.data.genome, rng)
    repeats = scheme.repeats or 1
    tags = [f"r{repeat + 1}-" if repeats > 1 else "" for repeat in range(repeats)]
    is_reversed = scheme.name == "reversed"
    n_folds = scheme.folds or (_REVERSED_FOLDS if is_reversed else _FOLDS)
    folds = [split for tag in tags for split in splits.k_fold(study.groups, n_folds, rng, tag)]
    return [Split(own.label, own.test, own.train) for own in folds] if is_reversed else folds
