"""Welch's test of every feature at once, under any number of labellings."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from crescout.base.arrays import Bools, Floats

#: A variance this small, beside the feature's own, is a rounding error.
_NOTHING = 1e-12


@dataclass(frozen=True)
class Welch:
    """By labelling and feature. A positive t is higher in the positives; a constant has 0."""

    t: Floats
    freedom: Floats

    @property
    def p_values(self) -> Floats:
        return 2 * stdtr(self.freedom, -np.abs(self.t))

    def signs(self, level: float) -> np.ndarray:
        """Return 1 or -1 where p is under `level`, else 0. Few p-values need working out."""
        size, limits = np.abs(self.t), [self.freedom.max(), self.freedom.min()]
        lowest, highest = -stdtrit(limits, level / 2)
        is_chosen, is_close = size > highest, (size >= lowest) & (size <= highest)
        is_chosen[is_close] = Welch(self.t[is_close], self.freedom[is_close]).p_values < level
        return np.sign(self.t).astype(np.int8) * is_chosen


class WelchTester:
    """Holds features, with an example per column."""

    def __init__(self, columns: Floats) -> None:
        self._centred = (columns - columns.mean(axis=1, keepdims=True)).T * (
            np.ptp(columns, axis=1) > 0
        )
        self._squares = self._centred**2
        self._total_squares = self._squares.sum(axis=0)

    def test(self, labels: Bools) -> Welch:
        """Each row of `labels` says which examples are positive. All have as many."""
        weights, n = labels.astype(np.float64), labels.shape[-1]
        a = int(np.atleast_2d(labels)[0].sum())
        sums, squares = weights @ self._centred, weights @ self._squares
        least, squared_sums = _NOTHING * self._total_squares / n**2 + 1e-150, sums * sums
        first = np.maximum((squares - squared_sums / a) / max(a * (a - 1), 1), least)
        second = self._total_squares - squares - squared_sums / (n - a)
        second = np.maximum(second / max((n - a) * (n - a - 1), 1), least)
        both = first + second
        share = first / both
        freedom = 1 / (share**2 / max(a - 1, 1) + (1 - share) ** 2 / max(n - a - 1, 1))
        return Welch(sums * (1 / a + 1 / (n - a)) / np.sqrt(both), freedom)
