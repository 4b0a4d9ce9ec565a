"""Periodic positions along a circular chromosome, after Junier et al. 2010.

Their formulas could not be obtained, so this is a reconstruction. Positions are wound at a period;
among N even ones, the arc across j gaps then follows Beta(j, N - j). Arcs that are too short or too
long for that are evidence of the period.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.signal import find_peaks
from scipy.special import betainc

from crescout.base.arrays import Floats, Ints
from crescout.base.jit import kernel

SHORTEST_PERIOD = 10_000
#: Units this close count as one place. Neighbours would line up at every period.
NEIGHBOURHOOD = 3000
MIN_PLACES = 4
#: With fewer turns than this, one crowded stretch of the chromosome would look like a period.
_MIN_TURNS = 5
#: Frequencies per turn of the chromosome.
_OVERSAMPLING = 4
#: How many values of j, the gaps that an arc spans, are tried.
_MAX_SPANS = 12
#: The columns of the table in which an arc's surprise is looked up.
_CELLS = 4096
#: The two parts of `periods_of`, and so of a spectrum: the whole length, and the true periods.
PROXIMITY = 0
PERIODIC = slice(1, None)


def periods_of(length: int) -> Floats:
    """Return periods at even steps of frequency. The first is the length, and means proximity."""
    steps = np.arange(_OVERSAMPLING * _MIN_TURNS, _OVERSAMPLING * length // SHORTEST_PERIOD + 1)
    return np.append(length, _OVERSAMPLING * length / steps)


def distinct_places(positions: Ints) -> Ints:
    """Return the positions in order, without any that follows another closely."""
    positions = np.sort(positions)
    return positions[np.diff(positions, prepend=-NEIGHBOURHOOD) >= NEIGHBOURHOOD]


def spectrum(places: Ints, periods: Floats) -> Floats:
    """Return the mean surprise of the arcs at each period. Random places give about 1."""
    if len(places) < MIN_PLACES:
        return np.ones(len(periods))
    phases = np.outer(1 / periods, places)
    phases = np.sort((phases - np.floor(phases)).astype(np.float32), axis=1)
    scores = np.empty(len(periods))
    _sum_surprises(
        two_turns=np.hstack([phases, phases + 1]),
        spans=_spans(len(places)),
        surprises=_surprises(len(places)),
        cells=np.empty(len(places), np.uint16),
        scores=scores,
    )
    return scores


def best_periods(scores: Floats, periods: Floats, count: int) -> Floats:
    """Return the periods of the highest peaks, other than that of proximity."""
    peaks, _ = find_peaks(scores[PERIODIC])
    highest = peaks[np.argsort(-scores[PERIODIC][peaks], kind="stable")[:count]]
    return periods[PERIODIC][highest]


def positional_scores(positions: Ints, places: Ints, period: float) -> Floats:
    """Return -log10 of the probability of lying so near the places' phases, averaged over ranks.

    A place in a position's own neighbourhood does not count, so a target is not scored by itself.
    """
    if len(places) < MIN_PLACES:
        return np.zeros(len(positions))
    phases = (positions / period % 1).astype(np.float32)
    place_phases = (places / period % 1).astype(np.float32)
    arcs = np.abs(phases[:, None] - place_phases)
    arcs = 2 * np.minimum(arcs, 1 - arcs)
    is_near = np.abs(positions[:, None] - places) < NEIGHBOURHOOD
    arcs[is_near] = 1
    ranks = _spans(len(places))
    n_others = len(places) - is_near.sum(axis=1, keepdims=True)
    nearest = np.maximum(np.sort(arcs, axis=1)[:, ranks - 1], 1 / period, dtype=np.float64)
    probabilities = betainc(ranks, np.maximum(n_others - ranks + 1, 1), nearest)
    return -np.log10(np.maximum(probabilities, 1e-300)).mean(axis=1)


def _spans(n_places: int) -> Ints:
    """Return evenly spaced numbers of gaps, from one to half of them."""
    return np.unique(np.linspace(1, n_places // 2, _MAX_SPANS).round().astype(np.int64))


@lru_cache(16)
def _surprises(n_places: int) -> NDArray[np.float32]:
    """By span and the square root of its arc: -ln of the two-sided probability of such an arc."""
    spans = _spans(n_places)[:, None]
    arcs = ((np.arange(_CELLS) + 0.5) / _CELLS) ** 2
    tails = np.minimum(
        betainc(spans, n_places - spans, arcs), betainc(n_places - spans, spans, 1 - arcs)
    )
    return -np.log(np.maximum(2 * tails, 1e-300)).astype(np.float32)


@kernel
def _sum_surprises(
    two_turns: NDArray[np.float32],
    spans: Ints,
    surprises: NDArray[np.float32],
    cells: NDArray[np.uint16],
    scores: Floats,
) -> None:
    """Fill in each period's score from its ascending phases, which go twice around."""
    for period in range(len(scores)):
        phases = two_turns[period]
        total = 0.0
        for span in range(len(spans)):
            ahead = phases[spans[span] :]
            surprise_of_cell = surprises[span]
            # Two loops, so that the first is vectorised.
            for i in range(len(cells)):
                cells[i] = min(
                    np.sqrt(ahead[i] - phases[i]) * np.float32(_CELLS), np.float32(_CELLS - 1)
                )
            for i in range(len(cells)):
                total += surprise_of_cell[cells[i]]
        scores[period] = total / (len(spans) * len(cells))
