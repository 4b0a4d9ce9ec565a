"""A window's composition, measured against that of the training windows."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats
from crescout.base.jit import kernel
from crescout.base.records import require, stored
from crescout.kmers.boxes import IN_REPEATS, N_DINUCLEOTIDES, UNREAD

#: Each dinucleotide, then each product of two.
N_TERMS = N_DINUCLEOTIDES + N_DINUCLEOTIDES * (N_DINUCLEOTIDES + 1) // 2
#: Products level off at this many standard deviations.
_REACH = 3.0
#: A share of repeats that counts as one standard deviation.
_REPEAT_UNIT = 0.03


@stored("composition-scale")
@dataclass(frozen=True, eq=False)
class CompositionScale:
    """Turns the rows of `Boxes.composition` into standard scores."""

    #: Of the negatives. Repeats and unknown bases read as this.
    background: Floats
    #: Of the square roots of the shares.
    spreads: Floats

    def __post_init__(self) -> None:
        for values in (self.background, self.spreads):
            require(values.shape == (N_DINUCLEOTIDES,), "a value per dinucleotide")
            require(((values > 0) & (values <= 1)).all(), "a share is out of range")

    @classmethod
    def of(cls, shares: Floats, is_positive: Bools) -> CompositionScale:
        """Return the scale of these windows."""
        counts = shares[~is_positive, :N_DINUCLEOTIDES].sum(axis=0) + 1e-3
        unscaled = cls(counts / counts.sum(), np.ones(N_DINUCLEOTIDES))
        return cls(unscaled.background, unscaled.standardised(shares)[:-1].std(axis=1) + 1e-4)

    def standardised(self, shares: Floats) -> Floats:
        """Return a row per dinucleotide and last one for the repeats, with a column per window."""
        scores = np.empty((N_DINUCLEOTIDES + 1, len(shares)))
        _standardise(shares, self.background, self.spreads, scores)
        return scores


def composition_terms(scores: Floats) -> Floats:
    """Return the N_TERMS rows that a model weighs, from standard scores."""
    bounded = _bounded(scores)
    first, second = np.triu_indices(N_DINUCLEOTIDES)
    return np.concatenate([scores[:N_DINUCLEOTIDES], bounded[first] * bounded[second]])


def weigh_terms(scores: Floats, weights: Floats) -> Floats:
    """Return `weights @ composition_terms(scores)`, without forming the terms."""
    sums = np.zeros(scores.shape[1])
    _weigh(scores, _bounded(scores), weights, sums)
    return sums


def _bounded(scores: Floats) -> Floats:
    return scores / np.sqrt(_REACH**2 + scores**2)


@kernel
def _standardise(shares: Floats, background: Floats, spreads: Floats, scores: Floats) -> None:
    for i in range(N_DINUCLEOTIDES):
        centre = np.sqrt(background[i])
        scale = 1 / spreads[i]
        for window in range(len(shares)):
            missing = shares[window, IN_REPEATS] + shares[window, UNREAD]
            share = shares[window, i] + missing * background[i]
            scores[i, window] = (np.sqrt(share) - centre) * scale
    for window in range(len(shares)):
        scores[N_DINUCLEOTIDES, window] = shares[window, IN_REPEATS] / _REPEAT_UNIT


@kernel
def _weigh(scores: Floats, bounded: Floats, weights: Floats, sums: Floats) -> None:
    term = N_DINUCLEOTIDES
    for i in range(N_DINUCLEOTIDES):
        for window in range(len(sums)):
            sums[window] += weights[i] * scores[i, window]
        for j in range(i, N_DINUCLEOTIDES):
            for window in range(len(sums)):
                sums[window] += weights[term] * bounded[i, window] * bounded[j, window]
            term += 1
