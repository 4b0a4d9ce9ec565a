"""PREdictor's features: pairs of motif occurrences whose centres are close.

As in the published program, an occurrence also makes a pair with itself.
"""

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.jit import kernel
from crescout.features.window_sums import WindowSums, fixed_point
from crescout.motifs.matching import Occurrences

PAIR_DISTANCE = 219


def sum_pairs(occurrences: Occurrences, values: Floats, n_motifs: int) -> Floats:
    """Return a symmetric matrix: per pair of motifs, the sum of its pairs' first values."""
    totals = np.zeros((n_motifs, n_motifs))
    _sum_pairs(occurrences.motif, occurrences.start + occurrences.end, values, totals)
    return totals + totals.T - np.diag(totals.diagonal())


def add_pairs(sums: WindowSums, occurrences: Occurrences, weights: Floats) -> None:
    """Add each pair's weight to the windows that hold both of its occurrences."""
    first, after = sums.holding(occurrences)
    centres = occurrences.start + occurrences.end
    _add_pairs(occurrences.motif, centres, first, after, fixed_point(weights), sums.changes)


@kernel
def _sum_pairs(motif: Ints, doubled_centres: Ints, values: Floats, totals: Floats) -> None:
    for a in range(len(motif)):
        b = a
        while b < len(motif) and doubled_centres[b] - doubled_centres[a] <= 2 * PAIR_DISTANCE:
            totals[motif[a], motif[b]] += values[a]
            b += 1


@kernel
def _add_pairs(
    motif: Ints, doubled_centres: Ints, first: Ints, after: Ints, weights: Ints, changes: Ints
) -> None:
    for a in range(len(motif)):
        b = a
        while b < len(motif) and doubled_centres[b] - doubled_centres[a] <= 2 * PAIR_DISTANCE:
            begin, end = max(first[a], first[b]), min(after[a], after[b])
            if begin < end:
                changes[begin] += weights[motif[a], motif[b]]
                changes[end] -= weights[motif[a], motif[b]]
            b += 1
