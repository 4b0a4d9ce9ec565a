"""Probit BART (Chipman et al. 2010): a sum of small trees, averaged over their posterior.

`bart_fit.py` fits it.
"""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from crescout.base.arrays import Floats, Ints, Singles
from crescout.base.jit import kernel
from crescout.base.records import require, stored
from crescout.learners.decision import DecisionFunction
from crescout.learners.forest import LEAF, Forest


@stored("bart")
@dataclass(frozen=True, eq=False)
class Bart(DecisionFunction):
    """The probability minus 0.5, averaged over draws. `forest` lists their trees draw by draw."""

    forest: Forest
    n_draws: int
    offset: float

    def __post_init__(self) -> None:
        require(self.n_draws > 0 and len(self.forest.sizes) % self.n_draws == 0, "ragged draws")

    @property
    def n_features(self) -> int:
        return self.forest.n_features

    @property
    def importances(self) -> Floats:
        return self.forest.importances

    @property
    def _values_per_example(self) -> int:
        return max(self.n_draws, int(self.forest.sizes.max()))

    def _decide(self, columns: Floats) -> Floats:
        sums = np.zeros((self.n_draws, columns.shape[1]))
        _sum_small_trees(
            columns=np.ascontiguousarray(columns, np.float32),
            sizes=self.forest.sizes,
            features=self.forest.features,
            values=self.forest.values,
            below=np.empty((self.forest.sizes.max(), columns.shape[1]), np.float32),
            sums=sums,
        )
        return scipy.special.ndtr(self.offset + sums).mean(axis=0) - 0.5


@kernel
def _sum_small_trees(
    columns: Singles,
    sizes: Ints,
    features: NDArray[np.int32],
    values: Singles,
    below: Singles,
    sums: Floats,
) -> None:
    """Add the leaves that each example reaches to its draw's row of `sums`.

    A tree has only a split or two, so it is quicker to try them all, on many examples at once,
    than to follow each example's path. `below` has the leaf that each would reach from a node.
    """
    n_examples = columns.shape[1]
    root = 0
    for tree in range(len(sizes)):
        left = sizes[tree]
        for node in range(sizes[tree] - 1, -1, -1):
            feature, value = features[root + node], values[root + node]
            if feature == LEAF:
                for i in range(n_examples):
                    below[node, i] = value
            else:
                left -= 2
                for i in range(n_examples):
                    if_left, if_right = below[left, i], below[left + 1, i]
                    below[node, i] = if_right if columns[feature, i] > value else if_left
        draw = tree * len(sums) // len(sizes)
        for i in range(n_examples):
            sums[draw, i] += below[0, i]
        root += sizes[tree]
