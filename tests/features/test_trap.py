from math import exp, log

import numpy as np
import pytest

from crescout import Matrix, Sequences, load_motifs, trap_affinities
from crescout.base.dna import encode
from crescout.features.feature_set import FeatureSet
from helpers import random_dna, reverse_complement


def affinity(counts, text, gc, r0):
    """TRAP as its formulas read."""
    counts = (counts + 1).tolist()
    shares = [1 - gc, gc, gc, 1 - gc]

    def bound(site):
        energy = 0
        for column, base in zip(counts, map("ACGT".index, site), strict=True):
            best = column.index(max(column))
            is_tied = max(column[0], column[3]) == max(column[1], column[2])
            ratio = column[best] / column[base] * (1 if is_tied else shares[base] / shares[best])
            energy += log(ratio) / 0.7
        odds = (r0 or exp(0.584 * len(counts) - 5.66)) * exp(-energy)
        return odds / (1 + odds)

    sites = (text[i : i + len(counts)] for i in range(len(text) - len(counts) + 1))
    both = ((bound(site), bound(reverse_complement(site))) for site in sites if "N" not in site)
    return sum(forward + reverse - forward * reverse for forward, reverse in both)


def test_the_reference_value(tmp_path):
    (tmp_path / "m").write_text(">m\nA 5 10 3\nC 4 12 5\nG 3 5 3\nT 1 3 10\n")
    sequences = Sequences.from_strings(["ACTGACGTGTGCACACGATGCTAGCTG", "AC"])
    values = trap_affinities(load_motifs(tmp_path / "m"), sequences)
    assert values[:, 0] == pytest.approx([0.18273337, 0], abs=3e-8)


def test_windows_equal_the_formulas(rng):
    counts = [rng.poisson(rng.choice([0.3, 20], (rng.integers(1, 25), 4))) for _ in range(11)]
    motifs = [
        Matrix.of(
            "m",
            np.log((4 * pwm_counts + 1) / (pwm_counts.sum(axis=1)[:, None] + 1)),
            sites=1.0 * pwm_counts.sum(axis=1),
        )
        for pwm_counts in counts
    ]
    gc = rng.choice([0.5, 0.41])
    r0 = rng.choice([0, 1.793])
    text = random_dna(rng, 200, 0.01)
    window = int(rng.integers(10, 90))
    step = int(rng.choice([17, 95]))
    features = FeatureSet([f"TRAP:{gc}:{r0}"], motifs)
    (values,) = features.blocks(features.stretch(encode(text), window, step))
    parts = [text[start : start + window] for start in range(0, 201 - window, step)]
    expected = [
        [affinity(pwm_counts, part, gc, r0) / len(part.replace("N", "")) for part in parts]
        for pwm_counts in counts
    ]
    np.testing.assert_allclose(values, expected, rtol=1e-5, atol=1e-13)
