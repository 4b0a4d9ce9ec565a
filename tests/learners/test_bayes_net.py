from itertools import combinations, product
from math import lgamma, log, log2

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from crescout.learners.bayes_net import fit_bayes_net, soft_bit


def noisy_bits(rng, count, n_features):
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
    columns, labels = noisy_bits(rng, 400, 6)
    lines = [soft_bit(values) for values in columns]
    high = [
        1 / (1 + np.exp(-slope * values - intercept))
        for values, (slope, intercept) in zip(columns, lines, strict=True)
    ]

    def states(parents):
        for state in product((0, 1), repeat=len(parents)):
            bits = (high[p] if bit else 1 - high[p] for p, bit in zip(parents, state, strict=True))
            weights = np.prod([np.ones(400), *bits], axis=0)
            yield weights, weights[labels].sum(), weights[~labels].sum()

    def cost(parents):
        nats = sum(lgamma(2 + a + b) - lgamma(1 + a) - lgamma(1 + b) for _, a, b in states(parents))
        return nats / log(2) + log2(401) * log2(1.5) * len(parents)

    best = min(
        (parents for size in range(limit + 1) for parents in combinations(range(6), size)), key=cost
    )
    network = fit_bayes_net(columns[:, labels], columns[:, ~labels], limit)
    assert tuple(network.parents) == best
    probabilities = sum(weights * (a + 1) / (a + b + 2) for weights, a, b in states(best))
    assert network.decide(columns) + 0.5 == pytest.approx(probabilities)
    if limit > 2:
        assert best == (1, 3, 4)
        assert roc_auc_score(labels, probabilities) > 0.8
