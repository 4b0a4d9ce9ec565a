"""A decision function that reads only some of the features."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.records import require, stored
from crescout.learners.decision import DecisionFunction


@stored("selected", function="form")
@dataclass(frozen=True, eq=False)
class Selected(DecisionFunction):
    """A `function` of the features `chosen`, out of `width`."""

    width: int
    chosen: Ints
    function: DecisionFunction

    def __post_init__(self) -> None:
        require(
            self.chosen.shape == (self.function.n_features,), "the form does not fit the choice"
        )
        require(((self.chosen >= 0) & (self.chosen < self.width)).all(), "no such feature")

    @property
    def n_features(self) -> int:
        return self.width

    @property
    def importances(self) -> Floats | None:
        importances = self.function.importances
        if importances is None:
            return None
        return np.bincount(self.chosen, importances, self.width).astype(np.float64)

    @property
    def _values_per_example(self) -> int:
        return 1  # the function makes its own blocks

    def _decide(self, columns: Floats) -> Floats:
        return self.function.decide(columns[self.chosen])
