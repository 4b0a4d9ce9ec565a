"""AdaBoost over several views at once (Elati et al. 2013).

All views share one weight per example, and each round keeps the best stump of any view. That is
AdaBoost on the features of all the views together, so views only matter in reading the result.
"""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints

ROUNDS = 20
_LEAST_ERROR = 1e-4


@dataclass(frozen=True)
class Stumps:
    """Per round: a feature, the threshold above which it votes for a positive, and its weight."""

    features: Ints
    thresholds: Floats
    weights: Floats

    def votes(self, columns: Floats) -> Floats:
        """Return by feature and example the sum of its stumps' votes."""
        signs = np.where(columns[self.features] > self.thresholds[:, None], 1, -1)
        votes = np.zeros(columns.shape)
        np.add.at(votes, self.features, self.weights[:, None] * signs)
        return votes


def fit_stumps(columns: Floats, labels: Bools, rounds: int = ROUNDS) -> Stumps:
    """Fit stumps to features (rows) of examples (columns). A higher value is always more positive.

    Both classes start with half of the weight.
    """
    order = np.argsort(columns, axis=1, kind="stable")
    ascending = np.take_along_axis(columns, order, axis=1)
    signs = np.where(labels, 1, -1)
    weights = np.where(labels, 0.5 / labels.sum(), 0.5 / (~labels).sum())
    features = []
    thresholds = []
    stump_weights = []
    for _ in range(rounds):
        # With a cut after each example: the positives at or under it, and the negatives over it.
        errors = weights[~labels].sum() + np.cumsum((signs * weights)[order], axis=1)[:, :-1]
        errors[ascending[:, 1:] == ascending[:, :-1]] = 1  # no cut parts equal values
        feature, cut = np.unravel_index(errors.argmin(), errors.shape)
        error = max(errors[feature, cut], _LEAST_ERROR)
        if error >= 0.5 - 1e-9:
            break
        threshold = ascending[feature, cut : cut + 2].mean()
        stump_weight = np.log((1 - error) / error) / 2
        votes = np.where(columns[feature] > threshold, 1, -1)
        weights = weights * np.exp(-stump_weight * signs * votes)
        weights /= weights.sum()
        features.append(feature)
        thresholds.append(threshold)
        stump_weights.append(stump_weight)
    return Stumps(np.array(features, np.int64), np.array(thresholds), np.array(stump_weights))
