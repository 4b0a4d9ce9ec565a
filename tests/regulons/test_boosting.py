import numpy as np
import pytest

from crescout.regulons.boosting import fit_stumps


def test_boosting_equals_its_slow_twin(rng):
    labels = rng.random(61) < 0.3
    columns = rng.normal(size=(3, 61)) + labels * 0.8
    signs = np.where(labels, 1, -1)
    total = np.zeros(61)
    weights = np.where(labels, 0.5 / labels.sum(), 0.5 / (~labels).sum())
    stumps = [np.where(row > cut, 1, -1) for row in columns for cut in np.sort(row)[:-1]]
    fitted = fit_stumps(columns, labels, 4)
    for feature, threshold, stump_weight in zip(
        fitted.features, fitted.thresholds, fitted.weights, strict=True
    ):
        votes = np.where(columns[feature] > threshold, 1, -1)
        error = weights[votes != signs].sum()
        assert error == pytest.approx(min(weights[stump != signs].sum() for stump in stumps))
        assert stump_weight == pytest.approx(np.log((1 - error) / error) / 2)
        total += stump_weight * votes
        weights = weights * np.exp(-stump_weight * signs * votes)
        weights /= weights.sum()
    assert len(fitted.weights) == 4
    assert fitted.votes(columns).sum(axis=0) == pytest.approx(total)
