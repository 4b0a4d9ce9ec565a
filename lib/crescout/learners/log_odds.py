"""PREdictor's log-odds weights."""

import numpy as np

from crescout.base.arrays import Floats


def log_odds(positive: Floats, n_positive: int, negative: Floats, n_negative: int) -> Floats:
    """Return each feature's weight from its sums over the positive and the negative sequences.

    Where either sum is 0, both get a pseudocount of 1.
    """
    pseudocount = (positive == 0) | (negative == 0)
    ratio = (positive + pseudocount) / n_positive / ((negative + pseudocount) / n_negative)
    return np.log(ratio)
