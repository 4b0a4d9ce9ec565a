from collections import Counter

import numpy as np
import pytest

from crescout import Sequences, Workers
from crescout.features.feature_set import FeatureSet
from crescout.features.transitions import in_paths, tree_kmers, tree_levels
from crescout.transitions.tree import Differences, path_p_value
from helpers import random_dna


def test_frequencies_equal_counting_one_strand(rng):
    texts = [random_dna(rng, length, 0.02) for length in (*rng.integers(1, 900, 9), 2)]
    features = FeatureSet(["transitions:3", "words:4"], [])
    columns = features.of_sequences(Sequences.from_strings(texts), Workers(2), is_whole=True)
    for text, values in zip(texts, columns.T, strict=True):
        counts = Counter(text[i : i + k] for k in range(1, 5) for i in range(len(text) - k + 1))
        kmers = tree_kmers(4)
        expected = [
            counts[kmer] / (sum(counts[kmer[:-1] + base] for base in "ACGT") or 1) for kmer in kmers
        ]
        expected += [counts[kmer] / max(len(text.replace("N", "")), 1) for kmer in kmers]
        assert values == pytest.approx(expected)


def test_paths_follow_kmers_by_their_last_base():
    kmers = tree_kmers(4)
    signs = np.array(
        [
            (kmer in ("CG", "CGC", "CGCT", "CGCA", "GCT", "T")) - (kmer in ("A", "AT", "TT"))
            for kmer in kmers
        ]
    )
    found = Differences(4, *np.zeros((4, len(kmers))), signs, np.zeros(len(kmers)))
    assert found.paths() == [(1, "CGCA", 3), (1, "CGCT", 3), (-1, "AT", 2)]
    assert {kmers[i] for i in np.flatnonzero(found.is_in_path)} == {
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
    expected = np.mean([in_paths(draw).sum() >= in_paths(is_chosen).sum() for draw in draws])
    assert path_p_value(is_chosen, 3, 12_000, rng, Workers(2)) == pytest.approx(expected, abs=0.045)
