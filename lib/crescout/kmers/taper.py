"""Learning how far from a window's centre its words still matter."""

import numpy as np

from crescout.base.arrays import Floats, Singles
from crescout.kmers.ridge import fit_kmer_weights
from crescout.kmers.windows import Windows
from crescout.learners.logistic import fit_logistic

BOX_PENALTY = 3.0
#: The taper that the search starts from, and the share of it that is always kept.
_FIRST_TAPER, _KEPT_SHARE = np.array([1.0, 1.0, 1.0, 0.0]), 0.4


def learn_taper(windows: Windows) -> tuple[Floats, Floats]:
    """Return a weight per box, summing to 1, and each window's held-out score under it."""
    first = _FIRST_TAPER[: len(windows.boxes)] / _FIRST_TAPER[: len(windows.boxes)].sum()
    scores = box_scores(windows, fit_kmer_weights(windows, first, np.ones(len(windows), np.bool_)))
    _, weights = fit_logistic(scores, windows.is_positive, BOX_PENALTY, is_non_negative=True)
    learned = weights / weights.sum() if weights.any() else first
    taper = (1 - _KEPT_SHARE) * learned + _KEPT_SHARE * first
    return taper, scores @ taper


def box_scores(windows: Windows, tables: Singles) -> Floats:
    """Return by window and box the held-out sum of the words' weights."""
    return np.column_stack([windows.held_out(box, tables) for box in np.eye(len(windows.boxes))])
