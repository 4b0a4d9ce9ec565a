"""The precision of new calls, against simulated scans in which the truth is known."""

import numpy as np
import pytest

from crescout.prediction.new_precision import new_precision

THRESHOLDS = np.linspace(0, 12, 200)


def reaching(scores):
    return (scores >= THRESHOLDS[:, None]).sum(axis=1)


@pytest.mark.parametrize("separation", [2.5, 3.5, 8])
def test_it_is_the_share_of_true_ones_among_the_best_calls(separation):
    errors, of_counting = [], []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        held_out, unknown = (rng.normal(separation, 1, count) for count in (200, 1800))
        true, recall = reaching(unknown), reaching(held_out) / 200
        calls = true + reaching(rng.normal(0, 1, 100_000)).astype(float)
        stated = new_precision(1800, 200, 200, recall, calls, np.ones(len(calls)))
        assert (np.diff(stated) >= 0).all()
        rows = [np.flatnonzero(calls >= count)[-1] for count in (30, 300, 1500, 10_000)]
        errors.append(stated[rows] - true[rows] / calls[rows])
        of_counting.append((np.minimum(1800 * recall, calls) - true)[rows] / calls[rows])
    assert (np.mean(errors, axis=0) < 0.02).all()  # near 1, the error can only be on the safe side
    assert np.abs(errors)[:, 2:].mean() < 0.03
    assert np.abs(errors)[:, 0].mean() < 0.7 * np.abs(of_counting)[:, 0].mean()


def test_elements_that_share_calls_make_fewer_new_ones(rng):
    call_of_element = np.arange(3000).repeat(rng.geometric(0.6, 3000))
    is_known = rng.random(len(call_of_element)) < 0.4
    known, known_calls = is_known.sum(), len(set(call_of_element[is_known]))
    stated = new_precision(
        (~is_known).sum(),
        known,
        known,
        np.ones(1),
        np.array([40_000.0]),
        np.array([known_calls / known]),
    )
    assert stated[0] == pytest.approx((3000 - known_calls) / 40_000, rel=0.1)
