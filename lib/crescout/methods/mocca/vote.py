"""One-against-one voting among any number of classes, of which only the first matters."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from crescout.base.arrays import Bools, Floats
from crescout.base.records import require, stored
from crescout.learners.decision import DecisionFunction


@stored("vote", decisions="forms")
@dataclass(frozen=True, eq=False)
class Vote:
    """A decision function per pair of classes, which is positive for the earlier class.

    The pairs are in the order of `combinations`, so those of the first class come first. With no
    classes the first never wins; alone, it always does.
    """

    n_classes: int
    decisions: list[DecisionFunction]

    def __post_init__(self) -> None:
        require(len(self.decisions) == comb(self.n_classes, 2), "a decision function per pair")

    def first_wins(self, columns: Floats) -> Bools:
        """Return for each column whether no class gets more votes than the first."""
        n_rivals = self.n_classes - 1
        if n_rivals < 1:
            return np.full(columns.shape[1], n_rivals == 0)
        beaten = np.array([decision.is_positive(columns) for decision in self.decisions[:n_rivals]])
        first_votes = beaten.sum(axis=0)
        wins = first_votes == n_rivals
        # A class that beats every rival wins, and one that beats under half of them loses. Only
        # the columns in between need the duels among the rivals.
        undecided = np.flatnonzero((2 * first_votes >= n_rivals) & ~wins)
        if len(undecided):
            columns = columns[:, undecided]
            rival_votes = (~beaten[:, undecided]).astype(np.int64)
            pairs = combinations(range(n_rivals), 2)
            for (earlier, later), decision in zip(pairs, self.decisions[n_rivals:], strict=True):
                earlier_wins = decision.is_positive(columns)
                rival_votes[earlier] += earlier_wins
                rival_votes[later] += ~earlier_wins
            wins[undecided] = first_votes[undecided] >= rival_votes.max(axis=0)
        return wins

    def lead(self, columns: Floats) -> Floats:
        """Return the mean decision value of the first class against each other one."""
        against_rivals = self.decisions[: self.n_classes - 1]
        return np.mean([decision.decide(columns) for decision in against_rivals], axis=0)
