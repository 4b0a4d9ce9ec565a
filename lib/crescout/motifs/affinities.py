"""How strongly the sites of a PWM, taken together, mark a window."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints
from crescout.kmers.boxes import Boxes
from crescout.kmers.reading import KMER_LENGTH, REPEATED, KmerIds
from crescout.motifs.sites import SiteFinder, Sites

#: The log-odds of the weakest site that counts.
_WEAKEST = 4.0
#: Odds are raised to this power, since a PWM overstates the differences between its sites.
TEMPER = 0.5
#: A site that beats a random window's best by this much is as likely real as not.
_MARGIN = 1.0
#: Keeps the exponential of a strong site's log-odds in range.
_MAX_EXCESS = 30.0


@dataclass(frozen=True)
class CountedSites:
    """Sites outside repeats, and the position of the k-mer at the centre of each."""

    sites: Sites
    kmers: Ints


def even(weights: Floats) -> Floats:
    """Pad a PWM to an even width, so that a site has the same central k-mer on both strands."""
    return np.pad(weights, ((0, len(weights) % 2), (0, 0)))


def finder_of(matrices: list[Floats], stricter: float = 0) -> SiteFinder:
    """Return a finder of the sites that count."""
    return SiteFinder(matrices, site_thresholds(matrices, stricter))


def site_thresholds(matrices: list[Floats], stricter: float = 0) -> Floats:
    """Return the log-odds from which each PWM's sites count. A short one's best always does."""
    best = np.array([weights.max(axis=1).sum() for weights in matrices])
    return np.clip(best - 0.1, 1, _WEAKEST + stricter)


def counted_sites(finder: SiteFinder, codes: Bytes, kmers: KmerIds) -> CountedSites:
    """Return the sites whose central k-mer counts."""
    sites = finder.find(codes)
    centres = sites.start + (finder.widths[sites.matrix] - KMER_LENGTH) // 2
    (kept,) = ((centres >= 0) & (kmers[centres] < REPEATED)).nonzero()
    return CountedSites(sites[kept], centres[kept])


def excess(scores: Floats, boxes: Boxes, taper: Floats) -> Floats:
    """Return the log-odds that each site is real, and not the best of its window by chance."""
    return np.minimum(scores - np.log(2 * boxes.places(taper)) - _MARGIN, _MAX_EXCESS)


def affinities(
    found: CountedSites, n_matrices: int, length: int, boxes: Boxes, taper: Floats
) -> Iterator[Floats]:
    """Yield each window's affinity, PWM by PWM: log(1 + the tapered sum of its sites' odds).

    Weak sites add up, while a strong one makes it nearly linear in that site's score.
    """
    amounts = np.exp(TEMPER * excess(found.sites.score, boxes, taper))
    for matrix in range(n_matrices):
        (of_matrix,) = (found.sites.matrix == matrix).nonzero()
        yield np.log1p(boxes.sum_at(length, found.kmers[of_matrix], amounts[of_matrix], taper))


def lone_affinity(scores: Floats, boxes: Boxes, taper: Floats) -> Floats:
    """Return the affinity of a window whose only site is at its centre."""
    return np.log1p(taper.sum() * np.exp(TEMPER * excess(scores, boxes, taper)))
