"""Each unit's best binding site, and whether a known target has that very site."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.dna import decode, reverse_complement
from crescout.base.intervals import Intervals
from crescout.motifs.matrices import log_odds_of
from crescout.regulons.units import Units

NO_UNIT = -1


@dataclass(frozen=True)
class BestSites:
    """A site per unit."""

    sequences: list[str]
    #: Of its first base from the unit's, and so negative.
    offsets: Ints
    is_antisense: Bools
    #: The known target in whose promoter it lies, as between divergent genes; or NO_UNIT.
    shared_with: Ints
    #: Where its middle lies, as the `lo` of an interval.
    middles: Ints

    def count_separate(self, units: Bools) -> int:
        """Return how many sites some units have between them. Those that overlap are one."""
        lengths = np.array([len(site) for site in self.sequences])[units]
        order = np.argsort(self.middles[units])
        return int(units.any()) + int(
            (np.diff(self.middles[units][order]) >= lengths[order][1:]).sum()
        )


def best_sites(
    units: Units, motifs: Sequence[Floats], motif_of_unit: Ints, is_target: Bools
) -> BestSites:
    """Return each unit's best site of its own one of the `motifs`, which are base frequencies."""
    rows = units.promoters.codes.reshape(len(units), -1)
    sequences = [""] * len(units)
    starts, is_antisense = np.zeros(len(units), np.int64), np.zeros(len(units), np.bool_)
    for number, frequencies in enumerate(motifs):
        weights, members = log_odds_of(frequencies), np.flatnonzero(motif_of_unit == number)
        words = sliding_window_view(rows[members], len(weights), axis=1)
        scores = np.hstack([_site_scores(words, weights), _site_scores(words, weights[::-1, ::-1])])
        is_antisense[members], starts[members] = np.divmod(scores.argmax(axis=1), words.shape[1])
        for unit in members.tolist():
            site = rows[unit, starts[unit] : starts[unit] + len(weights)]
            sequences[unit] = decode(reverse_complement(site) if is_antisense[unit] else site)
    offsets = starts + np.array([len(site) // 2 for site in sequences])
    loci = Intervals.of(units.chrom, 0, 0).lo[:, None] + units.promoter_positions
    middles = loci[np.arange(len(units)), offsets]
    shared_with = np.where(is_target, NO_UNIT, _target_at(units, loci, middles, is_target))
    return BestSites(sequences, starts - rows.shape[1], is_antisense, shared_with, middles)


def _site_scores(words: np.ndarray, weights: Floats) -> Floats:
    table = np.pad(weights, ((0, 0), (0, 1)), constant_values=-100)
    return np.sum([column[words[:, :, i]] for i, column in enumerate(table)], axis=0)


def _target_at(units: Units, loci: Ints, chosen: Ints, is_target: Bools) -> Ints:
    """Return for each `chosen` base a known target whose promoter's `loci` have it."""
    is_inside = units.promoter_positions >= 0
    owner_of_locus = {
        locus: target
        for target in np.flatnonzero(is_target).tolist()
        for locus in loci[target, is_inside[target]].tolist()
    }
    return np.array([owner_of_locus.get(locus, NO_UNIT) for locus in chosen.tolist()])
