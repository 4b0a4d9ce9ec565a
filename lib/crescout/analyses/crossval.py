"""Cross-validating methods on the same splits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crescout.analyses import splits
from crescout.analyses.dataset import Dataset
from crescout.analyses.examples import Examples
from crescout.analyses.requests import Scheme
from crescout.analyses.splits import Split
from crescout.analyses.study import Study
from crescout.base.arrays import Floats
from crescout.base.errors import CrescoutError, UsageError
from crescout.base.randomness import random_stream
from crescout.base.workers import Workers
from crescout.formats.fold_table import FoldTable
from crescout.models.settings import Settings

# The hold-out of Bredesen and Rehmsmeier 2019.
_TRAIN_SIZE, _TEST_SIZE, _REPEATS, _HOLD_OUT_RATIO = 110, 50, 50, 100
_FOLD_RATIO = 10


@dataclass(frozen=True)
class FoldScores:
    """The scores of one method on the test sequences of one class in one split."""

    method: str
    fold: str
    class_name: str
    names: Sequence[str]
    scores: Floats


@dataclass(frozen=True)
class CrossValidation:
    """All test scores. In each split and method, the positives come first."""

    scores: list[FoldScores]
    positive_class: str
    #: Negatives per positive at which precision is stated; None for the numbers as they are.
    ratio: float | None
    #: Tested per training positive, which says how much the splits share.
    test_to_train: float


def cross_validate(
    data: Dataset,
    methods: Sequence[Settings],
    scheme: Scheme | None = None,
    fold_table: FoldTable | None = None,
    workers: Workers | None = None,
) -> CrossValidation:
    """Fit each method from scratch on each split, and score the sequences that it did not see."""
    scheme, workers = scheme or Scheme(), workers or Workers()
    is_hold_out = scheme.name == "holdout"
    if fold_table and scheme != Scheme(ratio=scheme.ratio):
        raise UsageError("--fold-table sets the folds; leave out the other options that do")
    ratio = scheme.ratio or (_HOLD_OUT_RATIO if is_hold_out else _FOLD_RATIO)
    n_train, n_test = _hold_out_sizes(scheme, len(data.positives))
    pool_size = n_train + n_test * ratio if is_hold_out else len(data.positives) * ratio
    # Real negatives differ from the positives in GC content too, so test against matched ones.
    is_genomic = any("genomic" in data.negative_kinds(settings) for settings in methods)
    study = Study(data, methods, workers, max(int(pool_size), 1), ["genomic-gc"] * is_genomic)
    rng = random_stream(methods[0].seed, "splits")
    if fold_table:
        all_splits = splits.from_table(fold_table, study.classes, study.n_given, study.groups, rng)
    elif is_hold_out:
        all_splits = _hold_outs(study, n_train, n_test, ratio, scheme.repeats or _REPEATS, rng)
    else:
        all_splits = _folds(study, scheme, rng)

    def test(alone: Study, split: Split) -> list[FoldScores]:
        scanners = [alone.fit(own, alone.training_classes(own, split)) for own in methods]
        tested = list(_test_classes(alone, split, ratio))
        return [
            FoldScores(
                settings.method, split.label, examples.name, examples.sequences.names,
                scanner.best_scores(examples.sequences),
            )
            for settings, scanner in zip(methods, scanners, strict=True)
            for examples in tested
        ]  # fmt: skip

    scores = [part for parts in study.map_splits(test, all_splits) for part in parts]
    shared = float(np.mean([len(split.test[0]) / len(split.train[0]) for split in all_splits]))
    stated_ratio = ratio if is_hold_out or not data.negatives else scheme.ratio
    return CrossValidation(scores, study.classes[0].name, stated_ratio, shared)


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
    study: Study, n_train: int, n_test: int, ratio: float, repeats: int, rng: np.random.Generator
) -> list[Split]:
    # A small class of negatives keeps the same share for testing as the positives do.
    train_sizes = [
        min(n_train, max(len(examples) * n_train // (n_train + n_test), 1))
        for examples in study.classes
    ]
    test_sizes = [n_test] + [max(round(n_test * ratio), 1)] * (len(study.classes) - 1)
    return [
        splits.hold_out(study.groups, train_sizes, test_sizes, rng, str(repeat + 1))
        for repeat in range(repeats)
    ]


def _folds(study: Study, scheme: Scheme, rng: np.random.Generator) -> list[Split]:
    if scheme.name == "chromosome":
        return splits.by_chromosome(study.classes, study.groups, study.data.genome, rng)
    repeats = scheme.repeats or 1
    tags = [f"r{repeat + 1}-" if repeats > 1 else "" for repeat in range(repeats)]
    return [split for tag in tags for split in splits.k_fold(study.groups, scheme.folds, rng, tag)]


def _test_classes(study: Study, split: Split, ratio: float) -> Iterator[Examples]:
    if not len(split.test[0]):
        raise CrescoutError("every positive is related to one that trains; lower --train-size")
    for examples, rows in zip(study.classes, split.test, strict=True):
        if len(rows):
            yield examples[rows]
    for kind in study.derived_kinds:
        # A chain is a fit, so it is the training positives'; a shuffle is of the tested ones.
        like = study.classes[0][split.test[0] if kind == "shuffle" else split.train[0]]
        count = max(round(len(split.test[0]) * ratio), 1)
        yield study.make(kind, like, count, f"test {split.label}")
