"""Window scores that are sums over the things inside each window, in time linear in both.

Each thing adds its weight where the first window that holds it starts, and takes it away after the
last. Weights are fixed-point integers, so sums are exact and cannot depend on where a chunk began.
"""

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.jit import kernel
from crescout.motifs.matching import Occurrences

_UNIT = 2.0**32


def fixed_point(weights: Floats) -> Ints:
    """Return weights in the form that is summed."""
    return np.rint(weights * _UNIT).astype(np.int64)


class WindowSums:
    """The changes of a sum from each window of a stretch of DNA to the next."""

    def __init__(self, length: int, window: int, step: int) -> None:
        self.window, self.step = window, step
        self.changes = np.zeros(max((length - window) // step + 1, 0) + 1, np.int64)

    def holding(self, occurrences: Occurrences) -> tuple[Ints, Ints]:
        """Return the first window that holds each occurrence whole, and the one after the last."""
        first = np.maximum(-((self.window - occurrences.end) // self.step), 0)
        return first, np.minimum(occurrences.start // self.step + 1, len(self.changes) - 1)

    def add(self, occurrences: Occurrences, weights: Floats) -> None:
        """Add each occurrence's weight to the windows that hold it."""
        first, after = self.holding(occurrences)
        amounts = fixed_point(weights) * (first < after)
        np.add.at(self.changes, np.minimum(first, after), amounts)
        np.subtract.at(self.changes, after, amounts)

    def per_kb(self) -> Floats:
        """Return each window's sum, per 1,000 bases."""
        scores = np.empty(len(self.changes) - 1)
        _accumulate(self.changes, 1000 / self.window / _UNIT, scores)
        return scores


@kernel
def _accumulate(changes: Ints, scale: float, out: Floats) -> None:
    total = 0
    for i in range(len(out)):
        total += changes[i]
        out[i] = total * scale
