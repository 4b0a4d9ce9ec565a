import numpy as np
import pytest

import twins
from crescout.base.dna import encode
from crescout.features.pairs import PairRule
from crescout.features.window_sums import WindowSums
from crescout.motifs.matching import find_occurrences
from helpers import MOTIFS, element, random_dna


@pytest.fixture
def text(rng):
    return element(rng) + random_dna(rng, 3000, 0.01) + element(rng)


def test_window_sums_equal_a_count_in_each_window(rng, text):
    window = int(rng.integers(10, 600))
    step = int(rng.integers(5, 90))
    found = find_occurrences(MOTIFS, encode(text))
    weights = rng.normal(size=(3, 3))
    weights += weights.T
    singles, pairs = WindowSums(len(text), window, step), WindowSums(len(text), window, step)
    singles.add(found, weights[0, found.motif])
    PairRule.counting(219, by_gap=False, itself=True).add(
        pairs, found, np.zeros((3, 3), int), weights
    )
    inside = [
        [site for site in twins.listed(found) if start <= site.start and site.end <= start + window]
        for start in range(0, len(text) - window + 1, step)
    ]
    of_singles = [sum(weights[0, site.motif] for site in sites) for sites in inside]
    of_pairs = [
        sum(weights[pair] * count for pair, count in twins.pair_counts(sites).items())
        for sites in inside
    ]
    assert singles.per_kb() * window / 1000 == pytest.approx(of_singles, abs=1e-6)
    assert pairs.per_kb() * window / 1000 == pytest.approx(of_pairs, abs=1e-6)
