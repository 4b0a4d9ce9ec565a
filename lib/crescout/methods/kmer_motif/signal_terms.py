"""What signal adds to the default model: a quadratic in its means, on a scale from -1 to 1.

That scale is half the value's rank, which removes any skew, and half its size, which keeps the gap
between a mark that is present and one that is absent. The products let one mark depend on another.
"""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.intervals import Intervals
from crescout.base.records import require, stored
from crescout.base.tracks import Tracks
from crescout.features.signals import Signals
from crescout.model.explanation import WEIGHT, Weights

#: The scale is interpolated between this many quantiles of the training windows.
_KNOTS = 33
#: With more signals than this, only squares are added and no products of two.
_MAX_PAIRED = 20
_LINEAR_PENALTY = 3.0
_PRODUCT_PENALTY = 30.0


def box_means(signals: Signals, tracks: Tracks, windows: Intervals) -> Floats:
    """Return a row for each signal's mean in the windows, then each track's in their centres."""
    inset = 3 * windows.lengths // 8
    centres = Intervals(windows.lo + inset, windows.hi - inset)
    of_centres = [
        tracks[name].means(centres, skip_uncovered=signals.skips_uncovered)
        for name in signals.tracks
    ]
    return np.vstack([signals.means(tracks, windows), *of_centres])


@stored("signal-terms")
@dataclass(frozen=True, eq=False)
class SignalTerms:
    """Per row of `box_means`, ascending values and their ranks from -1 to 1; a weight per term."""

    signals: Signals
    knots: list[Floats]
    ranks: list[Floats]
    weights: Floats

    def __post_init__(self) -> None:
        require(len(self.knots) == len(self.ranks) == len(self._names), "knots per signal")
        for knots, ranks in zip(self.knots, self.ranks, strict=True):
            require(knots.ndim == 1 and len(knots) and knots.shape == ranks.shape, "ragged knots")
        require(self.weights.shape == self.penalties.shape, "a weight per term")

    @classmethod
    def unweighted(cls, signals: Signals, means: Floats, is_positive: Bools) -> SignalTerms:
        """Rank each signal among training windows, in which both classes count alike."""
        levels = (np.arange(_KNOTS) + 0.5) / _KNOTS
        counts = np.where(is_positive, 1 / is_positive.sum(), 1 / (~is_positive).sum())
        knots, ranks = [], []
        for values in means:
            quantiles = np.quantile(values, levels, method="inverted_cdf", weights=counts)
            distinct, tie = np.unique([values.min(), *quantiles, values.max()], return_inverse=True)
            knots.append(distinct)
            sizes = np.interp(distinct, quantiles[[0, -1]], [0, 1])
            ranks.append(np.bincount(tie, [0, *levels, 1]) / np.bincount(tie) + sizes - 1)
        first_factors, _ = _products(len(signals.names), len(means))
        return cls(signals, knots, ranks, weights=np.zeros(len(means) + len(first_factors)))

    @property
    def _names(self) -> list[str]:
        return [*self.signals.names, *(f"{name} at the centre" for name in self.signals.tracks)]

    @property
    def _pairs(self) -> tuple[Ints, Ints]:
        return _products(len(self.signals.names), len(self.knots))

    @property
    def penalties(self) -> Floats:
        first_factors, _ = self._pairs
        return np.repeat([_LINEAR_PENALTY, _PRODUCT_PENALTY], [len(self.knots), len(first_factors)])

    def _ranked(self, means: Floats) -> Floats:
        return np.array(list(map(np.interp, means, self.knots, self.ranks, strict=True)))

    def terms(self, means: Floats) -> Floats:
        """Return a row per term, from `box_means`."""
        ranked = self._ranked(means)
        first, second = self._pairs
        return np.vstack([ranked, ranked[first] * ranked[second]])

    def weigh(self, tracks: Tracks, windows: Intervals) -> Floats:
        """Return what the signal adds to each window's score."""
        ranked = self._ranked(box_means(self.signals, tracks, windows))
        linear = self.weights[: len(ranked)]
        square = np.zeros((len(ranked), len(ranked)))
        square[self._pairs] = self.weights[len(ranked) :]
        return np.einsum("ij,ij->j", square @ ranked + linear[:, None], ranked)

    def explain(self) -> list[Weights]:
        """Return the weights of the ranks, and of their products."""
        names = self._names
        linear, products = np.split(self.weights, [len(self.knots)])
        pairs = [(names[first], names[second]) for first, second in zip(*self._pairs, strict=True)]
        return [
            Weights.of("tracks", WEIGHT, names, linear),
            Weights("track pairs", WEIGHT, pairs, products),
        ]


def _products(n_signals: int, n_rows: int) -> tuple[Ints, Ints]:
    """Return every row with itself, and the signals' means in the whole window with each other."""
    first, second = np.triu_indices(n_signals if n_signals <= _MAX_PAIRED else 0, 1)
    return np.append(np.arange(n_rows), first), np.append(np.arange(n_rows), second)
