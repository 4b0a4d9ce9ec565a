import pytest

from crescout.methods.kmer_motif.dinucleotides import N_TERMS, composition_terms, weigh_terms


def test_weighing_terms_equals_forming_them(rng):
    scores, weights = rng.normal(0, 3, (11, 40)), rng.normal(size=N_TERMS)
    assert weigh_terms(scores, weights) == pytest.approx(weights @ composition_terms(scores))
