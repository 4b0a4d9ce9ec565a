"""Sums over the occurrences inside each window, in time linear in both.

An occurrence adds its weight at the first window that holds it, and takes it away after the last.
Weights are fixed-point integers, so sums are exact and cannot depend on where a chunk began.
"""

import numpy as np

from crescout.base.arrays import Floats, Ints, count_windows
from crescout.base.jit import kernel
from crescout.motifs.matching import Occurrences

#: The number 1 in fixed point.
_UNIT = 2.0**32


def fixed_point(weights: Floats) -> Ints:
    """Return weights as fixed-point integers."""
    return np.rint(weights * _UNIT).astype(np.int64)


class WindowSums:
    """The changes of some sums (in columns) from each window of a stretch of DNA to the next."""

    def __init__(self, length: int, window: int, step: int, n_sums: int = 1) -> None:
        self.window, self.step = window, step
        self.changes = np.zeros((count_windows(length, window, step) + 1, n_sums), np.int64)

    def holding(self, occurrences: Occurrences) -> tuple[Ints, Ints]:
        """Return the first window that holds each occurrence whole, and the one after the last."""
        first = np.maximum(-((self.window - occurrences.end) // self.step), 0)
        return first, np.minimum(occurrences.start // self.step + 1, len(self.changes) - 1)

    def add(self, occurrences: Occurrences, weights: Floats, column: Ints | int = 0) -> None:
        """Add each occurrence's weight to the windows that hold it."""
        first, after = self.holding(occurrences)
        amounts = fixed_point(weights) * (first < after)
        width = self.changes.shape[1]
        np.add.at(self.changes.ravel(), np.minimum(first, after) * width + column, amounts)
        np.subtract.at(self.changes.ravel(), after * width + column, amounts)

    def totals(self, scale: float = 1) -> Floats:
        """Return a row per window."""
        totals = np.empty((len(self.changes) - 1, self.changes.shape[1]))
        _accumulate(self.changes, scale / _UNIT, np.zeros_like(self.changes[0]), totals)
        return totals

    def per_kb(self) -> Floats:
        """Return each window's first sum, per 1,000 bases."""
        return self.totals(1000 / self.window)[:, 0]


@kernel
def _accumulate(changes: Ints, scale: float, running: Ints, out: Floats) -> None:
    if len(running) == 1:  # a loop over one column would cost several times as much
        total = 0
        for i in range(len(out)):
            total += changes[i, 0]
            out[i, 0] = total * scale
        return
    for i in range(len(out)):
        for j in range(len(running)):
            running[j] += changes[i, j]
            out[i, j] = running[j] * scale
