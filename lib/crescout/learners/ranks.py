"""The ROC AUC, for code that should not wait for scikit-learn to be imported."""

import numpy as np

from crescout.base.arrays import Bools, Floats


def share_below(scores: Floats, others: Floats) -> Floats:
    """Return for each score the share of the others that are lower. A tie counts half."""
    ranked = np.sort(others)
    ranks = np.searchsorted(ranked, scores, "left") + np.searchsorted(ranked, scores, "right")
    return ranks / (2 * len(others))


def roc_auc(scores: Floats, is_positive: Bools) -> float:
    """Return how often a positive outscores a negative."""
    return float(share_below(scores[is_positive], scores[~is_positive]).mean())
