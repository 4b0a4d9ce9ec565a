"""The Bayesian network, and Boruta."""

from itertools import combinations, product
from math import lgamma, log, log2

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from crescout import Workers
from crescout.explanation.boruta import CONFIRMED, boruta, false_discoveries
from crescout.learners.bayes_net import fit_bayes_net, soft_bit


def planted(rng, count, n_features):
    """Features 1 and 3 tell only together, and feature 4 a little on its own."""
    bits = rng.random((n_features, count)) < 0.5
    labels = rng.random(count) < 0.05 + 0.6 * (bits[1] ^ bits[3]) + 0.3 * bits[4]
    return 5 * bits + rng.normal(size=bits.shape), labels


def test_a_soft_bit_worked_by_hand():
    # The means are 1 and 11 and the cut 6; the variance is (4 + (11 - 6)^2) / 4.
    assert soft_bit(np.array([0.0, 2, 10, 12])) == pytest.approx((10 / 7.25, -6 * 10 / 7.25))
    assert soft_bit(np.ones(5)) == (0, 0)


@pytest.mark.parametrize("limit", [1, 2, 3, 4])
def test_the_network_is_the_best_of_every_set_of_parents(rng, limit):
    columns, labels = planted(rng, 400, 6)
    lines = [soft_bit(values) for values in columns]
    high = [1 / (1 + np.exp(-a * x - b)) for x, (a, b) in zip(columns, lines, strict=True)]

    def states(parents):
        for state in product((0, 1), repeat=len(parents)):
            bits = (high[p] if bit else 1 - high[p] for p, bit in zip(parents, state, strict=True))
            weights = np.prod([np.ones(400), *bits], axis=0)
            yield weights, weights[labels].sum(), weights[~labels].sum()

    def cost(parents):
        nats = sum(lgamma(2 + a + b) - lgamma(1 + a) - lgamma(1 + b) for _, a, b in states(parents))
        return nats / log(2) + log2(401) * log2(1.5) * len(parents)

    best = min((own for size in range(limit + 1) for own in combinations(range(6), size)), key=cost)
    network = fit_bayes_net(columns[:, labels], columns[:, ~labels], limit)
    assert tuple(network.parents) == best
    chances = sum(weights * (a + 1) / (a + b + 2) for weights, a, b in states(best))
    assert network.decide(columns) + 0.5 == pytest.approx(chances)
    if limit > 2:
        assert best == (1, 3, 4)
        assert roc_auc_score(labels, chances) > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_boruta_confirms_the_planted_features_and_no_noise(seed):
    rng = np.random.default_rng(seed)
    columns, labels = planted(rng, 500, 12)
    decisions = boruta(columns, labels, rng, Workers(2)).decisions
    assert np.flatnonzero(decisions == CONFIRMED).tolist() == [1, 3, 4]
    assert (decisions < 0).sum() >= 7


def test_boruta_confirms_little_of_added_noise():
    rng = np.random.default_rng(0)
    assert false_discoveries(*planted(rng, 300, 6), 2, rng, Workers(2)) <= 0.5
