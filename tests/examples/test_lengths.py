"""Sequences that are not in a genome are used whole, and their length wins nothing."""

import numpy as np
import pytest

from crescout import Dataset, Settings, accuracies, cross_validate, train
from crescout.base.classes import ByClass
from crescout.examples.lengths import covering_pieces, pieces_like, shared_lengths
from helpers import random_dna, unplaced, with_site


def lengths(rng, count=200):
    return np.exp(rng.uniform(np.log(100), np.log(1500), count)).astype(np.int64)


def roc_auc(positives, negatives, **options):
    data = Dataset.assemble(unplaced("yes", positives), [unplaced("no", negatives)])
    return accuracies(cross_validate(data, [Settings(**options)]))[0][0].roc_auc.mean


@pytest.mark.parametrize("window", [None, 200])
def test_a_site_at_the_very_start_is_learned(window):
    rng = np.random.default_rng(0)
    starts = [with_site(rng, random_dna(rng, 40), spread=5) for _ in range(200)]
    positives = [start + random_dna(rng, n) for start, n in zip(starts, lengths(rng), strict=True)]
    assert roc_auc(positives, [random_dna(rng, 40 + n) for n in lengths(rng)], window=window) > 0.95


@pytest.mark.parametrize("factors", [(3, 1), (1, 3)])
def test_unequal_lengths_alone_are_at_chance(factors):
    rng = np.random.default_rng(0)
    classes = ([random_dna(rng, factor * n) for n in lengths(rng)] for factor in factors)
    assert roc_auc(*classes) == pytest.approx(0.5, abs=0.09)


def test_a_site_anywhere_in_positives_far_longer_than_the_negatives_is_learned():
    rng = np.random.default_rng(0)
    positives = [with_site(rng, random_dna(rng, 1500), spread=700) for _ in range(80)]
    assert roc_auc(positives, [random_dna(rng, n) for n in rng.integers(200, 400, 200)]) > 0.95


def test_the_window_is_not_that_of_the_shortest():
    rng = np.random.default_rng(0)
    positives, negatives = (
        unplaced(name, [random_dna(rng, n) for n in lengths(rng, 40)]) for name in "pn"
    )
    assert train(Dataset.assemble(positives, [negatives]), Settings()).window >= 500


def test_pieces_cover_the_positives_and_have_one_mix_of_lengths(rng):
    positives, negatives = lengths(rng), rng.integers(2000, 5000, 150)
    kept, of_negatives = shared_lengths(ByClass(positives, [negatives]))
    assert kept.tolist() == positives.tolist()
    pieces = covering_pieces(positives, np.minimum(kept, 500))
    covered = pieces.merged()
    assert (np.bincount(covered.chrom, covered.lengths) >= 0.95 * positives).all()
    others = pieces_like(negatives, pieces.lengths)
    assert (others.end <= negatives[others.chrom]).all()
    for in_positives, in_negatives in ((kept, of_negatives), (pieces.lengths, others.lengths)):
        assert np.quantile(in_negatives, [0.1, 0.5, 0.9]) == pytest.approx(
            np.quantile(in_positives, [0.1, 0.5, 0.9]), rel=0.05
        )
