"""Logistic regression on a few features, each with its own penalty and, if asked, its sign.

scikit-learn has neither, and would take longer to import than a fit takes.
"""

import numpy as np

from crescout.base.arrays import Bools, Floats

_MAX_STEPS = 50
_TOLERANCE = 1e-4


def sigmoid(log_odds: Floats) -> Floats:
    """Return the probabilities that have these log-odds."""
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def log_likelihood(log_odds: Floats, labels: Bools) -> float:
    """Return the logarithm of the probability that these log-odds give the labels."""
    return float(labels @ log_odds - np.logaddexp(0, log_odds).sum())


def fit_logistic(
    features: Floats,
    labels: Bools,
    penalties: Floats | float,
    is_non_negative: Bools | bool = False,
    offsets: Floats | float = 0.0,
) -> tuple[float, Floats]:
    """Return an intercept and a weight per column.

    The L2 `penalties` apply to standardised features. `is_non_negative` says which weights may
    not be negative: the most negative of them is set to 0 and the rest refitted, until none is.
    `offsets` are a known part of each example's log-odds.
    """
    means = features.mean(axis=0)
    deviations = features.std(axis=0)
    is_used = np.append(True, deviations > 1e-9)
    deviations = np.where(is_used[1:], deviations, 1)
    design = np.column_stack([np.ones(len(labels)), (features - means) / deviations])
    ridge = np.append(1e-6, np.broadcast_to(penalties, len(means)))
    is_bounded = np.append(False, np.broadcast_to(is_non_negative, len(means)))
    weights = np.zeros(len(ridge))
    while True:
        weights[~is_used] = 0
        weights[is_used] = _newton(
            design[:, is_used], labels, offsets, ridge=ridge[is_used], weights=weights[is_used]
        )
        if not (weights[is_bounded] < 0).any():
            intercept, slopes = weights[0], weights[1:]
            return float(intercept - slopes @ (means / deviations)), slopes / deviations
        is_used[np.argmin(weights * is_bounded)] = False


def _newton(
    design: Floats, labels: Bools, offsets: Floats | float, *, ridge: Floats, weights: Floats
) -> Floats:
    """Minimise the penalised loss from `weights` on, halving any step that raises it."""

    def loss(weights: Floats) -> float:
        return float(ridge @ weights**2 / 2) - log_likelihood(offsets + design @ weights, labels)

    for _ in range(_MAX_STEPS):
        probabilities = sigmoid(offsets + design @ weights)
        curvature = (design.T * (probabilities * (1 - probabilities))) @ design + np.diag(ridge)
        step = np.linalg.solve(curvature, (labels - probabilities) @ design - ridge * weights)
        before = loss(weights)
        while np.abs(step).max() > _TOLERANCE and loss(weights + step) > before:
            step /= 2
        weights = weights + step
        if np.abs(step).max() <= _TOLERANCE:
            break
    return weights
