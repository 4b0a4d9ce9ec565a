from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest
from scipy import stats

from crescout import Examples, Sequences, Workers
from crescout.base.intervals import Intervals
from crescout.examples.markov import MarkovChain
from crescout.examples.negatives import NegativeMaker
from crescout.examples.shuffling import shuffle_dinucleotides
from helpers import random_dna, random_intervals, strings


def test_the_markov_walk_equals_its_twin(rng):
    source, order = Sequences.from_strings([random_dna(rng, 300)]), int(rng.integers(4))
    chain = MarkovChain.fit(source, source.whole(), order, Workers())
    ours = chain.sample(np.array([40, 25]), np.random.default_rng(5))
    twin, totals, expected = np.random.default_rng(5), chain.counts.sum(axis=1), []
    for state, length in zip(
        twin.choice(4**order, 2, p=totals / totals.sum()), (40, 25), strict=True
    ):
        for _ in range(length):
            bounds = np.cumsum(chain.counts[state]) / totals[state]
            expected.append(np.searchsorted(bounds, twin.random(), "right"))
            state = (4 * state + expected[-1]) % 4**order
    assert ours.codes.tolist() == expected


def test_a_shuffle_keeps_every_dinucleotide(rng):
    texts = [random_dna(rng, length, 0.05) for length in (1, 2, 3, 10, 500)]
    shuffled = strings(shuffle_dinucleotides(Sequences.from_strings(texts), rng))
    assert [Counter(pairwise(text)) for text in shuffled] == [Counter(pairwise(t)) for t in texts]
    assert shuffled[-1] != texts[-1]


def test_shuffles_are_uniform_over_an_enumeration_of_them():
    text = "ACAGCAACG"
    alike = {"A" + "".join(middle) + "G" for middle in permutations(text[1:-1])}
    alike = {other for other in alike if Counter(pairwise(other)) == Counter(pairwise(text))}
    drawn = shuffle_dinucleotides(Sequences.from_strings([text] * 4000), np.random.default_rng(0))
    counts = Counter(strings(drawn))
    assert set(counts) == alike
    assert stats.chisquare(list(counts.values())).pvalue > 0.01


def gc(text):
    return (text.count("G") + text.count("C")) / len(text)


def test_genomic_negatives_match_and_stay_clear(rng):
    blocks = (rng.choice(list("ACGT"), 2000, p=[a, 0.5 - a, 0.5 - a, a]) for a in [0.2, 0.3] * 30)
    text = "".join("".join(block) + "N" * 10 for block in blocks)
    genome = Sequences.from_strings([text])
    starts = np.arange(100, 60_000, 4020)
    places = Intervals.of(0, starts, starts + rng.integers(100, 300, len(starts)))
    avoided = Intervals.concatenate([places, random_intervals(rng, 20, 100_000, 1000, 1)])
    like = Examples.placed("positives", genome, places)
    made = NegativeMaker(genome, avoided).make("genomic", like, 2 * len(like), rng, ["GC content"])
    texts, wanted = strings(made.sequences), strings(like.sequences)
    assert sorted(map(len, texts)) == sorted(map(len, wanted * 2))
    assert np.mean(list(map(gc, texts))) == pytest.approx(np.mean(list(map(gc, wanted))), abs=0.015)
    assert not made.places.overlaps(avoided).any()
    assert made.places.merged().lengths.sum() == made.places.lengths.sum()
    assert not any("N" * 10 in text for text in texts)


def test_coding_negatives_are_cut_from_the_joined_exons(rng, caplog):
    text = random_dna(rng, 3000)
    starts = np.arange(0, 3000, 100)
    genome, exons = Sequences.from_strings([text]), Intervals.of(0, starts, starts + 40)
    like = Examples.unplaced("positives", Sequences.from_strings(["A" * 150]))
    maker = NegativeMaker(genome, Intervals.of([0], [0], [1000]), exons)
    made = strings(maker.make("coding", like, 9, rng).sequences)
    joined = "".join(text[start : start + 40] for start in starts[10:])
    assert [len(fragment) for fragment in made if fragment in joined] == [150] * 5
    assert "room for only 5 of 9" in caplog.text
