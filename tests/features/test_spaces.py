"""Each of MOCCA's feature spaces, against a case worked by hand and against its definition."""

from itertools import combinations, product
from math import cos, pi, sin
from statistics import mean

import numpy as np
import pytest

import twins
from crescout import Motif, Sequences, Workers
from crescout.base.dna import encode
from crescout.features import spaces
from crescout.features.feature_set import FeatureSet
from crescout.features.names import FEATURES
from helpers import MOTIFS, element, random_dna, reverse_complement
from twins import centre

# a at 0-3 and 10-13, and reversed at 30-33; b at 20-24. Centres: 1.5, 11.5, 31.5; and 22.
WORKED = "GGA" + "A" * 7 + "GGA" + "A" * 7 + "CACA" + "A" * 6 + "TCC" + "A" * 7
WORKED_MOTIFS = [Motif("a", "GGA"), Motif("b", "CACA")]


def wave(distance, period):
    return (1 + cos(2 * pi * distance / period)) / 2


def per_base(*counts):
    return [count / 40 for count in counts]


# Unordered pairs are aa, ab, bb; ordered ones aa, ab, ba, bb.
BY_HAND = {
    "nOcc": per_base(3, 1),
    "nPair:7": per_base(1, 2, 0),  # gaps: aa 7, 17, 27; ab 17, 7, 6
    "nOccPair:10": per_base(2, 1, 1, 0),
    "MDP": [40 / 3, 40.5 / 3, 9.5, 40],
    "MDPA": [29.5 / 3, 9.5],
    "MDD": [71 / 3, 10, 17, 40],
    "MDDA": [71 / 3, 17],
    "MDM": [17, 10, 10, 40],
    # aa: 10. ab: b lies 10.5 after the forward a, and 9.5 after the reversed one.
    "nPair2D:11:40": per_base(0, 0, 0, 1, 2 * cos(pi / 40), 0),
    # Self-pairs are at 0 + 10; aa at 10 + 10 counts twice; ab at 9.5 + 10.
    "PEDI:20:40:10": per_base(3 * 0.5 + 2 * 0, wave(19.5, 40), 0.5),
    "nPairDH:11": per_base(wave(10, 10.5), 1 + wave(9.5 + 5.25, 10.5), 0),
    "GC": per_base(8),
    "spectrum:1": per_base(32, 8),
}


def features_of(names, motifs, text, window, step):
    features = FeatureSet(names, motifs)
    return np.hstack(list(features.blocks(features.stretch(encode(text), window, step)))).T


def test_every_space_of_moccas_has_a_worked_case():
    assert {name.split(":")[0] for name in BY_HAND} == set(FEATURES) - {
        "TRAP",
        "tracks",
        "transitions",
        "words",
    }


@pytest.mark.parametrize("name", BY_HAND)
def test_a_case_worked_by_hand(name):
    (values,) = features_of([name], WORKED_MOTIFS, WORKED, 40, 1)
    assert values == pytest.approx(BY_HAND[name], abs=1e-9)


def gap(a, b):
    return max(a.start - b.end, b.start - a.end, 0)


def apart(a, b):
    return abs(centre(a) - centre(b))


def twin_of_pairs(kind, found, first, second):
    of_first, of_second = ([site for site in found if site.motif == m] for m in (first, second))
    pairs = list(combinations(of_first, 2) if first == second else product(of_first, of_second))
    close = [(a, b) for a, b in pairs if apart(a, b) <= 60]
    if kind == "nPair":
        return sum(gap(a, b) <= 60 for a, b in pairs)
    if kind == "cos":
        return sum(cos(2 * pi * apart(a, b) / 14) for a, b in close)
    if kind == "sin":
        signed = [
            apart(a, b) if first == second else a.sign * (centre(b) - centre(a)) for a, b in close
        ]
        return sum(sin(2 * pi * distance / 14) for distance in signed)
    if kind == "PEDI":
        shifted = [apart(a, b) + 3 for a, b in product(of_first, of_second)]
        return sum(wave(distance, 14) for distance in shifted if distance <= 60)
    return sum(wave(apart(a, b) + 5.25 * (a.sign != b.sign), 10.5) for a, b in close)


def twin_of_distances(kind, found, first, second, text):
    partners = [
        [(a, b) for b in found if b is not a and second in (b.motif, None)]
        for a in found
        if a.motif == first
    ]
    if kind == "nOccPair":
        return sum(any(apart(*pair) <= 60 for pair in pairs) for pairs in partners) / known(text)
    summary, measure = {"MDP": (min, apart), "MDD": (max, gap), "MDM": (mean, gap)}[kind[:3]]
    return mean(
        [summary(measure(*pair) for pair in pairs) for pairs in partners if pairs] or [len(text)]
    )


def known(text):
    return max(len(text) - text.count("N"), 1)


def twin(name, found, text):
    kind = name.split(":")[0]
    motifs = range(len(MOTIFS))
    if kind.startswith("MD") or kind == "nOccPair":
        pairs = product(motifs, [None] if kind.endswith("A") else motifs)
        return [twin_of_distances(kind, found, a, b, text) for a, b in pairs]
    if kind == "nOcc":
        counts = [sum(site.motif == motif for site in found) for motif in motifs]
    elif kind == "GC":
        counts = [text.count("G") + text.count("C")]
    elif kind == "spectrum":
        seen = [text[i : i + 3] for i in range(len(text) - 2)]
        kmers = [
            kmer
            for kmer in map("".join, product("ACGT", repeat=3))
            if kmer <= reverse_complement(kmer)
        ]
        counts = [seen.count(kmer) + seen.count(reverse_complement(kmer)) for kmer in kmers]
    else:
        counts = [
            twin_of_pairs(part, found, a, b)
            for part in (["cos", "sin"] if kind == "nPair2D" else [kind])
            for a in motifs
            for b in motifs[a:]
        ]
    return [count / known(text) for count in counts]


NAMES = [
    "nOcc",
    "nPair:60",
    "nOccPair:60",
    "MDP",
    "MDPA",
    "MDD",
    "MDDA",
    "MDM",
    "nPair2D:60:14",
    "PEDI:60:14:3",
    "nPairDH:60",
    "GC",
    "spectrum:3",
]


@pytest.fixture
def text(rng):
    return (
        element(rng) + random_dna(rng, 200, 0.02) + "GA" * 9 + "GTGTACGTTCTCTC" + element(rng, 150)
    )


def test_each_window_equals_the_twin(rng, text, monkeypatch):
    monkeypatch.setattr(spaces, "_BLOCK_VALUES", 1000)  # forces several blocks
    window = int(rng.integers(20, 250))
    step = int(rng.choice([3, 11, 300]))
    found = twins.stranded_occurrences(MOTIFS, text)
    expected = []
    for start in range(0, len(text) - window + 1, step):
        inside = [site for site in found if start <= site.start and site.end <= start + window]
        expected.append([v for n in NAMES for v in twin(n, inside, text[start : start + window])])
    values = features_of(NAMES, MOTIFS, text, window, step)
    np.testing.assert_allclose(values, expected, atol=1e-7)

    features = FeatureSet(NAMES, MOTIFS)
    weights = rng.normal(size=values.shape[1])
    weighed = features.weigh(features.stretch(encode(text), window, step), weights)
    np.testing.assert_allclose(weighed, values @ weights, atol=1e-6)


def test_both_strands_and_whole_sequences_give_the_same_features(text):
    sequences = Sequences.from_strings([text, reverse_complement(text), text])
    columns = FeatureSet(NAMES, MOTIFS).of_sequences(sequences, Workers(1))
    expected = features_of(NAMES, MOTIFS, text, len(text), 1)
    np.testing.assert_allclose(columns.T, expected.repeat(3, axis=0), atol=1e-7)
