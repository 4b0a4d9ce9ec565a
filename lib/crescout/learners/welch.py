"""Welch's test of every feature at once, under any number of labellings."""

from dataclasses import dataclass

import numpy as np
import scipy

from crescout.base.arrays import Bools, Floats

#: A variance this small, relative to the feature's total variance, is a rounding error.
_NEGLIGIBLE = 1e-12
#: Values that are copied and tested at a time.
_BLOCK_VALUES = 1 << 18


@dataclass(frozen=True)
class Welch:
    """By labelling and feature. A positive t is higher in the positives; a constant has 0."""

    t: Floats
    freedom: Floats

    @property
    def p_values(self) -> Floats:
        return 2 * scipy.special.stdtr(self.freedom, -np.abs(self.t))

    def signs(self, level: float) -> np.ndarray:
        """Return 1 or -1 where p is under `level`, else 0. Few p-values need working out."""
        size = np.abs(self.t)
        # Every critical value lies between those of the most and the fewest degrees of freedom.
        lowest, highest = -scipy.special.stdtrit(
            [self.freedom.max(), self.freedom.min()], level / 2
        )
        is_chosen = size > highest
        is_close = (size >= lowest) & (size <= highest)
        is_chosen[is_close] = Welch(self.t[is_close], self.freedom[is_close]).p_values < level
        return np.sign(self.t).astype(np.int8) * is_chosen


class WelchTester:
    """Tests one table of features, with an example per column, under many labellings."""

    def __init__(self, columns: Floats) -> None:
        self._centred = columns.T - columns.mean(axis=1)
        self._centred[:, np.ptp(columns, axis=1) == 0] = 0  # and not a rounding error
        self._squares = self._centred**2
        self._total_squares = self._squares.sum(axis=0)

    def test(self, labels: Bools) -> Welch:
        """Test under each row of `labels`. Every row must have the same number of positives."""
        weights = labels.astype(np.float64)
        n_examples = labels.shape[-1]
        n_positives = int(np.atleast_2d(labels)[0].sum())
        n_negatives = n_examples - n_positives
        # Features are centred, so the negatives' sum is minus the positives'.
        sums = weights @ self._centred
        squared_sums = sums * sums
        squares = weights @ self._squares
        least = _NEGLIGIBLE * self._total_squares / n_examples**2 + 1e-150

        def variance_of_mean(class_squares: Floats, count: int) -> Floats:
            scatter = class_squares - squared_sums / count
            return np.maximum(scatter / max(count * (count - 1), 1), least)

        positive_variance = variance_of_mean(squares, n_positives)
        variance = positive_variance + variance_of_mean(self._total_squares - squares, n_negatives)
        share = positive_variance / variance
        freedom = 1 / (
            share**2 / max(n_positives - 1, 1) + (1 - share) ** 2 / max(n_negatives - 1, 1)
        )
        return Welch(
            t=sums * (1 / n_positives + 1 / n_negatives) / np.sqrt(variance), freedom=freedom
        )


def welch_test(positives: Floats, negatives: Floats) -> Welch:
    """Test each feature (row) once, a few at a time so as to need little memory."""
    labels = np.repeat([True, False], [positives.shape[1], negatives.shape[1]])
    size = max(_BLOCK_VALUES // len(labels), 16)
    tests = []
    for first in range(0, len(positives), size):
        rows = slice(first, first + size)
        block = np.hstack([positives[rows], negatives[rows]], dtype=np.float64)
        tests.append(WelchTester(block).test(labels))
    return Welch(
        t=np.concatenate([test.t for test in tests]),
        freedom=np.concatenate([test.freedom for test in tests]),
    )
