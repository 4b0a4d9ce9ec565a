"""Feature spaces about how far each occurrence of a motif lies from its partners in the window.

A window is measured in time linear in its occurrences, and not at all if they are the last one's.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.jit import kernel
from crescout.features.spaces import Name, PairSpace, Stretch

#: The measures. The mean distance to the nearest partner, between centres:
NEAREST = 0
#: The mean gap to the farthest partner.
FARTHEST = 1
#: The mean gap to all the partners.
MEAN = 2
#: The number of occurrences that have a partner within reach, per base.
PAIRED = 3

_FAR = 1 << 40
#: The columns of a table of occurrences. With `to_any`, every motif is partner 0.
_MOTIF, _PARTNER, _START, _END = range(4)
#: The rows of the summary of each partner in a window. The last is scratch space.
_COUNT, _FIRST_END, _LAST_START, _SEEN = range(4)


class Distances(PairSpace):
    """A feature per ordered pair of motifs or, with `to_any`, per motif."""

    def __init__(self, n_motifs: int, measure: int, reach: int = 0, to_any: bool = False) -> None:
        self._measure = measure
        self.is_per_base = measure == PAIRED
        self._reach = reach
        self._to_any = to_any
        self._n_motifs = n_motifs
        self._n_partners = 1 if to_any else n_motifs
        self.size = n_motifs * self._n_partners

    def names(self, motifs: Sequence[str]) -> list[Name]:
        return list(product(motifs, [""] if self._to_any else motifs))

    def values(self, stretch: Stretch) -> Floats:
        found = stretch.occurrences
        partner = np.zeros_like(found.motif) if self._to_any else found.motif
        table = np.stack([found.motif, partner, found.start, found.end], axis=1)
        values = np.empty((len(stretch), self._n_motifs, self._n_partners))
        centres = found.start + found.end
        in_reach = np.searchsorted(centres, centres + 2 * stretch.window) - np.arange(len(found))
        most = int(in_reach.max(initial=0))
        _measure_windows(
            table=table,
            window=stretch.window,
            step=stretch.step,
            measure=self._measure,
            reach=self._reach,
            held=np.empty((most, 4), np.int64),
            apart=np.empty((most, self._n_partners), np.int64),
            partners=np.empty((4, self._n_partners), np.int64),
            counts=np.empty(self._n_motifs, np.int64),
            values=values,
        )
        rows = values.reshape(len(stretch), self.size)
        return rows * stretch.per_base[:, None] if self.is_per_base else rows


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
    """Fill in `values` by window, motif and partner. `held` takes one window's occurrences."""
    left = 0
    last_count = -1
    for index in range(len(values)):
        begin = index * step
        count = 0
        is_same = True
        while left < len(table) and table[left, _START] < begin:
            left += 1
        for i in range(left, len(table)):
            if table[i, _START] + table[i, _END] > 2 * (begin + window):
                break
            if table[i, _START] >= begin and table[i, _END] <= begin + window:
                is_same &= table[i, _END] <= begin - step + window
                for column in range(4):
                    held[count, column] = table[i, column]
                count += 1
        if is_same and count == last_count:
            _copy(values[index - 1], values[index])
        else:
            _measure(
                held=held[:count],
                window=window,
                measure=measure,
                reach=reach,
                apart=apart,
                partners=partners,
                counts=counts,
                out=values[index],
            )
        last_count = count


@kernel
def _copy(source: Floats, target: Floats) -> None:
    for row in range(len(source)):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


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
    """Measure one window. A mean over no pairs is the window's length."""
    _summarise(held, partners, counts, out)
    if measure == MEAN:
        _sum_gaps(held, partners, out)
    elif measure == FARTHEST:
        for i in range(len(held)):
            for partner in range(out.shape[1]):
                gap = max(
                    held[i, _START] - partners[_FIRST_END, partner],
                    partners[_LAST_START, partner] - held[i, _END],
                )
                out[held[i, _MOTIF], partner] += max(gap, 0)
    else:
        _nearest(held, partners[_SEEN], apart)
        for i in range(len(held)):
            for partner in range(out.shape[1]):
                out[held[i, _MOTIF], partner] += (
                    apart[i, partner] <= 2 * reach if measure == PAIRED else apart[i, partner] / 2
                )
    if measure == PAIRED:
        return
    for motif in range(len(out)):
        for partner in range(out.shape[1]):
            others = partners[_COUNT, partner] - (motif == partner or out.shape[1] == 1)
            terms = counts[motif] * (others if measure == MEAN else min(others, 1))
            out[motif, partner] = out[motif, partner] / terms if terms > 0 else window


@kernel
def _summarise(held: Ints, partners: Ints, counts: Ints, out: Floats) -> None:
    """Count each motif and partner, and find each partner's first end and last start."""
    for partner in range(out.shape[1]):
        partners[_COUNT, partner] = 0
        partners[_FIRST_END, partner] = _FAR
        partners[_LAST_START, partner] = -_FAR
    for motif in range(len(out)):
        counts[motif] = 0
        for partner in range(out.shape[1]):
            out[motif, partner] = 0
    for i in range(len(held)):
        partner = held[i, _PARTNER]
        counts[held[i, _MOTIF]] += 1
        partners[_COUNT, partner] += 1
        partners[_FIRST_END, partner] = min(partners[_FIRST_END, partner], held[i, _END])
        partners[_LAST_START, partner] = max(partners[_LAST_START, partner], held[i, _START])


@kernel
def _nearest(held: Ints, seen: Ints, apart: Ints) -> None:
    """Write the half bases from each occurrence to the nearest other one of each partner."""
    for partner in range(len(seen)):
        seen[partner] = -_FAR
    for i in range(len(held)):
        for partner in range(len(seen)):
            apart[i, partner] = held[i, _START] + held[i, _END] - seen[partner]
        seen[held[i, _PARTNER]] = held[i, _START] + held[i, _END]
    for partner in range(len(seen)):
        seen[partner] = _FAR
    for i in range(len(held) - 1, -1, -1):
        for partner in range(len(seen)):
            apart[i, partner] = min(
                apart[i, partner], seen[partner] - held[i, _START] - held[i, _END]
            )
        seen[held[i, _PARTNER]] = held[i, _START] + held[i, _END]


@kernel
def _sum_gaps(held: Ints, partners: Ints, out: Floats) -> None:
    """Sum the gaps of all ordered pairs, from running sums of the ends to the left."""
    # These two rows are free to serve as scratch space: each motif's count and sum of ends.
    n_before, end_sums = partners[_FIRST_END], partners[_LAST_START]
    for partner in range(len(out)):
        n_before[partner] = end_sums[partner] = 0
    longest = 0
    for i in range(len(held)):
        motif = held[i, _MOTIF]
        start, end = held[i, _START], held[i, _END]
        for partner in range(len(out)):
            gaps = n_before[partner] * start - end_sums[partner]
            out[motif, partner] += gaps
            out[partner, motif] += gaps
        for j in range(i - 1, -1, -1):  # an overlap is a gap of 0, not a negative one
            if held[j, _START] + held[j, _END] + longest <= 2 * start:
                break
            out[motif, held[j, _MOTIF]] += max(held[j, _END] - start, 0)
            out[held[j, _MOTIF], motif] += max(held[j, _END] - start, 0)
        n_before[motif] += 1
        end_sums[motif] += end
        longest = max(longest, end - start)
