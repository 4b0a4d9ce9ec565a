import numpy as np
import pytest

from crescout import Workers
from crescout.explanation.boruta import CONFIRMED, REJECTED, boruta, false_discoveries


def noisy_bits(rng, count, n_features):
    """Features 1 and 3 tell only together, and feature 4 a little on its own."""
    bits = rng.random((n_features, count)) < 0.5
    labels = rng.random(count) < 0.05 + 0.6 * (bits[1] ^ bits[3]) + 0.3 * bits[4]
    return 5 * bits + rng.normal(size=bits.shape), labels


@pytest.mark.parametrize("seed", range(3))
def test_boruta_confirms_the_planted_features_and_no_noise(seed):
    rng = np.random.default_rng(seed)
    columns, labels = noisy_bits(rng, 500, 12)
    decisions = boruta(columns, labels, rng, Workers(2)).decisions
    assert np.flatnonzero(decisions == CONFIRMED).tolist() == [1, 3, 4]
    assert (decisions == REJECTED).sum() >= 7


def test_boruta_confirms_little_of_added_noise():
    rng = np.random.default_rng(0)
    assert false_discoveries(*noisy_bits(rng, 300, 6), 2, rng, Workers(2)) <= 0.5
