"""The share of the new calls that are true, if some number of elements is still unknown.

Unknown elements are found as often as held-out ones, so the new calls hold about `unknown * recall`
of them. The best calls rest on a handful of held-out positives, though, and that estimate jumps
about. So it is steadied by a smooth curve that all the held-out positives help to fit.
"""

import numpy as np

from crescout.base.arrays import Floats, Ints

#: The probability that the call of rank r is true is `ceiling / (1 + (r / midpoint) ** steepness)`.
#: The fit is the mean of these curves, each weighed by its likelihood. Midpoints are in units of
#: the unknown elements.
_CEILINGS, _MIDPOINTS, _STEEPNESSES = (
    grid.reshape(-1, 1)
    for grid in np.meshgrid(
        np.linspace(0.025, 1, 25),
        np.append(np.geomspace(0.001, 30, 60), np.linspace(0.9, 1.2, 4)),
        [0.5, 0.6, 0.7, 0.85, 1, 1.25, 1.5, 2, 3, 5, 10, 30],
    )
)
#: The curve is fitted to this many calls per unknown element, in so many bins of rank.
_FITTED_CALLS = 4
_BINS = 24
#: The fit counts for as much as this many recalled positives do.
_WEIGHT_OF_FIT = 100


def new_precision(
    unknown: float, known: int, held_out: int, recall: Floats, new_calls: Floats, calls_each: Floats
) -> Floats:
    """Return the precision among new calls at each of some ascending thresholds.

    `recall` rests on `held_out` positives. Each of the `known` elements that is found makes
    `calls_each` calls: under 1 if they lie close together, and over 1 if they are wide.
    """
    if unknown <= 0:
        return np.zeros(len(recall))
    # From here on, the highest threshold comes first.
    ranks = np.maximum(np.maximum.accumulate(new_calls[::-1]), 1)
    true_at_full_recall = unknown * _new_calls_each(calls_each[::-1], known / (known + unknown))
    recalled = held_out * recall[::-1]
    precision = true_at_full_recall * recall[::-1] / ranks

    fitted = np.flatnonzero(ranks <= max(_FITTED_CALLS * unknown, ranks[0]))
    smooth = _fit(
        unknown,
        held_out,
        ranks=ranks[fitted],
        recalled=recalled[fitted],
        true_at_full_recall=true_at_full_recall[fitted],
    )
    trust = recalled[fitted] / (recalled[fitted] + _WEIGHT_OF_FIT)
    precision[fitted] = trust * precision[fitted] + (1 - trust) * smooth
    # Noise makes it rise and fall. Take the mean of the closest monotone curves below and above.
    precision = np.minimum(precision, 1)
    below = np.minimum.accumulate(precision)[::-1]
    return (below + np.maximum.accumulate(precision[::-1])) / 2


def _new_calls_each(calls_each: Floats, known_share: float) -> Floats:
    """Return the new calls that a found, unknown element makes.

    Elements that lie close together share a call, and a call that holds a known one is not new. The
    known elements show how often they share. Taking the number in a call to be geometric, and the
    known ones to be a random sample, gives this.
    """
    if not known_share:
        return calls_each
    sharing = np.maximum(1 - calls_each, 0)
    return calls_each * (1 - sharing) * known_share / (known_share + sharing * (1 - known_share))


def _fit(
    unknown: float, held_out: int, ranks: Floats, recalled: Floats, true_at_full_recall: Floats
) -> Floats:
    """Return the smooth precision at each rank."""
    edges = np.geomspace(ranks[0], ranks[-1], _BINS) + 0.5
    rows: Ints = np.unique(np.searchsorted(ranks, edges, "right") - 1)
    calls = np.diff(ranks[rows], prepend=0)
    positives = np.diff(recalled[rows], prepend=0)
    middles = ranks[rows] - calls / 2
    probabilities = _CEILINGS / (1 + (middles / (_MIDPOINTS * unknown)) ** _STEEPNESSES)
    # Where a held-out positive would fall: in one of the bins, or below them all.
    in_bin = probabilities * calls / true_at_full_recall[rows]
    total = in_bin.sum(axis=1)
    in_bin /= np.maximum(total, 1)[:, None]
    below = np.maximum(1 - total, 1e-3 / held_out)
    log_likelihood = np.log(in_bin + 1e-300) @ positives + (held_out - recalled[-1]) * np.log(below)
    # A curve may not promise more true calls than there are elements to find.
    log_likelihood -= held_out * np.maximum(total - 1, 0)
    weights = np.exp(log_likelihood - log_likelihood.max()) * _CEILINGS[:, 0] ** 2
    true_calls = np.cumsum(weights @ probabilities * calls) / weights.sum()
    return np.interp(ranks, np.append(0, ranks[rows]), np.append(0, true_calls)) / ranks
