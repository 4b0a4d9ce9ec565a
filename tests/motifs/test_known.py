"""The shipped collection, and the k-mers by which its matrices are screened."""

import numpy as np

from crescout.kmers.reading import KMER_LENGTH, kmer_bases
from crescout.motifs.discovery.known import matching_kmers
from crescout.motifs.jaspar import jaspar_core


def test_the_shipped_collection_loads():
    motifs = {motif.name: motif for motif in jaspar_core()}
    assert len(motifs) == len(jaspar_core()) > 2000
    assert motifs["MA0139.2 CTCF"].taxon == "vertebrates"
    for motif in motifs.values():
        assert np.allclose(motif.frequencies().sum(axis=1), 1)


def test_matching_kmers_are_those_that_scoring_every_kmer_finds():
    pwms = np.random.default_rng(0).normal(size=(3, KMER_LENGTH, 4))
    thresholds = np.array([3.0, 100.0, 0.0])
    scores = pwms[:, np.arange(KMER_LENGTH), kmer_bases(KMER_LENGTH, is_stranded=True)].sum(axis=2)
    matrix, kmer = np.nonzero(scores >= thresholds[:, None])
    matches = matching_kmers(pwms, thresholds)
    assert np.array_equal(matches.matrix, matrix)
    assert np.array_equal(matches.kmer, kmer)
    assert np.allclose(matches.score, scores[matrix, kmer])
