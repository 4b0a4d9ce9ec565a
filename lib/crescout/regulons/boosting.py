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
    """Per round: a feature, the threshold above which it votes for a positive, and its say."""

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
    """Both classes start with half of the weight. A higher feature is always more positive."""
    order = np.argsort(columns, axis=1, kind="stable")
    ranked, signs = np.take_along_axis(columns, order, axis=1), np.where(labels, 1, -1)
    weights, chosen = np.where(labels, 0.5 / labels.sum(), 0.5 / (~labels).sum()), []
    for _ in range(rounds):
        # With a cut after each example: the positives at or under it, and the negatives over it.
        errors = weights[~labels].sum() + np.cumsum((signs * weights)[order], axis=1)[:, :-1]
        errors[ranked[:, 1:] == ranked[:, :-1]] = 1
        feature, cut = np.unravel_index(errors.argmin(), errors.shape)
        if (error := max(errors[feature, cut], _LEAST_ERROR)) >= 0.5 - 1e-9:
            break
        threshold, say = ranked[feature, cut : cut + 2].mean(), np.log((1 - error) / error) / 2
        weights = weights * np.exp(-say * signs * np.where(columns[feature] > threshold, 1, -1))
        weights /= weights.sum()
        chosen.append((feature, threshold, say))
    features, thresholds, says = np.array(chosen).reshape(-1, 3).T
    return Stumps(features.astype(np.int64), thresholds, says)
