"""Log-odds weights, and MOCCA's variations on them."""

import numpy as np

from crescout.base.arrays import Floats


def log_odds(
    positive: Floats,
    n_positive: int,
    negative: Floats,
    n_negative: int,
    mode: str = "predictor",
    pseudocount: float = 1.0,
) -> Floats:
    """Return each feature's weight from its sums over the positive and the negative sequences.

    Where either sum is 0, `predictor` adds 1 to both and `zero` gives no weight. `constant` always
    adds the pseudocount. `ppv` and `bippv` are p / (p + n) and (p - n) / (p + n) of the means.
    """
    if mode in ("ppv", "bippv"):
        positive_mean = positive / n_positive
        negative_mean = negative / n_negative
        total = positive_mean + negative_mean
        numerator = positive_mean - negative_mean if mode == "bippv" else positive_mean
        return numerator / np.where(total > 0, total, 1)
    is_lacking = (positive == 0) | (negative == 0)
    added = pseudocount if mode == "constant" else np.where(is_lacking, 1, 0)
    weights = np.log((positive + added) / n_positive / ((negative + added) / n_negative))
    return weights * ~is_lacking if mode == "zero" else weights
