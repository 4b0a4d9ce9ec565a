from collections import Counter

import numpy as np
import pytest
from scipy import stats

from crescout import Sequences, Workers
from crescout.features.feature_set import FeatureSet
from crescout.features.transitions import in_paths, tree_kmers, tree_levels
from crescout.learners.welch import WelchTester
from crescout.transitions.tree import Differences, path_p_value
from helpers import random_dna


def test_frequencies_equal_counting_one_strand(rng):
    texts = [random_dna(rng, length, 0.02) for length in (*rng.integers(1, 900, 9), 2)]
    features = FeatureSet(["transitions:3", "words:4"], [])
    columns = features.of_sequences(Sequences.from_strings(texts), Workers(2), is_whole=True)
    for text, values in zip(texts, columns.T, strict=True):
        counts = Counter(text[i : i + k] for k in range(1, 5) for i in range(len(text) - k + 1))
        words = tree_kmers(4)
        expected = [counts[w] / (sum(counts[w[:-1] + base] for base in "ACGT") or 1) for w in words]
        expected += [counts[word] / max(len(text.replace("N", "")), 1) for word in words]
        assert values == pytest.approx(expected)


def test_welchs_test_equals_scipys(rng):
    columns = np.vstack(
        [rng.exponential(rng.uniform(1e-4, 9, (300, 1)), (300, 30)), np.full(30, 0.1)]
    )
    labels = rng.permuted(np.tile(np.arange(30) < 9, (5, 1)), axis=1)
    test = WelchTester(columns).test(labels)
    for row, own in enumerate(labels):
        expected = stats.ttest_ind(columns[:-1, own], columns[:-1, ~own], axis=1, equal_var=False)
        assert test.p_values[row] == pytest.approx([*expected.pvalue, 1])
        signs = np.sign(expected.statistic) * (expected.pvalue < 0.05)
        assert test.signs(0.05)[row].tolist() == [*signs, 0]


def test_paths_follow_words_by_their_last_base():
    words = tree_kmers(4)
    signs = np.array(
        [(w in ("CG", "CGC", "CGCT", "CGCA", "GCT", "T")) - (w in ("A", "AT", "TT")) for w in words]
    )
    found = Differences(4, *np.zeros((4, len(words))), signs, np.zeros(len(words)))
    assert found.paths() == [(1, "CGCA", 3), (1, "CGCT", 3), (-1, "AT", 2)]
    assert {words[i] for i in np.flatnonzero(found.is_in_path)} == {
        "CG",
        "CGC",
        "CGCT",
        "CGCA",
        "A",
        "AT",
    }


def test_the_test_of_paths_equals_plain_redrawing(rng):
    levels = tree_levels(3)
    is_chosen = rng.random(len(levels)) < 0.25
    draws = np.hstack(
        [rng.permuted(np.tile(is_chosen[levels == n], (2000, 1)), axis=1) for n in (1, 2, 3)]
    )
    expected = np.mean([in_paths(own).sum() >= in_paths(is_chosen).sum() for own in draws])
    assert path_p_value(is_chosen, 3, 12_000, rng, Workers(2)) == pytest.approx(expected, abs=0.045)
