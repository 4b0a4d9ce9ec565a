import numpy as np
import pytest
from scipy.stats import beta

from crescout.regulons import solenoid


def test_the_spectrum_equals_its_slow_twin(rng):
    places = rng.integers(10**6, size=20)
    periods = rng.uniform(10**4, 10**6, 5)

    def score(period):
        phases = np.sort(places % period / period)
        surprises = []
        for span in range(1, 11):
            below = beta.cdf((np.roll(phases, -span) - phases) % 1, span, 20 - span)
            surprises.append(-np.log(2 * np.minimum(below, 1 - below)))
        return np.mean(surprises)

    assert solenoid.spectrum(places, periods) == pytest.approx([*map(score, periods)], abs=0.01)


def test_a_noisy_period_is_recovered_and_ranks_new_sites(rng):
    length = 4_600_000
    period = 117_000
    sites = (period * (rng.permutation(39) + rng.normal(0.5, 0.05, 39))).astype(int)
    places = solenoid.distinct_places(np.append(sites[:25], rng.integers(length, size=15)))
    periods = solenoid.periods_of(length)
    best = solenoid.best_periods(solenoid.spectrum(places, periods), periods, 1)[0]
    assert best == pytest.approx(period, rel=0.01)
    new = solenoid.positional_scores(sites[25:], places, best)
    others = solenoid.positional_scores(rng.integers(length, size=500), places, best)
    assert (new[:, None] > others).mean() > 0.8


def test_a_target_does_not_score_itself(rng):
    places = np.arange(50) * 20_000 + rng.integers(10_000, size=50)
    targets = solenoid.positional_scores(places, places, 12_345.0)
    others = solenoid.positional_scores(rng.integers(10**6, size=500), places, 12_345.0)
    assert targets.mean() == pytest.approx(others.mean(), abs=0.2)
