"""Each unit's best binding site, and whether a known target has that very site."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crescout.base.arrays import Bools, Bytes, Floats, Ints
from crescout.base.dna import decode, reverse_complement
from crescout.base.intervals import Intervals
from crescout.motifs.matrices import log_odds_of
from crescout.regulons.units import Units

NO_UNIT = -1
#: So low that a site covers as few unknown bases as it can.
_UNKNOWN_WEIGHT = -100


@dataclass(frozen=True)
class BestSites:
    """A site per unit."""

    sequences: list[str]
    #: From the unit's first base to the site's, and so negative.
    offsets: Ints
    is_antisense: Bools
    #: The known target in whose promoter it lies, as between divergent genes; or NO_UNIT.
    shared_with: Ints
    #: Where its middle lies, as the `lo` of an interval.
    middles: Ints

    def count_separate(self, units: Bools) -> int:
        """Return how many sites some units have between them. Those that overlap are one."""
        if not units.any():
            return 0
        lengths = np.array([len(site) for site in self.sequences])[units]
        order = np.argsort(self.middles[units])
        is_apart = np.diff(self.middles[units][order]) >= lengths[order][1:]
        return 1 + int(is_apart.sum())


def best_sites(
    units: Units, motifs: Sequence[Floats], motif_of_unit: Ints, is_target: Bools
) -> BestSites:
    """Return each unit's best site of its one of the `motifs`, which are base frequencies."""
    promoters = units.promoters.codes.reshape(len(units), -1)
    sequences = [""] * len(units)
    starts = np.zeros(len(units), np.int64)
    is_antisense = np.zeros(len(units), np.bool_)
    for number, frequencies in enumerate(motifs):
        pwm = log_odds_of(frequencies)
        members = np.flatnonzero(motif_of_unit == number)
        sense = _site_scores(promoters[members], pwm)
        antisense = _site_scores(promoters[members], pwm[::-1, ::-1])
        best = np.hstack([sense, antisense]).argmax(axis=1)
        is_antisense[members], starts[members] = np.divmod(best, sense.shape[1])
        for unit in members.tolist():
            site = promoters[unit, starts[unit] : starts[unit] + len(pwm)]
            sequences[unit] = decode(reverse_complement(site) if is_antisense[unit] else site)
    half_lengths = np.array([len(site) // 2 for site in sequences])
    loci = Intervals.of(units.chrom, 0, 0).lo[:, None] + units.promoter_positions
    middles = loci[np.arange(len(units)), starts + half_lengths]
    return BestSites(
        sequences=sequences,
        offsets=starts - promoters.shape[1],
        is_antisense=is_antisense,
        shared_with=np.where(is_target, NO_UNIT, _target_at(units, loci, middles, is_target)),
        middles=middles,
    )


def _site_scores(promoters: Bytes, pwm: Floats) -> Floats:
    """Return the PWM's score at each start (column) of each promoter (row).

    A `SiteFinder` skips unknown bases, but a promoter that is mostly unknown needs a best site too.
    """
    kmers = sliding_window_view(promoters, len(pwm), axis=1)
    with_unknown = np.pad(pwm, ((0, 0), (0, 1)), constant_values=_UNKNOWN_WEIGHT)
    return np.sum([weights[kmers[:, :, i]] for i, weights in enumerate(with_unknown)], axis=0)


def _target_at(units: Units, loci: Ints, chosen: Ints, is_target: Bools) -> Ints:
    """Return for each `chosen` base a known target whose promoter's `loci` have it."""
    is_inside = units.promoter_positions >= 0
    target_of_locus = {
        locus: target
        for target in np.flatnonzero(is_target).tolist()
        for locus in loci[target, is_inside[target]].tolist()
    }
    return np.array([target_of_locus.get(locus, NO_UNIT) for locus in chosen.tolist()])
