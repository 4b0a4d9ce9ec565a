"""The two-boxes view, on planted promoters."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from crescout.base.dna import UNKNOWN, encode
from crescout.regulons.two_boxes import read_promoters, two_box_scores
from helpers import random_dna, reverse_complement

LENGTH = 400


def promoters(rng, count, site=lambda: ""):
    rows = []
    for _ in range(count):
        end = site() + random_dna(rng, rng.integers(30, 120))
        rows.append(encode(random_dna(rng, LENGTH - len(end)) + end))
    return read_promoters(np.array(rows))


@pytest.mark.parametrize("spacer", [8, 17])
def test_boxes_of_no_known_family_are_learned_with_their_spacer_and_strand(spacer):
    rng = np.random.default_rng(spacer)

    def site(extra=0):
        return "GCGTA" + random_dna(rng, spacer + extra + rng.integers(-1, 2)) + "CATGG"

    decoys = {
        "no site": lambda: "",
        "the other strand": lambda: reverse_complement(site()),
        "too far apart": lambda: site(extra=9),
    }
    training = {"targets": promoters(rng, 30, site), "others": promoters(rng, 300)}
    of_targets = two_box_scores(**training, tested=promoters(rng, 100, site))
    for name, decoy in decoys.items():
        of_decoys = two_box_scores(**training, tested=promoters(rng, 100, decoy))
        labels = np.arange(200) < 100
        assert roc_auc_score(labels, np.append(of_targets, of_decoys)) > 0.95, name


def test_promoters_of_unknown_bases_score_alike():
    unknown = read_promoters(np.full((6, LENGTH), UNKNOWN, np.uint8))
    scores = two_box_scores(targets=unknown, others=unknown, tested=unknown)
    assert np.isfinite(scores).all()
    assert len(set(scores)) == 1
