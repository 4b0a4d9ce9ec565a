"""Precision-recall and ROC curves, and the bands about them."""

import numpy as np

from crescout.base.arrays import Floats, evenly_spaced
from crescout.model.held_out import HeldOutScores

_RESAMPLES, _MAX_RESAMPLED = 200, 10_000
#: The values of recall, and of the false positive rate, at which curves are drawn.
GRID = np.linspace(0, 1, 201)


def pr_and_roc(positives: Floats, negatives: Floats, ratio: float) -> Floats:
    """Return the precision at each recall of GRID, and the recall at each false positive rate.

    Precision is for `ratio` negatives per positive.
    """
    positives, negatives = np.sort(positives), np.sort(negatives)

    def share_reaching(ranked: Floats, thresholds: Floats) -> Floats:
        return 1 - np.searchsorted(ranked, thresholds) / len(ranked)

    thresholds = positives[np.minimum((1 - GRID) * len(positives), len(positives) - 1).astype(int)]
    recall, false = share_reaching(positives, thresholds), share_reaching(negatives, thresholds)
    levels = np.append(np.inf, np.union1d(positives, negatives)[::-1])
    roc = np.interp(GRID, share_reaching(negatives, levels), share_reaching(positives, levels))
    return np.array([recall / (recall + ratio * false), roc])


def curve_bands(positives: HeldOutScores, negatives: HeldOutScores, ratio: float) -> Floats:
    """Return the lower and the upper end of a 95% bootstrap band about `pr_and_roc`."""
    rng = np.random.default_rng(0)

    def resampled(tested: HeldOutScores) -> Floats:
        scores = tested.scores[evenly_spaced(len(tested.scores), _MAX_RESAMPLED)]
        return rng.choice(scores, min(tested.distinct, len(scores)))

    draws = [
        pr_and_roc(resampled(positives), resampled(negatives), ratio) for _ in range(_RESAMPLES)
    ]
    return np.quantile(draws, [0.025, 0.975], axis=0)
