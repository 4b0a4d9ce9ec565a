"""A sigma factor's promoter: two boxes on the gene's strand, with a spacer whose length varies.

Expectation maximisation learns the boxes, the spacer and the distance to the gene together (Cardon
and Stormo 1992). It starts from pairs of 4-mers: the most enriched in the targets, and those of the
known families of sigma factors.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import gaussian_filter1d

from crescout.base.arrays import Bytes, Floats, Ints
from crescout.base.dna import UNKNOWN, encode
from crescout.kmers.reading import kmer_bases

#: A box is read as two k-mers, each against its frequency in all promoters.
_K = 4
_BOX = 2 * _K
_NO_KMER = _N_KMERS = 4**_K
_BASES = kmer_bases(_K, is_stranded=True)
#: By k-mer: 1 for the base that it has at each of its positions.
_ONE_HOT = np.eye(4)[_BASES].reshape(_N_KMERS, -1)
#: The last bases before a gene hold its ribosome binding site, which all genes share.
_RIBOSOME_SITE = 15

#: The cores of the two boxes, and the bases from the start of one to the start of the other.
_FAMILIES = {
    "sigma 70": ("TTGA", "TATA", 23),
    "sigma 54": ("TGGC", "TTGC", 11),
    "sigma 32": ("TTGA", "CCAT", 21),
    "sigma 28": ("TAAA", "CCGA", 20),
    "extracytoplasmic function": ("GAAC", "TCAA", 22),
}
_ENRICHED_SEEDS = 8
_MIN_DISTANCE, _MAX_DISTANCE = 10, 27
#: Pairs are counted this near to the gene, where most promoters lie.
_SEED_REACH = 200
#: A seed counts as so many sites.
_SEED_SITES = 6

_SPACER_CHANGES = np.arange(-2, 3)
#: These count as sites too, so that a few real ones do not rule out a spacer, base or place.
_SPACER_PSEUDOCOUNTS = np.array([0.25, 1, 2.5, 1, 0.25])
_BASE_PSEUDOCOUNT = 1.0
_PLACE_PSEUDOCOUNT = 3
_PLACE_BLUR = 30
#: The share of the targets that are taken to have a site.
_SHARE_WITH_SITE = 0.6
_ITERATIONS = 4
#: The score is the mean of so many of the best models.
_KEPT_MODELS = 3
#: At most so many targets, and so many others, are read.
_SAMPLE = 100


class _Seed(NamedTuple):
    first_kmer: int
    second_kmer: int
    distance: int


@dataclass(frozen=True)
class _TwoBoxes:
    """One model of a promoter."""

    #: By box and half: the likelihood ratio of each k-mer.
    ratios: Floats
    distance: int
    #: The probability of each change of the spacer, and of each place for the first box.
    spacers: Floats
    places: Floats

    @classmethod
    def of(
        cls, bases: Floats, spacers: Floats, places: Floats, distance: int, background: Floats
    ) -> _TwoBoxes:
        """Make a model from the counts of the sites' bases, spacers and places."""
        bases = bases.reshape(2, 2, _K, 4) + _BASE_PSEUDOCOUNT
        logs = np.log(bases / bases.sum(axis=-1, keepdims=True)).reshape(2, 2, -1)
        ratios = np.zeros((2, 2, _NO_KMER + 1))
        ratios[..., :_N_KMERS] = np.exp(logs @ _ONE_HOT.T) / background
        spacers = spacers + _SPACER_PSEUDOCOUNTS
        places = gaussian_filter1d(places, _PLACE_BLUR) + _PLACE_PSEUDOCOUNT / len(places)
        return cls(ratios, distance, spacers / spacers.sum(), places / places.sum())

    def site_odds(self, kmers: Ints) -> Floats:
        """Return the odds of a site, by change of the spacer, promoter and place."""
        first, second = (left[kmers[:, :-_K]] * right[kmers[:, _K:]] for left, right in self.ratios)
        n_places = len(self.places)
        first = _SHARE_WITH_SITE * self.places * first[:, :n_places]
        odds = np.empty((len(_SPACER_CHANGES), *first.shape))
        for row, start in enumerate(self.distance + _SPACER_CHANGES):
            odds[row] = self.spacers[row] * first * second[:, start : start + n_places]
        return odds

    def scores(self, kmers: Ints) -> Floats:
        """Return each promoter's log-likelihood ratio of being a target's."""
        return np.log(_promoter_odds(self.site_odds(kmers)))


def read_promoters(rows: Bytes) -> Ints:
    """Return the k-mer at each place of each promoter, which ends at its gene."""
    bases = sliding_window_view(rows[:, :-_RIBOSOME_SITE], _K, axis=1)
    return np.where((bases == UNKNOWN).any(axis=2), _NO_KMER, _kmer_of(bases))


def two_box_scores(*, targets: Ints, others: Ints, tested: Ints) -> Floats:
    """Fit models to the targets' promoters, and score the tested ones. All are rows of k-mers."""
    counts = np.bincount(others.ravel(), minlength=_NO_KMER + 1)[:_N_KMERS] + 1
    background = counts / counts.sum()
    targets, others = (rows[:: -(-len(rows) // _SAMPLE)] for rows in (targets, others))
    seeds = _enriched_seeds(targets, background)
    for first, second, distance in _FAMILIES.values():
        seeds.append(_Seed(int(_kmer_of(encode(first))), int(_kmer_of(encode(second))), distance))
    models = [_fit(seed, targets, background) for seed in seeds]
    models.sort(key=lambda model: model.scores(others).mean() - model.scores(targets).mean())
    return np.mean([model.scores(tested) for model in models[:_KEPT_MODELS]], axis=0)


def _kmer_of(bases: Bytes) -> Ints:
    return bases @ 4 ** np.arange(_K)[::-1]


def _promoter_odds(site_odds: Floats) -> Floats:
    return 1 - _SHARE_WITH_SITE + site_odds.sum(axis=(0, 2))


def _enriched_seeds(targets: Ints, background: Floats) -> list[_Seed]:
    """Return the pairs of k-mers that most exceed their expected count, by Poisson deviance."""
    stretches = sliding_window_view(targets[:, -_SEED_REACH:], _MAX_DISTANCE + 1, axis=1)
    stretches = stretches[(stretches != _NO_KMER).all(axis=2)]
    shape = _N_KMERS, _N_KMERS, _MAX_DISTANCE + 1
    distances = np.arange(_MIN_DISTANCE, _MAX_DISTANCE + 1)
    pairs = np.ravel_multi_index((stretches[:, :1], stretches[:, distances], distances), shape)
    pairs, counts = np.unique(pairs, return_counts=True)
    first, second, distance = np.unravel_index(pairs, shape)
    expected = np.minimum(len(stretches) * background[first] * background[second], counts)
    deviance = counts * np.log(counts / expected) - counts + expected
    best = np.argsort(-deviance, kind="stable")[:_ENRICHED_SEEDS]
    return [_Seed(first[i], second[i], distance[i]) for i in best]


def _fit(seed: _Seed, targets: Ints, background: Floats) -> _TwoBoxes:
    bases = np.zeros((2, _BOX, 4))
    for box, kmer in enumerate((seed.first_kmer, seed.second_kmer)):
        bases[box, _K // 2 + np.arange(_K), _BASES[kmer]] = _SEED_SITES
    n_places = targets.shape[1] - _K - seed.distance - _SPACER_CHANGES[-1]
    nearer_is_likelier = np.linspace(0.1, 1, n_places)
    no_spacers = np.zeros(len(_SPACER_CHANGES))
    model = _TwoBoxes.of(bases, no_spacers, nearer_is_likelier, seed.distance, background)
    for _ in range(_ITERATIONS):
        odds = model.site_odds(targets)
        sites = odds / _promoter_odds(odds)[:, None]
        model = _TwoBoxes.of(
            bases=_base_counts(sites, targets, seed.distance),
            spacers=sites.sum(axis=(1, 2)),
            places=sites.sum(axis=(0, 1)),
            distance=seed.distance,
            background=background,
        )
    return model


def _base_counts(sites: Floats, targets: Ints, distance: int) -> Floats:
    """Count the bases of both boxes, given the probability of each site."""
    n_places = sites.shape[2]
    first, second = np.zeros((2, len(targets), targets.shape[1] - _K))
    first[:, :n_places] = sites.sum(axis=0)
    for start, with_spacer in zip(distance + _SPACER_CHANGES, sites, strict=True):
        second[:, start : start + n_places] += with_spacer
    kmer_counts = [
        np.bincount(half.ravel(), box.ravel(), _NO_KMER + 1)[:_N_KMERS]
        for box in (first, second)
        for half in (targets[:, :-_K], targets[:, _K:])
    ]
    return np.array(kmer_counts) @ _ONE_HOT
