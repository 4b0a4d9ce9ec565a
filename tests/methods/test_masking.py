"""What a window of a `--features` model loses with its central base, against masking each one."""

from dataclasses import replace

import numpy as np
import pytest

from crescout import Motif
from crescout.base.dna import UNKNOWN, encode
from crescout.base.tracks import Steps
from crescout.features import spaces
from crescout.features.feature_set import FeatureSet
from crescout.features.names import FEATURES
from crescout.features.signals import Signals
from crescout.learners.decision import GaussianExpansion, Polynomial
from crescout.learners.effects import FeatureSpread
from crescout.methods.custom.scorer import FeatureScorer
from crescout.model.scorer import Scorer
from crescout.motifs.matrices import Matrix
from helpers import element, random_dna

LENGTH = 700
SMALL = {"transitions": "transitions:2", "words": "words:3", "nPair": "nPair:9"}
MOTIFS = [
    Motif("short", "GGA"),
    Motif("long", "CANNNNTG"),
    Matrix.of("matrix", np.log([[3, 0.3, 0.3, 0.4], [0.2, 3, 0.4, 0.4]] * 3)).at_p_value(
        0.02, np.full(4, 0.25)
    ),
]


def decision_function(kind, n_features, rng):
    if kind == "gaussian":
        centres = rng.random((5, n_features)) / n_features
        return GaussianExpansion(0.0, np.full(n_features, 0.05), centres, rng.normal(size=5))
    square = rng.normal(size=(n_features, n_features))
    return Polynomial(0.5, [rng.normal(size=n_features), square + square.T])


@pytest.mark.parametrize(
    ("window", "kind"), [(10, "quadratic"), (61, "gaussian"), (80, "quadratic")]
)
@pytest.mark.parametrize("names", [*([name] for name in FEATURES), ["nOcc", "MDP", "GC", "tracks"]])
def test_sliding_equals_masking_each_window(rng, monkeypatch, names, window, kind):
    monkeypatch.setattr(spaces, "_BLOCK_VALUES", 500)
    codes = rng.integers(4, size=LENGTH, dtype=np.uint8)
    codes[200:300] = codes[rng.integers(LENGTH, size=10)] = UNKNOWN
    tracks = {"mark": Steps.of_bases(0, rng.random(LENGTH))}
    signals = Signals(["mark"], [], skips_uncovered=False)
    features = FeatureSet([SMALL.get(name, name) for name in names], MOTIFS, signals)
    spread = FeatureSpread(np.zeros(len(features)), np.ones(len(features)))
    scorer = FeatureScorer(features, decision_function(kind, len(features), rng), spread, None)
    positions = np.r_[0:350, 400, 402, 450:LENGTH]

    expected = Scorer.masking_losses(scorer, codes, positions, window, tracks)
    assert expected.any() == (names != ["tracks"])
    losses = scorer.masking_losses(codes, positions, window, tracks)
    assert losses == pytest.approx(expected, rel=1e-6, abs=1e-9)


def test_so_it_does_for_the_epipredictor(rng, models):
    scorer = replace(models["epipredictor"].scorer, min_gc=0.45)
    codes = encode(element(rng, 600) + random_dna(rng, 400, unknown=0.02))
    positions = np.arange(len(codes))
    expected = Scorer.masking_losses(scorer, codes, positions, 300, {})
    assert expected.any()
    assert scorer.masking_losses(codes, positions, 300, {}).tolist() == expected.tolist()
