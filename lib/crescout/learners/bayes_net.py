"""BNFinder's classifier (Wilczynski and Dojer 2009): the class, as the child of a few features.

Each feature becomes a soft bit, and every set of parents up to a size is scored by BDe. The counts
of the sets that share all but two parents come from one matrix product.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.errors import UsageError
from crescout.base.records import require, stored
from crescout.learners.decision import DecisionFunction
from crescout.learners.logistic import sigmoid

MAX_PARENTS, MAX_SETS = 6, 20_000_000
#: What a continuous parent costs, in bits per bit of the number of examples.
_PARENT_COST = np.log2(1.5)


@stored("bayes-net")
@dataclass(frozen=True, eq=False)
class BayesNet(DecisionFunction):
    """The probability of the first class, less a half."""

    width: int
    parents: Ints
    #: Per parent: the log-odds that it is high are `slope * x + intercept`.
    slopes: Floats
    intercepts: Floats
    #: Of the first class, per state of the parents; the first parent is the highest bit.
    chances: Floats

    def __post_init__(self) -> None:
        count = self.parents.size
        require(
            self.parents.shape == self.slopes.shape == self.intercepts.shape == (count,), "ragged"
        )
        require(count <= MAX_PARENTS and self.chances.shape == (2**count,), "a chance per state")
        require(((self.parents >= 0) & (self.parents < self.width)).all(), "no such parent")

    @property
    def n_features(self) -> int:
        return self.width

    @property
    def _values_per_example(self) -> int:
        return len(self.chances)

    def _decide(self, columns: Floats) -> Floats:
        bits = sigmoid(self.slopes[:, None] * columns[self.parents] + self.intercepts[:, None])
        return self.chances @ _states(bits) - 0.5


def fit_bayes_net(first: Floats, second: Floats, max_parents: int) -> BayesNet:
    """Return the best network for examples (columns) of two classes."""
    columns = np.concatenate([first, second], axis=1)
    if comb(len(columns), min(max_parents, len(columns))) > MAX_SETS:
        raise UsageError(
            f"{len(columns):,} features make over {MAX_SETS:,} sets of {max_parents} parents; "
            "lower --max-parents, or choose fewer features"
        )
    slopes, intercepts = np.array([soft_bit(values) for values in columns]).T
    classes = [sigmoid(slopes[:, None] * own + intercepts[:, None]) for own in (first, second)]
    cost = _PARENT_COST * np.log2(columns.shape[1] + 1)
    candidates = _best_sets(classes, min(max_parents, len(columns)))
    parents = np.array(min(candidates, key=lambda own: own[0] + cost * len(own[1]))[1], np.int64)
    counts = [_states(bits[parents]).sum(axis=1) for bits in classes]
    chances = (counts[0] + 1) / (counts[0] + counts[1] + 2)
    return BayesNet(len(columns), parents, slopes[parents], intercepts[parents], chances)


def soft_bit(values: Floats) -> tuple[float, float]:
    """Part values in two by 2-means. Return the slope and intercept of the high one's log-odds."""
    if not np.ptp(values):
        return 0.0, 0.0
    cut, last = float(np.median(values)), np.nan
    for _ in range(100):
        is_high = (np.sign(values - cut) + 1) / 2  # a tie is half in each
        share = is_high.mean()
        low, high = (float(np.average(values, weights=own)) for own in (1 - is_high, is_high))
        if cut == last:
            break
        cut, last = (low + high) / 2, cut
    squares = ((values - np.where(values > cut, high, low)) ** 2).sum() + (high - cut) ** 2
    slope = (high - low) / max(squares / len(values), 1e-300)
    return slope, float(np.log(share / (1 - share)) - slope * (low + high) / 2)


def _states(bits: Floats) -> Floats:
    """Return how far each example (a column) is in each state of some bits."""
    weights = np.ones((1, bits.shape[1]))
    for high in bits:
        weights = np.stack([weights * (1 - high), weights * high], axis=1).reshape(-1, len(high))
    return weights


def _bits_of(first: Floats, second: Floats) -> Floats:
    """Return BDe's cost of the data, from each class's count by state along the first axis."""
    from scipy.special import gammaln  # scoring should not wait for SciPy

    nats = gammaln(2 + first + second) - gammaln(1 + first) - gammaln(1 + second)
    return nats.sum(axis=0) / np.log(2)


def _best_sets(classes: list[Floats], max_parents: int) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Yield the cost of the data under sets of parents, among them the best of each size."""
    yield float(_bits_of(*(np.array([bits.shape[1]]) for bits in classes))), ()
    singles = _bits_of(*(np.stack([(1 - bits).sum(axis=1), bits.sum(axis=1)]) for bits in classes))
    yield float(singles.min()), (int(singles.argmin()),)
    n_features = len(classes[0])
    for size in range(2, max_parents + 1):
        for fixed in combinations(range(n_features - 2), size - 2):
            free = max(fixed, default=-1) + 1
            a, b = np.triu_indices(n_features - free, 1)
            costs = _bits_of(
                *(_pair_counts(_states(c[list(fixed)]), c[free:], a, b) for c in classes)
            )
            best = int(costs.argmin())
            yield float(costs[best]), (*fixed, free + int(a[best]), free + int(b[best]))


def _pair_counts(weights: Floats, bits: Floats, a: Ints, b: Ints) -> Floats:
    """Return by state, of the fixed parents and of each pair `a` and `b`, a class's count."""
    counts = []
    for own in weights:
        scaled = bits * np.sqrt(own)
        both, each = (scaled @ scaled.T)[a, b], bits @ own
        counts += [own.sum() - each[a] - each[b] + both, each[b] - both, each[a] - both, both]
    return np.maximum(counts, 0)
