"""One-against-one voting among any number of classes, of which only the first matters."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from crescout.base.arrays import Bools, Floats
from crescout.base.records import require, stored
from crescout.learners.decision import DecisionFunction


@stored("vote")
@dataclass(frozen=True, eq=False)
class Vote:
    """One form per pair of classes, in the order of `combinations`, positive for the earlier class.

    With no classes the first never wins; alone, it always does.
    """

    n_classes: int
    forms: list[DecisionFunction]

    def __post_init__(self) -> None:
        require(len(self.forms) == comb(self.n_classes, 2), "a vote needs a form per pair")

    def first_wins(self, columns: Floats) -> Bools:
        """Return for each column whether no class gets more votes than the first."""
        rivals = self.n_classes - 1
        if rivals < 1:
            return np.full(columns.shape[1], rivals == 0)
        beaten = np.array([form.is_positive(columns) for form in self.forms[:rivals]])
        own = beaten.sum(axis=0)
        wins = own == rivals
        # Under half of its duels cannot win and all of them must; only the rest need the others.
        undecided = np.flatnonzero((2 * own >= rivals) & ~wins)
        if len(undecided):
            columns, votes = columns[:, undecided], (~beaten[:, undecided]).astype(np.int64)
            for (a, b), form in zip(
                combinations(range(rivals), 2), self.forms[rivals:], strict=True
            ):
                a_wins = form.is_positive(columns)
                votes[a] += a_wins
                votes[b] += ~a_wins
            wins[undecided] = own[undecided] >= votes.max(axis=0)
        return wins

    def lead(self, columns: Floats) -> Floats:
        """Return the mean decision value of the first class against each other one."""
        return np.mean([form.decide(columns) for form in self.forms[: self.n_classes - 1]], axis=0)
