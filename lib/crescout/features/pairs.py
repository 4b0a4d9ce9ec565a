"""Pairs of motif occurrences that lie close together, each counted by a rule."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.jit import kernel
from crescout.features.window_sums import WindowSums, fixed_point
from crescout.motifs.matching import Occurrences
from crescout.motifs.motif import MAX_LENGTH

#: What the left occurrence of a pair is to the right one: the same, of the same motif, or of a
#: motif that is listed earlier or later.
ITSELF, SAME_MOTIF, EARLIER, LATER = range(4)
_HELICAL_TURN = 10.5
_ANY_GAP = 1 << 30


@dataclass(frozen=True)
class PairRule:
    """What a pair counts for. Gaps are between ends, and negative on overlap."""

    #: By relation, the left one's strand, the right one's, and half bases between the centres.
    amounts: Floats
    least_gap: int = -_ANY_GAP
    greatest_gap: int = _ANY_GAP

    @classmethod
    def counting(
        cls, reach: int, *, by_gap: bool, itself: bool, least_gap: int | None = None
    ) -> PairRule:
        """Count 1 for each pair whose centres, or with `by_gap` whose ends, are within reach."""
        # The centres of two occurrences can be a motif's length further apart than their ends.
        centres_reach = reach + MAX_LENGTH if by_gap else reach
        amounts = _by_distance(np.ones_like(_distances(centres_reach)))
        amounts[ITSELF] = 1 if itself else 0
        return cls(
            amounts,
            least_gap=-_ANY_GAP if least_gap is None else least_gap,
            greatest_gap=reach if by_gap else _ANY_GAP,
        )

    @classmethod
    def cosine(cls, reach: int, period: float) -> PairRule:
        """The cosine half of nPair2D."""
        return cls(_by_distance(np.cos(2 * np.pi * _distances(reach) / period)))

    @classmethod
    def sine(cls, reach: int, period: float) -> PairRule:
        """The sine half. Between two motifs, distance is signed along the first one's strand."""
        amounts = _by_distance(np.sin(2 * np.pi * _distances(reach) / period))
        amounts[EARLIER, 1, :] *= -1
        amounts[LATER, :, 0] *= -1
        return cls(amounts)

    @classmethod
    def periodic(cls, reach: int, period: float, phase: float) -> PairRule:
        """PEDI. As in MOCCA, one motif's pairs count twice, and an occurrence is its own pair."""
        wave = _wave(_distances(reach - phase) + phase, period)
        amounts = _by_distance(wave)
        amounts[ITSELF] = wave
        amounts[SAME_MOTIF] = 2 * wave
        return cls(amounts)

    @classmethod
    def helical(cls, reach: int) -> PairRule:
        """nPairDH: most where both lie on one face of the helix."""
        amounts = _by_distance(_wave(_distances(reach), _HELICAL_TURN))
        opposite = _wave(_distances(reach) + _HELICAL_TURN / 2, _HELICAL_TURN)
        amounts[SAME_MOTIF:, 0, 1] = amounts[SAME_MOTIF:, 1, 0] = opposite
        return cls(amounts)

    def add(self, sums: WindowSums, found: Occurrences, columns: Ints, weights: Floats) -> None:
        """Add each pair to the windows that hold it, with the column and weight of its motifs."""
        first, after = sums.holding(found)
        self._add(
            found,
            first=first,
            after=after,
            columns=columns,
            weights=weights,
            out=sums.changes,
            is_shared=False,
        )

    def shares(self, found: Occurrences, weights: Floats) -> Floats:
        """Return for each occurrence half of the weight of all its pairs."""
        totals = np.zeros((len(found), 1), np.int64)
        first = np.zeros(len(found), np.int64)
        columns = np.zeros(weights.shape, np.int64)
        self._add(
            found,
            first=first,
            after=first + 1,
            columns=columns,
            weights=weights / 2,
            out=totals,
            is_shared=True,
        )
        return totals[:, 0] / fixed_point(np.ones(1))

    def _add(
        self,
        found: Occurrences,
        first: Ints,
        after: Ints,
        columns: Ints,
        weights: Floats,
        out: Ints,
        *,
        is_shared: bool,
    ) -> None:
        _add_pairs(
            motif=found.motif,
            start=found.start,
            end=found.end,
            strand=found.strand,
            first=first,
            after=after,
            amounts=self.amounts,
            least_gap=self.least_gap,
            greatest_gap=self.greatest_gap,
            columns=columns,
            weights=fixed_point(weights),
            is_shared=is_shared,
            out=out,
        )


def pair_numbers(n_motifs: int) -> Ints:
    """Return a symmetric matrix that numbers the unordered pairs as `triu_indices` lists them."""
    numbers = np.empty((n_motifs, n_motifs), np.int64)
    rows, columns = np.triu_indices(n_motifs)
    numbers[rows, columns] = numbers[columns, rows] = np.arange(len(rows))
    return numbers


def _distances(reach: float) -> Floats:
    return np.arange(np.floor(2 * reach) + 1) / 2


def _wave(distances: Floats, period: float) -> Floats:
    return (1 + np.cos(2 * np.pi * distances / period)) / 2


def _by_distance(values: Floats) -> Floats:
    """Return amounts for pairs of two distinct occurrences, whatever their motifs and strands."""
    amounts = np.tile(values, (4, 2, 2, 1))
    amounts[ITSELF] = 0
    return amounts


@kernel
def _add_pairs(
    motif: Ints,
    start: Ints,
    end: Ints,
    strand: Ints,
    first: Ints,
    after: Ints,
    amounts: Floats,
    least_gap: int,
    greatest_gap: int,
    columns: Ints,
    weights: Ints,
    is_shared: bool,
    out: Ints,
) -> None:
    """A row of `out` is the change at a window or, if `is_shared`, an occurrence's total."""
    for a in range(np.uint64(len(motif))):
        left = np.uint64(motif[a])
        for b in range(a, np.uint64(len(motif))):
            apart = start[b] + end[b] - start[a] - end[a]
            right = np.uint64(motif[b])
            if apart >= amounts.shape[3]:
                break
            gap = max(start[b] - end[a], start[a] - end[b])
            begin, stop = max(first[a], first[b]), min(after[a], after[b])
            if begin < stop and least_gap <= gap <= greatest_gap:
                # ITSELF, SAME_MOTIF, EARLIER or LATER, without a branch, for speed.
                relation = (a != b) + (left != right) + (left > right)
                share = amounts[relation, strand[a], strand[b], np.uint64(apart)]
                amount = np.int64(share * weights[left, right])
                column = columns[left, right]
                if is_shared:
                    out[a, 0] += amount
                    out[b, 0] += amount
                else:
                    out[np.uint64(begin), np.uint64(column)] += amount
                    out[np.uint64(stop), np.uint64(column)] -= amount
