from collections import defaultdict

import numpy as np
import pytest
from scipy import stats

from crescout import (
    Dataset,
    Examples,
    Scheme,
    Sequences,
    Settings,
    accuracies,
    cross_validate,
    load_examples,
    open_genome,
)
from crescout.base.intervals import Intervals
from crescout.examples.pools import ExamplePools
from crescout.training.auc import estimate, measure_aucs
from helpers import MOTIFS, element, random_dna, reverse_complement, unplaced

PREDICTOR = Settings("predictor", MOTIFS, window=300)


def test_copies_and_overlaps_share_a_fold(rng):
    texts = [element(rng) for _ in range(10)]
    shifted = [text[100:] + random_dna(rng, 100) for text in texts]
    positives = unplaced("yes", [*texts, *map(reverse_complement, texts), *shifted])
    data = Dataset.assemble(positives, [unplaced("no", [random_dna(rng, 300) for _ in range(30)])])
    folds = defaultdict(set)
    for part in cross_validate(data, [PREDICTOR]).scores:
        for name in part.names if part.class_name == "yes" else []:
            folds[int(name.split("_")[1]) % 10].add(part.fold)
    assert [len(of_family) for of_family in folds.values()] == [1] * 10


@pytest.mark.parametrize("scheme", [Scheme(), Scheme("holdout", repeats=3, ratio=5)])
def test_nothing_tested_was_fitted_on(scheme, monkeypatch):
    rng = np.random.default_rng(0)
    genome = Sequences.from_strings([random_dna(rng, 200_000)])
    starts = np.arange(0, 30_000, 1000)
    positives = Examples.placed("yes", genome, Intervals.of(0, starts, starts + 300))
    fitted, real = {}, ExamplePools.training_classes

    def spy(pools, split):
        classes, groups = real(pools, split)
        in_genome = classes.positives, classes.main_negatives
        fitted[split.label] = {name for examples in in_genome for name in examples.sequences.names}
        return classes, groups

    monkeypatch.setattr(ExamplePools, "training_classes", spy)
    result = cross_validate(Dataset.assemble(positives, genome=genome), [PREDICTOR], scheme)
    tested = [part for part in result.scores if part.class_name in ("yes", "genomic")]
    assert len(tested) == 2 * len(fitted) >= 6
    assert not any(fitted[part.fold] & set(part.names) for part in tested)


def test_length_alone_wins_nothing():
    rng = np.random.default_rng(0)
    long, short = ([random_dna(rng, length) for _ in range(150)] for length in (3000, 400))
    data = Dataset.assemble(unplaced("long", long), [unplaced("short", short)])
    result = cross_validate(data, [Settings("dummy-predictor", MOTIFS, window=300)])
    assert accuracies(result)[0][0].roc_auc.mean == pytest.approx(0.5, abs=0.1)


def rows_of(result, method):
    parts = (part for part in result.scores if part.method == method)
    return {(p.fold, p.class_name): (list(p.names), p.scores.tolist()) for p in parts}


@pytest.mark.parametrize(
    "scheme", [Scheme(folds=3, repeats=2, ratio=2), Scheme("holdout", repeats=2, ratio=2)]
)
def test_a_method_is_tested_as_if_it_were_alone(planted, scheme):
    methods = [
        Settings("predictor", MOTIFS, background=["published"]),
        Settings("dummy-predictor", MOTIFS, window=1500),
        Settings("kmer-motif"),
    ]
    with open_genome(planted.genome) as genome:
        data = Dataset.assemble(load_examples(planted.known, genome), genome=genome)
        together = cross_validate(data, methods, scheme)
        for settings in methods:
            alone = rows_of(cross_validate(data, [settings], scheme), settings.label)
            assert alone.items() <= rows_of(together, settings.label).items()
    tested = [rows_of(together, settings.label) for settings in methods]
    assert tested[0].keys() == tested[1].keys() == tested[2].keys()
    positives = [{key: rows[key][0] for key in rows if key[1] == "known"} for rows in tested]
    assert positives[0] == positives[1] == positives[2]


def test_two_settings_of_one_method_are_two_rows(examples):
    methods = [
        PREDICTOR,
        Settings("predictor", MOTIFS, window=20),
        Settings("predictor", MOTIFS[:1], window=20),
    ]
    rows, differences = accuracies(cross_validate(examples, methods))
    assert [row.method for row in rows] == [
        "predictor --window 300",
        "predictor --window 20",
        "predictor --window 20-2",
    ]
    assert [row.splits for row in rows] == [5] * 3
    assert differences[0].roc_auc.mean > 0


def test_aucs_by_hand():
    positives, negatives = np.array([4.0, 2]), np.array([3.0, 1])
    assert measure_aucs(positives, negatives, None) == pytest.approx(((1 + 2 / 3) / 2, 0.75, 0.5))
    assert measure_aucs(positives, negatives, 10) == pytest.approx(((1 + 2 / 12) / 2, 0.75, 1 / 11))


def test_intervals_are_students_widened_for_shared_data(rng):
    values = rng.normal(0.02, 0.05, 10)
    plain, shared, expected = (
        estimate(values, 0, -1),
        estimate(values, 0.3, -1),
        stats.ttest_1samp(values, 0),
    )
    assert (plain.low, plain.high) == pytest.approx(expected.confidence_interval())
    assert plain.p_value == pytest.approx(expected.pvalue)
    assert shared.high - shared.low == pytest.approx(2 * (plain.high - plain.low))
