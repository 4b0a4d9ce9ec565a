"""Feature spaces about how far each occurrence of a motif lies from its partners in the window.

A window is measured in time linear in its occurrences, and not at all if they are the last one's.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.jit import kernel
from crescout.features.spaces import FeatureSpace, Name, Stretch

#: The mean distance to the nearest partner, between centres; the mean gap to the farthest; the
#: mean gap to all; and the number that have a partner within reach, per base.
NEAREST, FARTHEST, MEAN, PAIRED = range(4)
_FAR = 1 << 40
_COUNT, _LOW, _HIGH, _SEEN = range(4)


class Distances(FeatureSpace):
    """A feature per ordered pair of motifs or, with `to_any`, per motif."""

    def __init__(self, n_motifs: int, measure: int, reach: int = 0, to_any: bool = False) -> None:
        self._measure, self._reach, self._to_any = measure, reach, to_any
        self._shape = n_motifs, 1 if to_any else n_motifs
        self.size = self._shape[0] * self._shape[1]

    def names(self, motifs: Sequence[str]) -> list[Name]:
        return list(product(motifs, [""] if self._to_any else motifs))

    def values(self, stretch: Stretch) -> Floats:
        found, (n_motifs, n_partners) = stretch.occurrences, self._shape
        table = np.stack([found.motif, found.motif * (not self._to_any), found.start, found.end], 1)
        values = np.empty((len(stretch), n_motifs, n_partners))
        centres = found.start + found.end
        in_reach = np.searchsorted(centres, centres + 2 * stretch.window) - np.arange(len(found))
        most = int(in_reach.max(initial=0))
        _measure_windows(
            table, stretch.window, stretch.step, self._measure, self._reach,
            np.empty((most, 4), np.int64), np.empty((most, n_partners), np.int64),
            np.empty((4, n_partners), np.int64), np.empty(n_motifs, np.int64), values,
        )  # fmt: skip
        rows = values.reshape(len(stretch), self.size)
        return rows * stretch.per_base[:, None] if self._measure == PAIRED else rows


@kernel
def _measure_windows(
    table: Ints,
    window: int,
    step: int,
    measure: int,
    reach: int,
    held: Ints,
    apart: Ints,
    partners: Ints,
    counts: Ints,
    values: Floats,
) -> None:
    """A row of `table` is an occurrence's motif, its number as a partner, its start and its end."""
    left, last_count = 0, -1
    for index in range(len(values)):
        begin, count, is_same = index * step, 0, True
        while left < len(table) and table[left, 2] < begin:
            left += 1
        for i in range(left, len(table)):
            if table[i, 2] + table[i, 3] > 2 * (begin + window):
                break
            if table[i, 2] >= begin and table[i, 3] <= begin + window:
                is_same &= table[i, 3] <= begin - step + window
                for column in range(4):
                    held[count, column] = table[i, column]
                count += 1
        if is_same and count == last_count:
            _copy(values[index - 1], values[index])
        else:
            _measure(held[:count], window, measure, reach, apart, partners, counts, values[index])
        last_count = count


@kernel
def _copy(source: Floats, target: Floats) -> None:
    for a in range(len(source)):
        for b in range(source.shape[1]):
            target[a, b] = source[a, b]


@kernel
def _measure(
    held: Ints,
    window: int,
    measure: int,
    reach: int,
    apart: Ints,
    partners: Ints,
    counts: Ints,
    out: Floats,
) -> None:
    _summarise(held, partners, counts, out)
    if measure == MEAN:
        _sum_gaps(held, partners, out)
    elif measure == FARTHEST:
        for i in range(len(held)):
            for b in range(out.shape[1]):
                gap = max(held[i, 2] - partners[_LOW, b], partners[_HIGH, b] - held[i, 3])
                out[held[i, 0], b] += max(gap, 0)
    else:
        _nearest(held, partners[_SEEN], apart)
        for i in range(len(held)):
            for b in range(out.shape[1]):
                out[held[i, 0], b] += (
                    apart[i, b] <= 2 * reach if measure == PAIRED else apart[i, b] / 2
                )
    for a in range(len(out) * (measure != PAIRED)):
        for b in range(out.shape[1]):
            others = partners[_COUNT, b] - (a == b or out.shape[1] == 1)
            terms = counts[a] * (others if measure == MEAN else min(others, 1))
            out[a, b] = out[a, b] / terms if terms > 0 else window


@kernel
def _summarise(held: Ints, partners: Ints, counts: Ints, out: Floats) -> None:
    """Count each motif and partner, and find each partner's first end and last start."""
    for b in range(out.shape[1]):
        partners[_COUNT, b], partners[_LOW, b], partners[_HIGH, b] = 0, _FAR, -_FAR
    for a in range(len(out)):
        counts[a] = 0
        for b in range(out.shape[1]):
            out[a, b] = 0
    for i in range(len(held)):
        b = held[i, 1]
        counts[held[i, 0]] += 1
        partners[_COUNT, b] += 1
        partners[_LOW, b] = min(partners[_LOW, b], held[i, 3])
        partners[_HIGH, b] = max(partners[_HIGH, b], held[i, 2])


@kernel
def _nearest(held: Ints, seen: Ints, apart: Ints) -> None:
    """Write the half bases from each occurrence to the nearest other one of each partner."""
    for b in range(len(seen)):
        seen[b] = -_FAR
    for i in range(len(held)):
        for b in range(len(seen)):
            apart[i, b] = held[i, 2] + held[i, 3] - seen[b]
        seen[held[i, 1]] = held[i, 2] + held[i, 3]
    for b in range(len(seen)):
        seen[b] = _FAR
    for i in range(len(held) - 1, -1, -1):
        for b in range(len(seen)):
            apart[i, b] = min(apart[i, b], seen[b] - held[i, 2] - held[i, 3])
        seen[held[i, 1]] = held[i, 2] + held[i, 3]


@kernel
def _sum_gaps(held: Ints, partners: Ints, out: Floats) -> None:
    """Sum the gaps of all ordered pairs, from running sums of the ends to the left."""
    number, ends = partners[_LOW], partners[_HIGH]
    for b in range(len(out)):
        number[b] = ends[b] = 0
    longest = 0
    for i in range(len(held)):
        a, start, end = held[i, 0], held[i, 2], held[i, 3]
        for b in range(len(out)):
            gaps = number[b] * start - ends[b]
            out[a, b] += gaps
            out[b, a] += gaps
        for j in range(i - 1, -1, -1):  # an overlap is a gap of 0, not a negative one
            if held[j, 2] + held[j, 3] + longest <= 2 * start:
                break
            out[a, held[j, 0]] += max(held[j, 3] - start, 0)
            out[held[j, 0], a] += max(held[j, 3] - start, 0)
        number[a], ends[a], longest = number[a] + 1, ends[a] + end, max(longest, end - start)
