"""Precision-recall and ROC curves, and the bands about them."""

from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Floats, evenly_spaced
from crescout.model.held_out import HeldOutScores

_RESAMPLES = 200
#: A larger class is thinned to this many scores before it is resampled.
_MAX_RESAMPLED = 10_000
#: The values of recall, and of the false positive rate, at which curves are drawn.
GRID = np.linspace(0, 1, 201)


class Curves(NamedTuple):
    """The heights of the two curves at each value of GRID."""

    #: The precision at each recall.
    pr: Floats
    #: The recall at each false positive rate.
    roc: Floats


class Band(NamedTuple):
    """The lower and the upper edge of a band about the curves."""

    low: Curves
    high: Curves


def pr_and_roc(positives: Floats, negatives: Floats, ratio: float) -> Curves:
    """Return the curves of some scores. Precision is for `ratio` negatives per positive."""
    positives, negatives = np.sort(positives), np.sort(negatives)

    def share_reaching(ranked: Floats, thresholds: Floats) -> Floats:
        return 1 - np.searchsorted(ranked, thresholds) / len(ranked)

    thresholds = positives[np.minimum((1 - GRID) * len(positives), len(positives) - 1).astype(int)]
    recall = share_reaching(positives, thresholds)
    false_rate = share_reaching(negatives, thresholds)
    levels = np.append(np.inf, np.union1d(positives, negatives)[::-1])
    roc = np.interp(GRID, share_reaching(negatives, levels), share_reaching(positives, levels))
    return Curves(pr=recall / (recall + ratio * false_rate), roc=roc)


def curve_bands(positives: HeldOutScores, negatives: HeldOutScores, ratio: float) -> Band:
    """Return a 95% bootstrap band about `pr_and_roc`."""
    rng = np.random.default_rng(0)

    def resampled(held_out: HeldOutScores) -> Floats:
        scores = held_out.scores[evenly_spaced(len(held_out.scores), _MAX_RESAMPLED)]
        return rng.choice(scores, min(held_out.distinct, len(scores)))

    draws = [
        pr_and_roc(resampled(positives), resampled(negatives), ratio) for _ in range(_RESAMPLES)
    ]
    low, high = np.quantile(draws, [0.025, 0.975], axis=0)
    return Band(Curves(*low), Curves(*high))
