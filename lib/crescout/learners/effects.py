"""What each feature, and each pair of features, does to a decision function.

Effects are measured about the mean training example, in steps of one standard deviation, so that
features in different units compare. For a linear or quadratic function they are its weights.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats
from crescout.base.records import require, stored

Decide = Callable[[Floats], Floats]

_BLOCK = 256


@stored("feature-spread")
@dataclass(frozen=True, eq=False)
class FeatureSpread:
    """The mean and the standard deviation of each feature, in training."""

    means: Floats
    deviations: Floats

    def __post_init__(self) -> None:
        require(
            self.means.ndim == 1 and self.means.shape == self.deviations.shape, "a ragged spread"
        )
        require(np.isfinite(self.means + self.deviations).all(), "a spread is not a number")

    def __len__(self) -> int:
        return len(self.means)

    @classmethod
    def of(cls, *classes: Floats) -> FeatureSpread:
        """Return the spread of examples, which are columns."""
        columns = np.concatenate(classes, axis=1)
        if not columns.size:
            return cls(*np.zeros((2, len(columns))))
        return cls(columns.mean(axis=1), columns.std(axis=1))

    def effects(self, decide: Decide, about: Floats | None = None) -> Floats:
        """Return how much a step up in each feature adds."""
        centre = (self.means if about is None else about)[:, None]
        effects = []
        for start in range(0, len(self), _BLOCK):
            steps = np.eye(len(self), min(_BLOCK, len(self) - start), -start)
            steps *= self.deviations[:, None]
            effects.append((decide(centre + steps) - decide(centre - steps)) / 2)
        return np.concatenate(effects)

    def pair_effects(self, decide: Decide) -> Floats:
        """Return the weight of the product of each two features, as `triu_indices` lists them."""
        curvature = np.array(
            [
                self.effects(decide, self.means + step) - self.effects(decide, self.means - step)
                for step in np.diag(self.deviations)
            ]
        )
        return (curvature / (2 + 2 * np.eye(len(self))))[np.triu_indices(len(self))]
